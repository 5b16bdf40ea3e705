# For each option of docker_swarm_service: where the engine keeps it, and [value, what the engine then holds]
# when it is set, changed and emptied. Paths start at the spec; C is TaskTemplate.ContainerSpec and T is TaskTemplate.
args: [C.Args, [[a, 1], [a, "1"]], [["1", a], ["1", a]], [[], null]]
command: [C.Command, ['sh -c "echo \$A #b"', [sh, -c, 'echo \$A #b']], [[ls], [ls]], [[], null]]
env: [C.Env, [{B: "2", A: "1"}, [A=1, B=2]], ["A=3,C=x=y", [A=3, C=x=y]], [[], null]]
container_labels: [C.Labels, [{a: 1}, {a: "1"}], [{b: x}, {b: x}], [{}, null]]
labels: [Labels, [{a: 1}, {a: "1"}], [{b: x}, {b: x}], [{}, null]]
user: [C.User, [root, root], [11, "11"], ["", null]]
groups: [C.Groups, [[10, root], ["10", root]], [[11], ["11"]], [[], null]]
working_dir: [C.Dir, [/tmp, /tmp], [/etc, /etc], ["", null]]
hostname: [C.Hostname, [one, one], [two, two], ["", null]]
hosts: [C.Hosts, [{db: 10.0.0.1}, [10.0.0.1 db]], [{db: "fd00::1"}, ["fd00::1 db"]], [{}, null]]
dns: [C.DNSConfig.Nameservers, [[10.0.0.1, 10.0.0.2], [10.0.0.1, 10.0.0.2]], [[10.0.0.2, 10.0.0.1], [10.0.0.2, 10.0.0.1]], [[], null]]
dns_search: [C.DNSConfig.Search, [[a.test], [a.test]], [[b.test], [b.test]], [[], null]]
dns_options: [C.DNSConfig.Options, [["ndots:2"], ["ndots:2"]], [[rotate], [rotate]], [[], null]]
tty: [C.TTY, [true, true], [false, null]]
init: [C.Init, [true, true], [false, null]]
read_only: [C.ReadOnly, [true, true], [false, null]]
stop_signal: [C.StopSignal, [SIGINT, SIGINT], [SIGHUP, SIGHUP], ["", null]]
stop_grace_period: [C.StopGracePeriod, [1m30s, 90000000000], [5ms, 5000000], [0s, null]]
cap_add: [C.CapabilityAdd, [[NET_ADMIN], [NET_ADMIN]], [[SYS_TIME], [SYS_TIME]], [[], null]]
cap_drop: [C.CapabilityDrop, [[ALL], [ALL]], [[CHOWN], [CHOWN]], [[], null]]
sysctls: [C.Sysctls, [{net.core.somaxconn: "512"}, {net.core.somaxconn: "512"}], [{net.ipv4.ip_forward: 1}, {net.ipv4.ip_forward: "1"}], [{}, null]]
ulimits:
  - C.Ulimits
  - [["nofile:10:20"], [{Name: nofile, Soft: 10, Hard: 20}]]
  - [[nproc=5], [{Name: nproc, Soft: 5, Hard: 5}]]
  - [[], null]
healthcheck:
  - C.Healthcheck
  - - {test: "true", interval: 1s, timeout: 2s, start_period: 3s, retries: 4}
    - {Test: [CMD-SHELL, "true"], Interval: 1000000000, Timeout: 2000000000, StartPeriod: 3000000000, Retries: 4}
  - [{test: [CMD, ls]}, {Test: [CMD, ls]}]
  - [{test: [NONE]}, {Test: [NONE]}]
  - [{}, null]
mounts:
  - C.Mounts
  - - - {source: /tmp, target: /a, readonly: true, propagation: rshared}
      - {type: volume, source: v, target: /b, no_copy: true, labels: {a: b}, driver_config: {name: local, options: {type: tmpfs}}}
      - {type: tmpfs, target: /c, tmpfs_size: 1M, tmpfs_mode: 448}
    - - {Type: bind, Source: /tmp, Target: /a, ReadOnly: true, BindOptions: {Propagation: rshared}}
      - {Type: volume, Source: v, Target: /b, VolumeOptions: {NoCopy: true, Labels: {a: b}, DriverConfig: {Name: local, Options: {type: tmpfs}}}}
      - {Type: tmpfs, Target: /c, TmpfsOptions: {SizeBytes: 1048576, Mode: 448}}
  - - [{source: /etc, target: /d, non_recursive: true}]
    - [{Type: bind, Source: /etc, Target: /d, BindOptions: {Propagation: rprivate, NonRecursive: true}}]
  - [[], null]
secrets:
  - C.Secrets.0.File
  - [[{secret_name: key, filename: k, uid: "1", gid: "2", mode: 256}], {Name: k, UID: "1", GID: "2", Mode: 256}]
  - [[{secret_name: key}], {Name: key, UID: "0", GID: "0", Mode: 292}]
  - [[], null]
configs:
  - C.Configs.0.File
  - [[{config_name: conf, filename: /c, uid: "1", gid: "2", mode: 256}], {Name: /c, UID: "1", GID: "2", Mode: 256}]
  - [[{config_name: conf}], {Name: conf, UID: "0", GID: "0", Mode: 292}]
  - [[], null]
