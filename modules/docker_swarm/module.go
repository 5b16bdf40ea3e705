// Start, configure, join or leave a swarm, or remove a node from it.
//
// Settings that the task leaves out keep their values. Join tokens and the
// unlock key are in the result, and never in a diff or a message.
package dockerswarm

import (
	"crypto/x509"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_swarm.
var Module = ansible.Module[options]{Name: "docker_swarm", Validate: validate, Plan: plan}

type options struct {
	// `present` starts a swarm on this engine, or changes the settings of the one that it manages.
	// `join` and `absent` make the engine join and leave one. `remove`, on a manager, deletes the node `node_id`.
	State string `arg:"state" choices:"present,join,absent,remove" default:"present"`
	// With `present`, make this manager the only one, on every run: that recovers a swarm
	// from a lost quorum. With `absent`, leave although this is a manager, whatever becomes of the quorum.
	// With `remove`, delete a node although it is up or a manager.
	Force bool `arg:"force" default:"false"`
	// Node to remove, by host name or at least 12 characters of its id. It gets 40 seconds to be seen as down.
	NodeID string `arg:"node_id"`
	// Managers to join through, as `host` or `host:port`. If one refuses the connection, the next is tried.
	RemoteAddrs []string `arg:"remote_addrs"`
	// The swarm's token for workers or for managers, which decides the role that the engine joins in.
	JoinToken string `arg:"join_token,no_log"`

	// Address or interface, with a port or without, at which other nodes reach this one.
	// It is fixed once the engine is in a swarm, and another IP address then fails the task.
	AdvertiseAddr string `arg:"advertise_addr"`
	// Address or interface, and port, on which a manager listens. Only starting and joining use it.
	ListenAddr string `arg:"listen_addr" default:"0.0.0.0:2377"`
	// Address or interface for the traffic of overlay networks. Only starting and joining use it.
	DataPathAddr string `arg:"data_path_addr"`
	// UDP port for the traffic of overlay networks; 4789 in a new swarm. It cannot be changed later.
	DataPathPort *int64 `arg:"data_path_port"`
	// Ranges, in CIDR notation, from which overlay networks get their subnets; `10.0.0.0/8` in a new swarm. They cannot be changed later.
	DefaultAddrPool []string `arg:"default_addr_pool"`
	// Prefix length of those subnets; 24 in a new swarm. It cannot be changed later.
	SubnetSize *int64 `arg:"subnet_size"`

	// Name of the swarm. Docker accepts only `default`.
	Name string `arg:"name"`
	// All labels of the swarm itself. `join` refuses them: for those of a node, see `docker_node`.
	Labels map[string]any `arg:"labels"`
	// How many ended tasks to remember for each replica; 5 in a new swarm. A negative number keeps all.
	TaskHistoryRetentionLimit *int64 `arg:"task_history_retention_limit"`
	// Entries of the Raft log from one snapshot to the next; 10000 in a new swarm.
	SnapshotInterval *int64 `arg:"snapshot_interval"`
	// How many earlier Raft snapshots to keep; 0 in a new swarm.
	KeepOldSnapshots *int64 `arg:"keep_old_snapshots"`
	// Entries of the Raft log that outlive a snapshot, for managers that lag; 500 in a new swarm.
	LogEntriesForSlowFollowers *int64 `arg:"log_entries_for_slow_followers"`
	// Seconds from one of the leader's heartbeats to the next; 1 in a new swarm.
	HeartbeatTick *int64 `arg:"heartbeat_tick"`
	// Seconds of silence from the leader after which managers elect another; 10 in a new swarm.
	ElectionTick *int64 `arg:"election_tick"`
	// Nanoseconds from one of a node's heartbeats to the next; 5 seconds in a new swarm.
	DispatcherHeartbeatPeriod *int64 `arg:"dispatcher_heartbeat_period"`
	// Nanoseconds for which a node's certificate is valid: at least an hour, and 90 days in a new swarm.
	NodeCertExpiry *int64 `arg:"node_cert_expiry"`
	// PEM text of the root certificate that is to sign the nodes' certificates. A new one also changes the join tokens.
	SigningCACert string `arg:"signing_ca_cert"`
	// PEM text of that certificate's private key.
	SigningCAKey string `arg:"signing_ca_key,no_log"`
	// A counter. Whenever it changes and `signing_ca_cert` is not given, the swarm makes itself a new root certificate.
	CAForceRotate *int64 `arg:"ca_force_rotate"`
	// Whether a restarted manager stays locked until it is given the unlock key.
	AutolockManagers *bool `arg:"autolock_managers"`
	// Whether to replace the workers' join token, on every run.
	RotateWorkerToken bool `arg:"rotate_worker_token,not_secret" default:"false"`
	// Whether to replace the managers' join token, on every run.
	RotateManagerToken bool `arg:"rotate_manager_token,not_secret" default:"false"`

	docker.Connection

	// labels and root are what validate has read.
	labels map[string]string
	root   *x509.Certificate
}

func (o options) Rules() argspec.Rules {
	rules := o.Connection.Rules()
	rules.RequiredIf = []argspec.RequiredIf{
		{Option: "state", Value: "join", Needs: []string{"remote_addrs", "join_token"}},
		{Option: "state", Value: "remove", Needs: []string{"node_id"}},
	}
	return rules
}

func (options) Resource() string { return "swarm" }

type result struct {
	// The swarm under the API's keys. `JoinTokens` holds `Worker` and `Manager`, which are
	// empty where check mode would start the swarm. `UnlockKey` is null unless this task turned `autolock_managers` on.
	Facts docker.Doc `json:"swarm_facts,omitzero" returned:"when state is present"`
	// What was done, or why nothing was.
	Actions []string `json:"actions" failure:"keep"`
	// Always empty.
	Result string `json:"result" failure:"keep"`
}
