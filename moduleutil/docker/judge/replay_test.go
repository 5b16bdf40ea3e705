package judge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"longshore.containers/moduleutil/rollout"
)

// A look is what a module saw of a real engine, and what the judge made of it.
type look struct {
	Goal  Goal
	Seen  Observation
	State rollout.State
	Next  Action
}

// TestReplay judges again what the cells of the rollout matrix saw. Their outcomes were right by the
// containers' own record. `make rollouts ROLLOUTS=--record` makes a new recording.
func TestReplay(t *testing.T) {
	if traces := os.Getenv("RECORD_LOOKS"); traces != "" {
		writeRecording(t, traces)
	}
	known := parts{}
	for _, file := range recorded(t, "parts") {
		for _, line := range linesOf(t, file) {
			name, text, _ := strings.Cut(line, " ")
			known[name] = text
		}
	}
	for _, file := range recorded(t, "looks") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			cell, reader := "", newUnpacker(t, known)
			for i, line := range linesOf(t, file) {
				if name, isHeading := strings.CutPrefix(line, "# "); isHeading {
					cell = name
					continue
				}
				want := reader.look(line)
				if got := Service(want.Goal, want.Seen); got.State != want.State || got.Next != want.Next {
					t.Errorf("%s:%d, cell %s: %s %q because %s (%s), want %s %q", file, i+1, cell, got.State, got.Next, got.Rule, got.Progress, want.State, want.Next)
				}
			}
		})
	}
}

func recorded(t *testing.T, kind string) []string {
	t.Helper()
	files, _ := filepath.Glob("testdata/" + kind + "-*.txt")
	if len(files) == 0 {
		t.Fatalf("testdata has no %s", kind)
	}
	return files
}

func linesOf(t *testing.T, file string) []string {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
