- name: An encrypted overlay network for services
  longshore.containers.docker_network:
    name: backend
    driver: overlay
    attachable: true
    driver_options: {encrypted: ""}
    ipam_config:
      - subnet: 10.20.0.0/24

- name: Connect a container, and leave the others connected
  longshore.containers.docker_network:
    name: monitoring
    connected: [exporter]
    appends: true

- name: Disconnect every container and remove the network
  longshore.containers.docker_network:
    name: monitoring
    state: absent