networks: [T.Networks.0.Aliases, [[{name: net, aliases: [a], options: {x: true}}], [a]], [[{name: net, aliases: [b]}], [b]], [[host], null], [[], null]]
publish:
  - EndpointSpec.Ports
  - [[{published_port: 8080, target_port: 80, protocol: udp, mode: host}], [{Protocol: udp, TargetPort: 80, PublishedPort: 8080, PublishMode: host}]]
  - [[{target_port: 80-81}], [{Protocol: tcp, TargetPort: 80, PublishMode: ingress}, {Protocol: tcp, TargetPort: 81, PublishMode: ingress}]]
  - [[], null]
endpoint_mode: [EndpointSpec.Mode, [dnsrr, dnsrr], [vip, vip]]
placement:
  - T.Placement
  - - {constraints: [node.role == manager], preferences: [{spread: node.labels.a}], replicas_max_per_node: 2}
    - {Constraints: [node.role == manager], Preferences: [{Spread: {SpreadDescriptor: node.labels.a}}], MaxReplicas: 2}
  - [{constraints: [node.role == worker]}, {Constraints: [node.role == worker]}]
  - [{constraints: []}, null]
limits:
  - T.Resources.Limits
  - [{cpus: 0.5, memory: 64M}, {NanoCPUs: 500000000, MemoryBytes: 67108864}]
  - [{cpus: 1.1, pids: 50}, {NanoCPUs: 1100000000, Pids: 50}]
  - [{cpus: 0, memory: "0", pids: 0}, null]
reservations:
  - T.Resources.Reservations
  - [{cpus: 0.25, memory: 32M}, {NanoCPUs: 250000000, MemoryBytes: 33554432}]
  - [{generic_resources: {gpu: 2}}, {GenericResources: [{DiscreteResourceSpec: {Kind: gpu, Value: 2}}]}]
  - [{generic_resources: {}}, null]
logging:
  - T.LogDriver
  - [{driver: json-file, options: {max-file: "3"}}, {Name: json-file, Options: {max-file: "3"}}]
  - [{driver: local}, {Name: local}]
  - [{driver: ""}, null]
restart_config:
  - T.RestartPolicy
  - [{condition: on-failure, delay: 1s, max_attempts: 2, window: 3s}, {Condition: on-failure, Delay: 1000000000, MaxAttempts: 2, Window: 3000000000}]
  - [{max_attempts: 5}, {Condition: none, Delay: 0, MaxAttempts: 5, Window: 0}]
update_config:
  - UpdateConfig
  - - {parallelism: 2, delay: 1s, failure_action: pause, monitor: 3s, max_failure_ratio: 0.5, order: start-first}
    - {Parallelism: 2, Delay: 1000000000, FailureAction: pause, Monitor: 3000000000, MaxFailureRatio: 0.5, Order: start-first}
  - [{max_failure_ratio: 0.1}, {Parallelism: 0, FailureAction: continue, MaxFailureRatio: 0.1, Order: stop-first}]
rollback_config:
  - RollbackConfig
  - - {parallelism: 3, delay: 2s, failure_action: pause, monitor: 4s, max_failure_ratio: 0.25, order: start-first}
    - {Parallelism: 3, Delay: 2000000000, FailureAction: pause, Monitor: 4000000000, MaxFailureRatio: 0.25, Order: start-first}
  - [{parallelism: 1}, {Parallelism: 1, FailureAction: continue, MaxFailureRatio: 0, Order: stop-first}]
constraints: [T.Placement.Constraints, [[node.id != a], [node.id != a]], [[], null]]
placement_preferences: [T.Placement.Preferences.0.Spread.SpreadDescriptor, [[{spread: node.labels.a}], node.labels.a], [[], null]]
log_driver: [T.LogDriver.Name, [local, local], ["", null]]
log_driver_options: [T.LogDriver.Options, [{compress: true}, {compress: "true"}], [{}, null]]
limit_cpu: [T.Resources.Limits.NanoCPUs, [2, 2000000000], [0, null]]
limit_memory: [T.Resources.Limits.MemoryBytes, [67108864, 67108864], [0, null]]
reserve_cpu: [T.Resources.Reservations.NanoCPUs, [2, 2000000000], [0, null]]
reserve_memory: [T.Resources.Reservations.MemoryBytes, [1g, 1073741824], [0, null]]
restart_policy: [T.RestartPolicy.Condition, [on-failure, on-failure], [any, any]]
restart_policy_attempts: [T.RestartPolicy.MaxAttempts, [3, 3], [0, null]]
restart_policy_delay: [T.RestartPolicy.Delay, [1000, 1000], [0, null]]
restart_policy_window: [T.RestartPolicy.Window, [1s, 1000000000], [0, null]]
update_delay: [UpdateConfig.Delay, [1000, 1000], [0, null]]
update_parallelism: [UpdateConfig.Parallelism, [3, 3], [0, null]]
update_failure_action: [UpdateConfig.FailureAction, [rollback, rollback], [pause, pause]]
update_monitor: [UpdateConfig.Monitor, [1000, 1000], [0, null]]
update_max_failure_ratio: [UpdateConfig.MaxFailureRatio, [0.5, 0.5], [0, null]]
update_order: [UpdateConfig.Order, [start-first, start-first], [stop-first, stop-first]]
