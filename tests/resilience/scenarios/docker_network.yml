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
configure:
  - call:
      - POST
      - /networks/create
      - Name: back
        Driver: overlay
        Attachable: true
        Internal: true
        Labels: {team: shop}
        Options: {com.docker.network.driver.mtu: "1400"}
        IPAM: {Config: [{Subnet: 10.78.0.0/24, IPRange: 10.78.0.128/25, Gateway: 10.78.0.9}]}
  - call:
      - POST
      - /networks/create
      - Name: local
        Attachable: true
        Internal: true
        Labels: {team: shop}
        Options: {com.docker.network.bridge.enable_icc: "false"}
        IPAM: {Config: [{Subnet: 10.79.0.0/24, Gateway: 10.79.0.9, AuxiliaryAddresses: {printer: 10.79.0.5}}]}
  - call: [POST, "/containers/create?name=member", {Image: "127.0.0.1:5000/app:1", Cmd: [sleep, "600"], HostConfig: {NetworkMode: local}}]
  - call: [POST, /containers/member/start]
  - call: [POST, /networks/create, {Name: template, ConfigOnly: true, IPAM: {Config: [{Subnet: 10.80.0.0/24}]}}]
named:
  - {name: back}
  - {name: local}
  - {name: template}
