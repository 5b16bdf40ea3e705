setup:
  - docker_node: {hostname: $node, labels_state: replace, availability: active}
create: {hostname: $node, labels: {disk: ssd}}
update: {labels: {disk: nvme}, availability: drain, wait: true}
delete: {hostname: $node, labels_state: replace, availability: active}
state:
  - [GET, /nodes, "[].Spec"]
readers:
  docker_node_info: {self: true}
  docker_swarm_info: {nodes: true, services: true, tasks: true}
variants:
  labels: [null, {}, {disk: ""}, {rack: 1, disk: nvme}]
  labels_state: [merge, replace]
  labels_to_remove: [[], [disk], [rack, unknown]]
  availability: [active, pause, drain]
  role: [manager]
  wait: [true]
configure:
  - docker_node: {hostname: $node, labels: {disk: ssd, rack: "4"}, availability: pause}
named:
  - {hostname: $node}
