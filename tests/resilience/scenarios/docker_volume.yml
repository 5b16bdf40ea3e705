setup:
  - docker_volume: {name: data, state: absent}
create: {name: data, labels: {team: a}, recreate: options-changed}
update: {labels: {team: b}, driver_options: {type: tmpfs, device: tmpfs}}
delete: {name: data, state: absent}
state:
  - [GET, /volumes, "Volumes[?Name == 'data'].[Labels, Options]"]
readers:
  docker_volume_info: {name: data}
  docker_host_info: {volumes: true, volumes_filters: {name: data}}
variants:
  labels: [null, {team: b}, {rack: 1}]
  driver_options: [{type: tmpfs, device: tmpfs}]
  recreate: [never]
configure:
  - call: [POST, /volumes/create, {Name: data, Labels: {team: a}, DriverOpts: {type: tmpfs, device: tmpfs, o: size=1m}}]
named:
  - {name: data}
  - {name: data, recreate: options-changed}
