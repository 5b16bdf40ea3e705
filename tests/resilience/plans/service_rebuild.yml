module: docker_swarm_service
create:
  name: web
  image: 127.0.0.1:5000/app:1
  args: [sh, -c, "echo first && sleep 600"]
  stop_grace_period: 0s
  update_config: {monitor: 1s}
  restart_config: {condition: any, delay: 100ms}
  on_failure: rollback
update: {mode: global, args: [sh, -c, "echo second && sleep 600"]}
bad: {mode: global, args: ["false"]}
state:
  - [GET, /services, "[].Spec.[Name, keys(Mode), TaskTemplate.ContainerSpec.Args]"]
  - [OUTPUT, web, "@"]
