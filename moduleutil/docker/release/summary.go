package release

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible/mask"
	"longshore.containers/moduleutil/docker/record"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Summary is one release, without its specs.
type Summary struct {
	// Its number, for `rollback_to` and `rollback_from`.
	Number int `json:"number"`
	// When it began, in UTC.
	Time string `json:"time"`
	// `good`, `failed`, `rolled_back`, `overtaken`, or `pending` if it is not known to have come up.
	Status string `json:"status"`
	// The image of each service, by the service's name.
	Images map[string]string `json:"images"`
	// The services that it wrote or removed.
	Services []string `json:"services"`
	// Why it failed; otherwise empty.
	Cause string `json:"cause"`
	// The number of the release that it went back to, or null.
	Restores *int `json:"restores"`
}

// History returns the releases of a stack that has been read, oldest first.
func (s *Stack) History(ctx context.Context, services []swarm.Service) ([]Summary, error) {
	if err := s.seeHowTheLastStands(ctx, services); err != nil {
		return nil, err
	}
	all := []Summary{}
	for _, release := range s.store.Releases {
		one := Summary{
			Number: release.Number, Time: release.Time.UTC().Format(time.RFC3339), Status: string(release.Status),
			Images: map[string]string{}, Services: []string{}, Cause: withoutValues(release),
		}
		for _, entry := range release.Services {
			if entry.Spec != nil {
				one.Images[entry.Spec.Name] = imageOf(*entry.Spec)
			}
		}
		for key, entry := range release.Services {
			if entry.Changed {
				one.Services = append(one.Services, key)
			}
		}
		if slices.Sort(one.Services); release.Restores != 0 {
			one.Restores = &release.Restores
		}
		all = append(all, one)
	}
	return all, nil
}

// seeHowTheLastStands closes, in memory only, a release that nobody waited for.
func (s *Stack) seeHowTheLastStands(ctx context.Context, services []swarm.Service) error {
	last := s.store.Last()
	if last == nil || last.Status != record.Pending {
		return nil
	}
	tasks, err := s.tasks(ctx)
	var all []*Change
	for _, service := range services {
		c := s.newChange(&service, service.Spec)
		c.history = newHistory(ctx, s.Engine, s.Task, nil)
		c.history.isBlind = true
		c.history.learnPast(ctx, tasks[service.ID])
		all = append(all, c)
	}
	if hasComeUp(last, all, false) {
		last.Status = record.Good
	}
	return err
}

// withoutValues returns a release's cause, which may quote a probe's output, without the value of any variable. The names of its services and images stay.
func withoutValues(release *record.Release) string {
	if release.Cause == "" {
		return ""
	}
	var names string
	var values []string
	for _, entry := range release.Services {
		spec := swarmspec.OrZero(entry.Spec)
		names += spec.Name + "\n" + swarmspec.Image(spec) + "\n"
		for _, variable := range swarmspec.OrZero(spec.TaskTemplate.ContainerSpec).Env {
			_, value, _ := strings.Cut(variable, "=")
			values = append(values, value)
		}
	}
	values = slices.DeleteFunc(values, func(value string) bool { return len(value) < mask.ShortestValue || strings.Contains(names, value) })
	return mask.Exact(values).Text(release.Cause)
}
