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

// selector holds the filters of one kind.
type selector struct {
	given docker.Filters
	args  filters.Args
	// until is set by [selector.at], since an age counts from the engine's time.
	until time.Time
}

func newSelector(option map[string]any, accepted []string) (selector, error) {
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
			faults = append(faults, s.parse(key, values[0]))
		}
		for _, value := range values {
			s.args.Add(key, value)
		}
	}
	return s, errors.Join(faults...)
}

func (s *selector) parse(key, value string) error {
	switch key {
	case "dangling", "all":
		flag, err := strconv.ParseBool(value)
		if err != nil {
			return fmt.Errorf("filter '%s' must be true or false, not %q", key, value)
		}
		s.given[key] = []string{strconv.FormatBool(flag)}
	case "until", "unused-for":
		if _, err := parseTime(value, time.Now()); err != nil || value == "" {
			return fmt.Errorf("filter '%s' must be an age such as 24h, or a time, not %q", key, value)
		}
	}
	return nil
}

func parseTime(value string, now time.Time) (time.Time, error) {
	stamp, err := timetypes.GetTimestamp(value, now)
	seconds, nanoseconds, parseErr := timetypes.ParseTimestamps(stamp, 0)
	return time.Unix(seconds, nanoseconds), errors.Join(err, parseErr)
}

// at returns the selector with its ages counted from now.
func (s selector) at(now time.Time) selector {
	for _, value := range slices.Concat(s.given["unused-for"], s.given["until"]) {
		s.until, _ = parseTime(value, now)
	}
	return s
}

func (s selector) is(key, value string) bool { return slices.Contains(s.given[key], value) }

func (s selector) isOld(when time.Time) bool { return s.until.IsZero() || !when.After(s.until) }

func (s selector) selects(labels map[string]string, created time.Time) bool {
	return s.isOld(created) && s.args.MatchKVList("label", labels) && !s.spares(labels)
}

func (s selector) spares(labels map[string]string) bool {
	return slices.ContainsFunc(s.given["label!"], func(entry string) bool {
		return filters.NewArgs(filters.Arg("label", entry)).MatchKVList("label", labels)
	})
}

// sparesMoreThanEngine reports whether the engine's own prune would take too much: of several label! entries, it spares only what has all.
func (s selector) sparesMoreThanEngine() bool { return len(s.given["label!"]) > 1 }
