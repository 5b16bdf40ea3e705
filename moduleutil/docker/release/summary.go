package release

import (
	"slices"
	"strings"
	"time"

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
	// `good`, `failed`, `rolled_back`, `overtaken`, or `pending` if no task has seen how it ends.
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
func (s *Stack) History() []Summary {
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
	return all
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
