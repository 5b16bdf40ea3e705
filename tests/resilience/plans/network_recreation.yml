module: docker_network
setup:
  - call: [POST, "/containers/create?name=one", &sleeper {Image: "127.0.0.1:5000/app:1", Cmd: [sleep, "600"]}]
  - call: [POST, "/containers/create?name=two", *sleeper]
  - call: [POST, /containers/one/start]
  - call: [POST, /containers/two/start]
  - docker_network: {name: back, connected: [one, two], labels: {team: a}}
create: {name: back, appends: true, labels: {team: a}}
update: {labels: {team: b}}
bad: {driver_options: {com.docker.network.driver.mtu: many}}
whole: true
state:
  - [GET, /networks, "[?starts_with(Name, 'back')].[Name, Labels.team]"]
  - [GET, /containers/one/json, "sort(keys(NetworkSettings.Networks))"]
  - [GET, /containers/two/json, "sort(keys(NetworkSettings.Networks))"]
