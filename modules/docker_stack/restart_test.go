package dockerstack

import (
	"slices"
	"testing"

	"longshore.containers/moduleutil/ansible/moduletest"
)

func TestRestartingAMissingStackSaysSo(t *testing.T) {
	for _, args := range []string{`{force_update: true}`, `{force_update: [web]}`} {
		engine := emptyEngine(t, "1.45")
		engine.On("GET /configs", "200 []")
		moduletest.Run(t, Module, engine.Args, shop, args).WantFailure("there is no stack shop")
	}
}

func TestRestartsInTextMayHaveSpaces(t *testing.T) {
	if asked, err := parseRestarts("web, worker"); err != nil || !slices.Equal(asked.names, []string{"web", "worker"}) {
		t.Errorf("got %q, %v", asked.names, err)
	}
}
