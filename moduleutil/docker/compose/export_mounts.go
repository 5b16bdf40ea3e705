package compose

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/docker/docker/api/types/mount"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// mounts is the reverse of [converter.mounts].
func (e *exporter) mounts(mounts []mount.Mount) (volumes []tree, tmpfs []string) {
	for _, mounted := range mounts {
		if options := swarmspec.OrZero(mounted.TmpfsOptions); len(options.Options) > 0 { // The long form has no place for them.
			tmpfs = append(tmpfs, exportTmpfs(mounted, options))
		} else {
			volumes = append(volumes, e.mount(mounted))
		}
	}
	return volumes, tmpfs
}

func exportTmpfs(mounted mount.Mount, options mount.TmpfsOptions) string {
	var words []string
	for _, option := range options.Options {
		words = append(words, strings.Join(option, "="))
	}
	if mounted.ReadOnly {
		words = append(words, "ro")
	}
	if options.SizeBytes != 0 {
		words = append(words, "size="+exportBytes(options.SizeBytes))
	}
	if options.Mode != 0 {
		words = append(words, fmt.Sprintf("mode=%o", uint32(options.Mode)))
	}
	return mounted.Target + ":" + strings.Join(words, ",")
}

func (e *exporter) mount(mounted mount.Mount) tree {
	bind, tmpfs := swarmspec.OrZero(mounted.BindOptions), swarmspec.OrZero(mounted.TmpfsOptions)
	fields := tree{
		"type": cmp.Or(mounted.Type, mount.TypeBind), "source": mounted.Source, "target": mounted.Target, "read_only": mounted.ReadOnly,
		"bind":  given(tree{"propagation": bind.Propagation, "recursive": exportRecursion(bind)}),
		"tmpfs": given(tree{"size": tmpfs.SizeBytes, "mode": tmpfs.Mode}),
		"image": given(tree{"subpath": swarmspec.OrZero(mounted.ImageOptions).Subpath}),
	}
	switch {
	case mounted.Type == mount.TypeVolume:
		fields["source"], fields["volume"] = e.volume(mounted.Source, swarmspec.OrZero(mounted.VolumeOptions))
	case mounted.Type == mount.TypeCluster && !strings.HasPrefix(mounted.Source, "group:"):
		fields["source"] = e.external("volumes", mounted.Source)
	}
	return given(fields)
}

func exportRecursion(bind mount.BindOptions) string {
	switch {
	case bind.NonRecursive:
		return "disabled"
	case bind.ReadOnlyNonRecursive:
		return "writable"
	case bind.ReadOnlyForceRecursive:
		return "readonly"
	}
	return ""
}

// volume returns the key of a volume, which an anonymous one lacks, and the options that stand in the mount.
func (e *exporter) volume(name string, options mount.VolumeOptions) (key string, inMount tree) {
	inMount = tree{"nocopy": options.NoCopy, "subpath": options.Subpath, "labels": options.Labels}
	switch driver := swarmspec.OrZero(options.DriverConfig); {
	case name == "":
	case options.Labels[swarmspec.StackLabel] != e.stack && options.DriverConfig == nil: // An external one can have no driver.
		key = e.external("volumes", name)
	default:
		key = e.define("volumes", name, given(tree{"driver": driver.Name, "driver_opts": driver.Options, "labels": without(options.Labels, swarmspec.StackLabel)}))
		delete(inMount, "labels")
	}
	return key, given(inMount)
}
