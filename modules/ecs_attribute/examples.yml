- name: Mark an instance for placement constraints
  longshore.containers.ecs_attribute:
    cluster: prod
    ec2_instance_id: i-0123456789abcdef0
    attributes:
      - stack: blue
      - gpu

- name: Take one mark off again
  longshore.containers.ecs_attribute:
    cluster: prod
    ec2_instance_id: i-0123456789abcdef0
    state: absent
    attributes: [gpu]
