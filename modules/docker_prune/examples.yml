- name: Remove stopped containers, and the images that no container uses, if older than a week
  longshore.containers.docker_prune:
    containers: true
    containers_filters: {until: 168h}
    images: true
    images_filters: {dangling: false, until: 168h}

- name: Remove a stack's secrets and configs that no service uses or could go back to
  longshore.containers.docker_prune:
    secrets: true
    secrets_filters: {label: com.docker.stack.namespace=shop}
    configs: true
    configs_filters: {label: com.docker.stack.namespace=shop}
