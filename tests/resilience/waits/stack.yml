module: docker_stack
create:
  name: ${id}
  wait: true
  on_failure: rollback
  compose:
    - services:
        web:
          image: 127.0.0.1:5000/app:1
          command: [sh, -c, "cat /etc/release && sleep 600"]
          stop_grace_period: 0s
          deploy: {update_config: {monitor: 3s}}
write: /services/create$
look: /tasks$
state:
  - [OUTPUT, "${id}_web", "@"]
  - [GET, '/tasks?filters={"service":["${id}_web"]}', "length(@)"]
ends: [["1\n"], 1]
