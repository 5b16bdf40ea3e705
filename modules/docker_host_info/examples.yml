- name: List the containers of a stack on this node, and the space that images take
  longshore.containers.docker_host_info:
    containers: true
    containers_filters: {label: com.docker.stack.namespace=shop}
    disk_usage: true
  register: host
