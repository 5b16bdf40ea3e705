package ecsservice

import (
	"fmt"
	"testing"

	"longshore.containers/moduleutil/aws/document"
)

// moto gives a revision no times, so this is not among the playbook tests.
func TestARevisionThatWasPrunedLaterHasNoCopy(t *testing.T) {
	of := func(image, status, timeKey, day string) revision {
		containers := []any{document.Doc{"name": "app", "image": image}}
		return revision{definition: document.Doc{"containerDefinitions": containers, "status": status, timeKey: "2026-01-" + day + "T00:00:00Z"}}
	}
	for deregistered, want := range map[string]string{"09": "[web:1 web:2 web:1]", "11": "[web:1 web:2 web:3]"} {
		p := &planner{revisions: map[string]revision{
			"web:1": of("app:1", "INACTIVE", "deregisteredAt", deregistered),
			"web:2": of("app:2", "ACTIVE", "registeredAt", "05"),
			"web:3": of("app:1", "ACTIVE", "registeredAt", "10"),
		}}
		if got := fmt.Sprint(p.withOriginals(t.Context(), []string{"web:1", "web:2", "web:3"})); got != want {
			t.Errorf("deregistered on day %s: got %s, want %s", deregistered, got, want)
		}
	}
}
