package taskdef

import (
	"fmt"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
	"longshore.containers/moduleutil/aws/document"
)

func TestWhatANewerRevisionMayDifferIn(t *testing.T) {
	revision := func(number int, container string) document.Doc {
		return moduletest.Parse(t, fmt.Sprintf(`{taskDefinitionArn: "web:%d", revision: %[1]d, containerDefinitions: [{name: app, %s}]}`, number, container)).(map[string]any)
	}
	edits := Edits{Images: map[string]any{"app": "app:3"}, Variables: map[string]any{"app": map[string]any{"RELEASE": "3"}}}
	running := revision(1, `image: "app:1", environment: [{name: DB, value: old-db}]`)
	for newer, want := range map[string]string{
		`image: "app:2", environment: [{name: DB, value: old-db}, {name: RELEASE, value: "2"}]`: "<nil>",
		`image: "app:1", memory: 64, environment: [{name: DB, value: new-db}]`:                  "web:2 is newer than the running web:1, and differs in containerDefinitions.app.environment.DB, containerDefinitions.app.memory:",
	} {
		if got := fmt.Sprint(edits.CheckNothingIsLeftBehind(running, revision(2, newer))); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
