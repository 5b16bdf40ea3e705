# Logging out calls no service, so there is no call to spoil.
create: {registry: "127.0.0.1:5000", username: first, password: $canary, config_path: $docker_config}
update: {username: second}
state:
  - [FILE, $docker_config, auths]
variants:
  username: [first, second]
  password: [$canary-new]
