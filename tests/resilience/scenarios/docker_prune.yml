setup:
  - call: [POST, /containers/create, {Image: "127.0.0.1:5000/app:1", Cmd: ["true"], Labels: {old: ""}}]
  - call: [POST, /networks/create, {Name: old, Labels: {old: ""}}]
  - call: [POST, /volumes/create, {Name: old, Labels: {old: ""}}]
  - call: [POST, /secrets/create, {Name: old, Data: eA==}]
  - call: [POST, /configs/create, {Name: old, Data: eA==}]
create: {containers: true, networks: true, networks_filters: {label: old}}
update: {volumes: true, volumes_filters: {label: old}, api_version: "1.41", secrets: true, configs: true}
state:
  - [GET, "/containers/json?all=1", "[].Labels"]
  - [GET, /networks, "[?Name == 'old'].Name"]
  - [GET, /volumes, "Volumes[?Name == 'old'].Name"]
  - [GET, /secrets, "[].Spec.Name"]
  - [GET, /configs, "[].Spec.Name"]
variants:
  containers_filters: [{until: 1h}, {label!: old}]
  images: [true]
  builder_cache: [true]
  secrets: [true]
  secrets_filters: [{label: other}]
  configs: [true]
