module: docker_config
setup:
  - docker_config: {name: key, data: first-word}
  - docker_swarm_service:
      name: web
      image: 127.0.0.1:5000/app:1
      args: [sh, -c, "grep word /key && sleep 600"]
      configs: [{config_name: key}]
      stop_grace_period: 0s
      update_config: {monitor: 1s, failure_action: pause}
      restart_config: {condition: any, delay: 100ms}
      wait: true
create: {name: key, data: first-word}
update: {data: second-word}
bad: {data: rubbish}
state:
  - [GET, /configs, "[?Spec.Name != 'longshore.service.web'].Spec.[Name, Labels]"]  # The record of releases has times in it.
  - [GET, /services, "[].Spec.TaskTemplate.ContainerSpec.Configs[].ConfigName"]
  - [OUTPUT, web, "@"]
