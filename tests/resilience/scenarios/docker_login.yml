# Logging out calls no service, so there is no call to spoil.
create: {registry: "127.0.0.1:5000", username: first, password: $canary, config_path: $docker_config}
update: {username: second}
state:
  - [FILE, $docker_config, "@"]
variants:
  username: [first, second]
  password: [$canary-new]
configure:
  - call: [FILE, $docker_config, {auths: {"127.0.0.1:5001": {auth: bWU6b3RoZXI=}}, detachKeys: ctrl-x, HttpHeaders: {Team: shop}}]
  - docker_login: &login {registry: "127.0.0.1:5000", username: first, password: $canary, config_path: $docker_config}
named:
  - *login
