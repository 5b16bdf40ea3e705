package dockerswarmservice

type containerOptions struct {
	// Program to run in place of the image's entry point: a list, or a string that is split as a shell would.
	Command any `arg:"command"`
	// Arguments for the entry point or `command`.
	Args []string `arg:"args"`
	// Environment variables: a dict of strings, a list of `NAME=value`, or those joined by commas. They win over `env_files`.
	Env any `arg:"env"`
	// Files on the target with one `NAME=value` a line. Later files win. As with
	// `docker run --env-file`, quotes and a `#` after the value are part of the value.
	EnvFiles []string `arg:"env_files" elements:"path"`
	// Labels of the containers.
	ContainerLabels map[string]any `arg:"container_labels"`
	// User, or `user:group`, to run as.
	User *string `arg:"user"`
	// More groups for that user, by name or id.
	Groups []string `arg:"groups"`
	// Directory to start in.
	WorkingDir *string `arg:"working_dir"`
	// Host name of the containers. It may hold Swarm's placeholders.
	Hostname *string `arg:"hostname"`
	// Entries for `/etc/hosts`, as a dict from name to address.
	Hosts map[string]string `arg:"hosts"`
	// Name servers, in order.
	DNS []string `arg:"dns"`
	// Search domains, in order.
	DNSSearch []string `arg:"dns_search"`
	// Resolver options, such as `ndots:2`.
	DNSOptions []string `arg:"dns_options"`
	// Whether the containers get a terminal.
	TTY *bool `arg:"tty"`
	// Whether an init process forwards signals and reaps children.
	Init *bool `arg:"init"`
	// Whether the root filesystem is read-only.
	ReadOnly *bool `arg:"read_only"`
	// Signal that asks a container to stop.
	StopSignal *string `arg:"stop_signal"`
	// How long a container has to stop before it is killed, with a unit.
	StopGracePeriod *string `arg:"stop_grace_period"`
	// Capabilities to grant.
	CapAdd []string `arg:"cap_add"`
	// Capabilities to take away.
	CapDrop []string `arg:"cap_drop"`
	// Kernel parameters of the containers.
	Sysctls map[string]any `arg:"sysctls"`
	// Process limits, each `name:soft:hard` or `name:limit`, such as `nofile:1024:4096`.
	Ulimits []string `arg:"ulimits"`
	// The containers' health check. Keys that are left out come from the image.
	// Unless `omitted_options` is `keep`, leaving it out removes the service's own check.
	Healthcheck healthcheck `arg:"healthcheck"`
	// Filesystems to mount.
	Mounts []mountOption `arg:"mounts"`
	// Secrets to put under `/run/secrets`.
	Secrets []secretOption `arg:"secrets,not_secret"`
	// Configs to put into the containers.
	Configs []configOption `arg:"configs"`
}

type healthcheck struct {
	// A shell command, or a list that starts with `CMD` or `CMD-SHELL`. `[NONE]` switches the image's check off.
	Test any `arg:"test"`
	// Time between two checks.
	Interval *string `arg:"interval"`
	// How long one check may take.
	Timeout *string `arg:"timeout"`
	// How long after the start failures do not count.
	StartPeriod *string `arg:"start_period"`
	// Time between two checks during `start_period`.
	StartInterval *string `arg:"start_interval"`
	// How many failures in a row make a container unhealthy.
	Retries *int `arg:"retries"`
}

type mountOption struct {
	// Path in the container.
	Target string `arg:"target,required"`
	// Path on the node, or name of the volume. Every type but `tmpfs` needs it; empty makes an anonymous volume.
	Source *string `arg:"source"`
	// Kind of mount.
	Type string `arg:"type" choices:"bind,volume,tmpfs,npipe" default:"bind"`
	// Whether the container may only read.
	ReadOnly *bool `arg:"readonly"`
	// How mounts below a bind mount spread.
	Propagation *string `arg:"propagation" choices:"shared,slave,private,rshared,rslave,rprivate"`
	// Whether a bind mount leaves out the mounts below its source.
	NonRecursive *bool `arg:"non_recursive"`
	// Labels for a volume that the node has to create.
	Labels map[string]any `arg:"labels"`
	// Whether a new volume stays empty rather than getting the image's files.
	NoCopy *bool `arg:"no_copy"`
	// Directory of the volume to mount in place of its root.
	Subpath *string `arg:"subpath"`
	// Driver for a volume that the node has to create.
	DriverConfig *volumeDriver `arg:"driver_config"`
	// Size of a tmpfs.
	TmpfsSize *string `arg:"tmpfs_size"`
	// Permissions of a tmpfs, as a number.
	TmpfsMode *uint32 `arg:"tmpfs_mode"`
	// Mount flags of a tmpfs, such as `exec`.
	TmpfsOptions []string `arg:"tmpfs_options"`
}

