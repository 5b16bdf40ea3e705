- name: Two tasks on Fargate behind a load balancer
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    task_definition: web
    desired_count: 2
    launch_type: FARGATE
    network_configuration:
      subnets: [subnet-0a1b2c3d, subnet-4e5f6a7b]
      security_groups: [web]
    load_balancers:
      - targetGroupArn: "{{ target_group_arn }}"
        containerName: web
        containerPort: 80
    deployment_configuration:
      deployment_circuit_breaker: {enable: true, rollback: true}

- name: A service from a file, with this build's revision
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    definition: "{{ lookup('ansible.builtin.template', 'ecs-service-def.json') }}"
    task_definition: web:42

- name: Deploy a revision, and go back if it does not come up
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    task_definition: web:42
    wait: true
    on_failure: rollback

- name: Delete the service and wait until it has drained
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: absent
    force_deletion: true
    wait: true

- name: Release one image, and keep everything else that the service runs with
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    must_exist: true
    images: {web: "registry.example.com/app:{{ release }}"}
    on_failure: rollback

- name: Get away from revision 42, if the service runs it
  longshore.containers.ecs_service:
    name: web
    cluster: prod
    state: present
    rollback_from: web:42
    wait: true

- name: Release three services side by side
  longshore.containers.ecs_service:
    cluster: prod
    state: present
    images: {app: "registry.example.com/app:{{ release }}"}
    on_failure: rollback
    for_each:
      - {name: web}
      - {name: worker}
      - {name: admin, desired_count: 1}
