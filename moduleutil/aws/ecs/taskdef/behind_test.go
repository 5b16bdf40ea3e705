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
		if got := fmt.Sprint(edits.CheckNothingIsLeftBehind("the running", running, revision(2, newer))); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestANewerSidecarIsNotLeftBehind(t *testing.T) {
	revision := func(number int) document.Doc {
		const text = `{taskDefinitionArn: "web:%d", revision: %[1]d, containerDefinitions: [{name: app, image: "app:%[1]d"}, {name: agent, image: "agent:%[1]d"}]}`
		return moduletest.Parse(t, fmt.Sprintf(text, number)).(map[string]any)
	}
	for want, edits := range map[string]Edits{
		"differs in containerDefinitions.agent.image:":     {Images: map[string]any{"app": "app:3"}},
		"and differs in containerDefinitions.agent.image:": {Variables: map[string]any{"app": map[string]any{"RELEASE": "3"}}},
		"<nil>": {Images: map[string]any{"agent": "agent:3"}, Variables: map[string]any{"app": map[string]any{"RELEASE": "3"}}},
	} {
		if got := fmt.Sprint(edits.CheckNothingIsLeftBehind("the running", revision(1), revision(2))); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
