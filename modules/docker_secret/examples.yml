- name: A password; when it changes, the services that use it get the new one
  longshore.containers.docker_secret:
    name: db_password
    data: "{{ vault_db_password }}"

- name: A new version of a key, for a service task to pick up from key.secret_name
  longshore.containers.docker_secret:
    name: tls_key
    data_src: /etc/ssl/private/web.key
    rolling_versions: true
    versions_to_keep: 3
  register: key

- name: Remove a secret
  longshore.containers.docker_secret:
    name: db_password
    state: absent
