- name: The proxy's configuration, from a template on the controller
  longshore.containers.docker_config:
    name: proxy_conf
    data: "{{ lookup('template', 'proxy.conf.j2') | b64encode }}"
    data_is_b64: true
    labels: {team: edge}

- name: Remove every version of a config
  longshore.containers.docker_config:
    name: routes
    rolling_versions: true
    state: absent
