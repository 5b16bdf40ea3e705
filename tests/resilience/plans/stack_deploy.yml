module: docker_stack
create:
  name: shop
  prune: true
  on_failure: rollback
  compose:
    - services:
        web: &web
          image: 127.0.0.1:5000/app:1
          command: [sh, -c, "cat /etc/release && sleep 600"]
          stop_grace_period: 0s
          deploy: {update_config: {monitor: 1s}, restart_policy: {delay: 100ms}}
        old: &idle {image: "127.0.0.1:5000/app:1", deploy: {replicas: 0}}
update:
  compose:
    - services: {web: {<<: *web, image: "127.0.0.1:5000/app:2"}, new: *idle}
bad:
  compose:
    - services: {web: {<<: *web, command: ["false"]}}
state:
  - [GET, /services, "sort_by(@, &Spec.Name)[].Spec.[Name, TaskTemplate.ContainerSpec.Args]"]
  - [OUTPUT, shop_web, "@"]
