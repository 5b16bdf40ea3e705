package record

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker/judge"
)

func releaseOf(image string, status Status) *Release {
	spec := &swarm.ServiceSpec{TaskTemplate: swarm.TaskSpec{ContainerSpec: &swarm.ContainerSpec{Image: image}}}
	return &Release{Status: status, Services: map[string]*Entry{"web": {Spec: spec}}}
}

// The file is the label of a record that a swarm held, and must open in every later version.
func TestFormat1Opens(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.txt")
	if err != nil {
		t.Fatal(err)
	}
	var r Record
	if err := r.decode(swarm.Annotations{Labels: map[string]string{versionLabel: "1", dataLabel: string(data)}}); err != nil {
		t.Fatal(err)
	}
	web, migrate := r.Last().Entry("shop_web"), r.Last().Entry("shop_migrate")
	got := []any{r.Keep, r.Releases[0].Status, r.Last().Number, r.Last().Status, web.Changed, web.BeforeKind, web.Before.Name, migrate.Kind, migrate.Worked}
	want := []any{10, Good, 2, RolledBack, true, judge.LongRunning, "shop_web", judge.OneShot, true}
	if !diff.Equal(got, want) || !strings.Contains(r.Last().Cause, "exit code 1") {
		t.Errorf("got %v and the cause %q, want %v", got, r.Last().Cause, want)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for want, labels := range map[string]map[string]string{
		"upgrade it": {versionLabel: "2"},
		"is damaged": {versionLabel: Version, dataLabel: "H4sI"},
	} {
		if err := new(Record).decode(swarm.Annotations{Name: "r", Labels: labels}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestScalingDoesNotUseUpTheWayBack(t *testing.T) {
	r := Record{Keep: 2}
	r.Add(releaseOf("old", Good))
	r.Add(releaseOf("broken", Failed))
	for range 5 {
		r.Add(releaseOf("new", Good))
		r.Trim()
	}
	var kept []int
	for _, release := range r.Releases {
		kept = append(kept, release.Number)
	}
	if !slices.Equal(kept, []int{1, 6, 7}) {
		t.Errorf("releases %v are kept", kept)
	}
}
