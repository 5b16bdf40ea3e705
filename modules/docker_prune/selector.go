package dockerprune

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/docker/docker/api/types/filters"
	timetypes "github.com/docker/docker/api/types/time"

	"longshore.containers/moduleutil/docker"
)

// selector reads the filters of a prune as the engine does.
type selector struct {
	given docker.Filters
	args  filters.Args
	until time.Time
}

func newSelector(option map[string]any, now time.Time, accepted []string) (selector, error) {
	s := selector{given: docker.NewFilters(option), args: filters.NewArgs()}
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(option)) {
		values := s.given[key]
		switch {
		case !slices.Contains(accepted, key):
			faults = append(faults, fmt.Errorf("invalid filter '%s'; it takes %v", key, accepted))
		case option[key] == nil, len(values) == 0 && key != "label!": // Dropping it would widen the prune.
			faults = append(faults, fmt.Errorf("filter '%s' has no value", key))
		case key == "label" || key == "label!":
		case len(values) > 1:
			faults = append(faults, fmt.Errorf("filter '%s' takes one value", key))
		default:
			faults = append(faults, s.parse(key, values[0], now))
		}
		for _, value := range values {
			s.args.Add(key, value)
		}
	}
	return s, errors.Join(faults...)
}

func (s *selector) parse(key, value string, now time.Time) error {
	switch key {
	case "dangling", "all":
		flag, err := strconv.ParseBool(value)
		if err != nil {
			return fmt.Errorf("filter '%s' must be true or false, not %q", key, value)
		}
		s.given[key] = []string{strconv.FormatBool(flag)}
	case "until", "unused-for":
		stamp, err := timetypes.GetTimestamp(value, now)
		seconds, nanoseconds, parseErr := timetypes.ParseTimestamps(stamp, 0)
		if err != nil || parseErr != nil || value == "" {
			return fmt.Errorf("filter '%s' must be an age such as 24h, or a time, not %q", key, value)
		}
		s.until = time.Unix(seconds, nanoseconds)
	}
	return nil
}

func (s selector) is(key, value string) bool { return slices.Contains(s.given[key], value) }

func (s selector) isOld(when time.Time) bool { return s.until.IsZero() || !when.After(s.until) }

func (s selector) selects(labels map[string]string, created time.Time) bool {
	isSpared := s.args.Contains("label!") && s.args.MatchKVList("label!", labels)
	return s.isOld(created) && s.args.MatchKVList("label", labels) && !isSpared
}
