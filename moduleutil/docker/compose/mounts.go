package compose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/compose-spec/compose-go/v2/types"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/go-units"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// mounts returns those of shm_size, tmpfs and volumes. Of two on one path the later stays.
func (c *converter) mounts() (mounts []mount.Mount) {
	if size := int64(c.service.ShmSize); size > 0 {
		mounts = append(mounts, mount.Mount{Type: mount.TypeTmpfs, Target: "/dev/shm", TmpfsOptions: &mount.TmpfsOptions{SizeBytes: size}})
	}
	for _, written := range c.service.Tmpfs {
		converted, err := c.tmpfs(written)
		c.refuse("tmpfs", err)
		mounts = append(mounts, converted)
	}
	for _, volume := range c.service.Volumes {
		converted, err := c.mount(volume)
		c.refuse("volumes", err)
		mounts = append(mounts, converted)
	}
	return lastOfEach(mounts, func(m mount.Mount) string { return path.Clean(m.Target) })
}

// tmpfs reads a path with mount options, such as /run:size=64m,mode=1777.
func (c *converter) tmpfs(written string) (converted mount.Mount, err error) {
	target, options, _ := strings.Cut(written, ":")
	converted = mount.Mount{Type: mount.TypeTmpfs, Target: target}
	given := func() *mount.TmpfsOptions { return swarmspec.Ensure(&converted.TmpfsOptions, mount.TmpfsOptions{}) }
	for _, option := range strings.FieldsFunc(options, func(r rune) bool { return r == ',' }) {
		switch name, value, _ := strings.Cut(option, "="); {
		case slices.Contains([]string{"rw", "noexec", "nosuid", "nodev"}, name): // The engine's own.
		case name == "ro":
			converted.ReadOnly = true
		case name == "exec":
			given().Options = [][]string{{name}}
		case name == "size" && !strings.HasSuffix(value, "%"):
			given().SizeBytes, err = units.RAMInBytes(value)
		case name == "mode":
			var mode uint64
			mode, err = strconv.ParseUint(value, 8, 32)
			given().Mode = fs.FileMode(mode)
		default:
			c.ignore("the tmpfs option " + option)
		}
		if err != nil {
			return converted, fmt.Errorf("%s is not a valid option", option)
		}
	}
	return converted, nil
}

func (c *converter) mount(volume types.ServiceVolumeConfig) (converted mount.Mount, err error) {
	converted = mount.Mount{Type: mount.Type(volume.Type), Source: volume.Source, Target: volume.Target, ReadOnly: volume.ReadOnly}
	bind := swarmspec.OrZero(volume.Bind)
	if bind.SELinux != "" {
		c.ignore("the SELinux option " + bind.SELinux + " of a mount")
	}
	hasOptions := map[string]bool{
		"bind": bind.Propagation+bind.Recursive != "", "tmpfs": volume.Tmpfs != nil, "image": volume.Image != nil, "volume": volumeOptions(volume) != nil,
	}
	for _, kind := range sortedKeys(hasOptions) {
		if hasOptions[kind] && kind != volume.Type && (kind != "bind" || converted.Type != mount.TypeNamedPipe) {
			return converted, fmt.Errorf("%s options are incompatible with type %s", kind, volume.Type)
		}
	}
	switch {
	case volume.Target == "":
		return converted, errors.New("a mount needs a target")
	case converted.Type == mount.TypeVolume:
		return converted, c.describeVolume(&converted, volume)
	case (converted.Type == mount.TypeTmpfs) != (volume.Source == ""):
		return converted, fmt.Errorf("a mount of type tmpfs has no source, and one of any other type needs one: %s", volume.Target)
	case converted.Type == mount.TypeBind && !isAbsolute(volume.Source):
		return converted, relativeBind(volume.Source)
	case converted.Type == mount.TypeCluster:
		converted.ClusterOptions = &mount.ClusterOptions{}
		if !strings.HasPrefix(volume.Source, "group:") {
			converted.Source, _, err = c.volume(volume.Source)
		}
	case hasOptions["bind"]:
		converted.BindOptions = &mount.BindOptions{
			Propagation: mount.Propagation(bind.Propagation), NonRecursive: bind.Recursive == "disabled",
			ReadOnlyNonRecursive: bind.Recursive == "writable", ReadOnlyForceRecursive: bind.Recursive == "readonly",
		}
	case hasOptions["tmpfs"]:
		converted.TmpfsOptions = &mount.TmpfsOptions{SizeBytes: int64(volume.Tmpfs.Size), Mode: fs.FileMode(volume.Tmpfs.Mode)}
	case hasOptions["image"]:
		converted.ImageOptions = &mount.ImageOptions{Subpath: volume.Image.SubPath}
	}
	return converted, err
}

func relativeBind(source string) error {
	return fmt.Errorf("%s is a relative bind mount, and the nodes have no such folder; use a config, a named volume or a path on the nodes", source)
}

// volumeOptions returns those that the mount itself gives, or nil.
func volumeOptions(volume types.ServiceVolumeConfig) *mount.VolumeOptions {
	given := swarmspec.OrZero(volume.Volume)
	if !given.NoCopy && given.Subpath == "" && len(given.Labels) == 0 {
		return nil
	}
	return &mount.VolumeOptions{NoCopy: given.NoCopy, Subpath: given.Subpath, Labels: given.Labels}
}

func (c *converter) volume(key string) (name string, defined types.VolumeConfig, err error) {
	defined, isDefined := c.typed.Volumes[key]
	if !isDefined {
		err = fmt.Errorf("undefined volume %q", key)
	}
	return c.nameOf(key, defined.Name, defined.External), defined, err
}

// describeVolume puts into a mount what a node needs to create the volume.
func (c *converter) describeVolume(converted *mount.Mount, volume types.ServiceVolumeConfig) error {
	if converted.VolumeOptions = volumeOptions(volume); volume.Source == "" {
		return nil
	}
	name, defined, err := c.volume(volume.Source)
	converted.Source = name
	isBind := cmp.Or(defined.Driver, "local") == "local" && strings.Contains(defined.DriverOpts["o"], "bind")
	if device := defined.DriverOpts["device"]; isBind && c.Src != "" && strings.HasPrefix(device, ".") {
		return relativeBind(device)
	}
	options := swarmspec.Ensure(&converted.VolumeOptions, mount.VolumeOptions{})
	if !defined.External {
		options.Labels = c.withStackLabel(defined.Labels, options.Labels)
	}
	if defined.Driver != "" || defined.DriverOpts != nil {
		options.DriverConfig = &mount.Driver{Name: defined.Driver, Options: defined.DriverOpts}
	}
	return err
}
