package dockervolume

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/system"
	"github.com/docker/docker/api/types/volume"

	"longshore.containers/moduleutil/docker"
)

// localOptions are the options of the local driver, each with those that it needs beside it.
var localOptions = map[string][]string{"type": {"device"}, "device": {"type"}, "o": {"device", "type"}, "size": nil}

var localName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_.-]+$`)

// checkLocal refuses what the local driver would, while the old volume still stands.
func checkLocal(request volume.CreateOptions) error {
	if request.Driver != "local" {
		return nil
	}
	var faults []error
	if !localName.MatchString(request.Name) {
		faults = append(faults, fmt.Errorf("volume_name: %q must be two or more letters, digits, _, . or -, and start with a letter or digit", request.Name))
	}
	for _, key := range slices.Sorted(maps.Keys(request.DriverOpts)) {
		needs, isKnown := localOptions[key]
		if !isKnown {
			faults = append(faults, fmt.Errorf("driver_options: invalid option: %q; the local driver takes type, device, o and size", key))
		}
		for _, needed := range needs {
			if _, isGiven := request.DriverOpts[needed]; !isGiven {
				faults = append(faults, fmt.Errorf("driver_options: missing required option: %q, which %s needs", needed, key))
			}
		}
	}
	return errors.Join(faults...)
}

func (p *planner) checkDriver(ctx context.Context) error {
	if untagged(p.Driver) == untagged(p.existing.Driver) {
		return nil
	}
	var info struct{ Plugins system.PluginsInfo }
	if err := p.engine.Get(ctx, "/info", nil, &info); err != nil {
		return fmt.Errorf("listing the volume drivers: %w", err)
	}
	if slices.ContainsFunc(info.Plugins.Volume, func(driver string) bool { return untagged(driver) == untagged(p.Driver) }) {
		return nil
	}
	return p.task.Unmet(fmt.Errorf("driver: the engine has no volume driver %s, only %s", p.Driver, strings.Join(info.Plugins.Volume, ", ")))
}

func (p *planner) checkUnused(ctx context.Context) error {
	query := docker.Filter("volume", p.Name)
	query.Set("all", "1")
	var containers []container.Summary
	if err := p.engine.Get(ctx, "/containers/json", query, &containers); err != nil {
		return fmt.Errorf("listing the containers of volume %s: %w", p.Name, err)
	}
	var users []string
	for _, user := range containers {
		if slices.ContainsFunc(user.Mounts, func(at container.MountPoint) bool { return at.Type == mount.TypeVolume && at.Name == p.Name }) {
			users = append(users, strings.TrimPrefix(strings.Join(user.Names, " "), "/"))
		}
	}
	if len(users) == 0 {
		return nil
	}
	slices.Sort(users)
	return p.task.Unmet(fmt.Errorf("removing volume %s: volume is in use by container %s", p.Name, strings.Join(users, ", ")))
}
