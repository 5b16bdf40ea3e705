setup:
  - docker_swarm_service: {name: web, image: "127.0.0.1:5000/app:1", command: sleep 600, replicas: 0}
  - docker_swarm_service: {name: web, image: "127.0.0.1:5000/app:2", omitted_options: keep}
create: {name: web, rollback_from: "127.0.0.1:5000/app:2"}
update: {rollback_from: null, omitted_options: keep, labels: {a: b}}
state:
  - [GET, /services, "[].Spec.[Name, Labels, TaskTemplate.ContainerSpec.Image]"]
readers:
  docker_swarm_service_info: {name: web, tasks: true}
configure:
  - call: [POST, /networks/create, {Name: back, Driver: overlay}]
  - call: [POST, /secrets/create, {Name: key, Data: eA==}]
    keep: {secret: ID}
  - call: [POST, /configs/create, {Name: site, Data: eA==}]
    keep: {config: ID}
  - call:
      - POST
      - /services/create
      - Name: full
        Labels: {team: shop}
        Mode: {Replicated: {Replicas: 3}}
        UpdateConfig: &careful {Parallelism: 2, Delay: 1000000000, FailureAction: continue, Monitor: 2000000000, MaxFailureRatio: 0.5, Order: start-first}
        RollbackConfig: *careful
        EndpointSpec: {Mode: dnsrr, Ports: [{Name: dns, Protocol: udp, TargetPort: 53, PublishedPort: 5353, PublishMode: host}]}
        TaskTemplate:
          ForceUpdate: 2
          Networks: [{Target: back, Aliases: [shop], DriverOpts: {a: b}}]
          LogDriver: {Name: json-file, Options: {max-size: 1m}}
          RestartPolicy: {Condition: on-failure, Delay: 1000000000, MaxAttempts: 3, Window: 9000000000}
          Placement:  # No node has the label, so nothing starts.
            Constraints: [node.labels.never == yes]
            Preferences: [{Spread: {SpreadDescriptor: node.labels.rack}}]
            Platforms: [{OS: linux}]
            MaxReplicas: 2
          Resources:
            Limits: {NanoCPUs: 500000000, MemoryBytes: 67108864, Pids: 50}
            Reservations: {NanoCPUs: 100000000, MemoryBytes: 33554432, GenericResources: [{DiscreteResourceSpec: {Kind: gpu, Value: 1}}]}
          ContainerSpec:
            Image: 127.0.0.1:5000/app:1
            Command: [sleep]
            Args: ["600"]
            Env: [MODE=fast]
            Labels: {tier: web}
            Hostname: shop
            Dir: /tmp
            User: operator
            Groups: ["7"]
            Init: true
            TTY: true
            OpenStdin: true
            ReadOnly: true
            StopSignal: SIGINT
            StopGracePeriod: 3000000000
            Healthcheck: {Test: [CMD, "true"], Interval: 2000000000, Timeout: 1000000000, Retries: 5, StartPeriod: 1000000000}
            Hosts: [192.0.2.9 db]
            DNSConfig: {Nameservers: [192.0.2.53], Search: [shop.test], Options: ["ndots:2"]}
            Mounts: [{Type: volume, Source: data, Target: /data, ReadOnly: true}, {Type: tmpfs, Target: /tmp, TmpfsOptions: {SizeBytes: 4096}}]
            Secrets: [{SecretID: "${secret}", SecretName: key, File: {Name: token, UID: "11", GID: "0", Mode: 256}}]
            Configs: [{ConfigID: "${config}", ConfigName: site, File: {Name: /site, UID: "11", GID: "0", Mode: 256}}]
            Sysctls: {net.core.somaxconn: "512"}
            CapabilityAdd: [CAP_NET_ADMIN]
            CapabilityDrop: [CAP_CHOWN]
            Ulimits: [{Name: nofile, Soft: 512, Hard: 1024}]
            OomScoreAdj: 100
            Privileges: {NoNewPrivileges: true}
named:
  - {name: full, omitted_options: keep}  # Without it, the image is required.
