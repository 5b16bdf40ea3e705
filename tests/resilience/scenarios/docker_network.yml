create: {name: back, driver: overlay}
update: {attachable: true, labels: {team: shop}}
delete: {name: back, state: absent}
state:
  - [GET, /networks, "[?Name == 'back'].[Driver, Attachable, Labels]"]
readers:
  docker_network_info: {name: back}
variants:
  attachable: [true, false]
  internal: [true]
  labels: [{}, {a: b}]
  ipam_config: [[{subnet: 10.77.0.0/24}]]
