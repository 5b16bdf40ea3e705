create: {advertise_addr: 127.0.0.1, listen_addr: 127.0.0.1, labels: {site: a}, snapshot_interval: 500}
update: {labels: {site: b}, autolock_managers: true}
delete: {state: absent, force: true}
state:
  - [GET, /info, "Swarm.[LocalNodeState, Cluster.Spec]"]
variants:
  labels: [null, {}, {site: b, rack: 1}]
  snapshot_interval: [null, 0, "2000"]
  task_history_retention_limit: [0, -1, 7]
  keep_old_snapshots: [0, 2]
  node_cert_expiry: [7200000000000]
  autolock_managers: [true, false]
  ca_force_rotate: [0, 1]
  subnet_size: [24]
  join_token: [$canary]
configure:
  - call:
      - POST
      - /swarm/init
      - ListenAddr: 127.0.0.1:2378
        AdvertiseAddr: 127.0.0.1
        DataPathPort: 4790
        DefaultAddrPool: [10.90.0.0/16]
        SubnetSize: 26
        AutoLockManagers: true
        Availability: pause
        Spec:
          Labels: {site: a}
          Orchestration: {TaskHistoryRetentionLimit: 9}
          Raft: {SnapshotInterval: 500, KeepOldSnapshots: 2, LogEntriesForSlowFollowers: 300, ElectionTick: 20, HeartbeatTick: 2}
          Dispatcher: {HeartbeatPeriod: 7000000000}
          CAConfig: {NodeCertExpiry: 7200000000000, ForceRotate: 1}
          EncryptionConfig: {AutoLockManagers: true}
          TaskDefaults: {LogDriver: {Name: json-file, Options: {max-size: 1m}}}
named:
  - {state: present}