type volumeDriver struct {
	// Name of the driver.
	Name string `arg:"name"`
	// The driver's options.
	Options map[string]any `arg:"options"`
}

type secretOption struct {
	// Name of the secret.
	Name string `arg:"secret_name,required,not_secret"`
	// Id of the secret. Omitted, it is looked up by name.
	ID string `arg:"secret_id,not_secret"`
	fileOption
}

type configOption struct {
	// Name of the config.
	Name string `arg:"config_name,required"`
	// Id of the config. Omitted, it is looked up by name.
	ID string `arg:"config_id"`
	fileOption
}

type fileOption struct {
	// Name or path of the file in the container. Omitted, it is the object's name.
	Filename string `arg:"filename"`
	// Id of the file's owner; 0 when omitted.
	UID string `arg:"uid"`
	// Id of the file's group; 0 when omitted.
	GID string `arg:"gid"`
	// Permissions as a number; octal 0444 when omitted.
	Mode uint32 `arg:"mode"`
}

type port struct {
	// Port in the container, or a range such as `8000-8009`.
	Target any `arg:"target_port,required"`
	// Port on the nodes, or a range as long as that of `target_port`. Omitted, Swarm picks one.
	Published any `arg:"published_port"`
	// Transport protocol.
	Protocol string `arg:"protocol" choices:"tcp,udp,sctp" default:"tcp"`
	// `ingress` listens on every node; `host` only where a task runs.
	Mode string `arg:"mode" choices:"ingress,host"`
}

type placement struct {
	// Conditions that a node must meet, such as `node.role == worker`.
	Constraints []string `arg:"constraints"`
	// Labels to spread tasks over, the most important first, each as `{spread: node.labels.zone}`.
	Preferences []map[string]string `arg:"preferences"`
	// The most tasks on one node; 0 is no limit.
	MaxPerNode *uint64 `arg:"replicas_max_per_node"`
}

type amounts struct {
	// Number of CPUs, such as 0.5; 0 removes the setting.
	CPUs *float64 `arg:"cpus"`
	// Amount of memory; 0 removes the setting.
	Memory *string `arg:"memory"`
}

type limits struct {
	amounts
	// Number of processes; 0 removes the setting.
	Pids *int64 `arg:"pids"`
}

type reservations struct {
	amounts
	// Resources that nodes advertise, as a dict from kind to count, such as `{gpu: 1}`.
	Generic map[string]string `arg:"generic_resources"`
}

type logging struct {
	// Name of the logging driver. Empty is the node's default.
	Driver *string `arg:"driver"`
	// The driver's options.
	Options map[string]any `arg:"options"`
}

type restartConfig struct {
	// Which endings lead to a restart. If other keys are given without it, it is `none`.
	Condition *string `arg:"condition" choices:"none,on-failure,any"`
	// Pause before a restart. If other keys are given without it, there is none.
	Delay *string `arg:"delay"`
	// How often to restart; 0 is without end.
	MaxAttempts *uint64 `arg:"max_attempts"`
	// Period over which `max_attempts` counts.
	Window *string `arg:"window"`
}

type pace struct {
	// How many tasks change at once. 0 is all, which holds too if other keys are given without it.
	Parallelism *uint64 `arg:"parallelism"`
	// Pause between two batches of tasks.
	Delay *string `arg:"delay"`
	// How long after its start a task's failure counts.
	Monitor *string `arg:"monitor"`
	// Share of the tasks, from 0 to 1, that may fail.
	MaxFailureRatio *float64 `arg:"max_failure_ratio"`
	// `stop-first`, or `start-first` to let the old and the new task overlap.
	Order *string `arg:"order"`
}

type updateConfig struct {
	pace
	// What Swarm does when too many tasks fail. If other keys are given without it, it is `continue`.
	FailureAction *string `arg:"failure_action" choices:"continue,pause,rollback"`
}

type rollbackConfig struct {
	pace
	// What Swarm does when too many tasks fail. If other keys are given without it, it is `continue`.
	FailureAction *string `arg:"failure_action" choices:"continue,pause"`
}
