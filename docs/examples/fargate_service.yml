# A cluster, a task definition and a Fargate service.
#
#   ansible-playbook fargate_service.yml -e '{"subnets": ["subnet-…"], "security_groups": ["sg-…"]}'
- name: Deploy a web server on Fargate
  hosts: localhost
  gather_facts: false
  vars:
    image: nginx:1.27
  tasks:
    - name: Cluster
      longshore.containers.ecs_cluster:
        name: demo
        state: present

    - name: Task definition
      longshore.containers.ecs_taskdefinition:
        family: web
        state: present
        launch_type: FARGATE
        network_mode: awsvpc
        cpu: 256
        memory: 512
        containers:
          - name: web
            image: "{{ image }}"
            portMappings:
              - containerPort: 80
      register: web

    - name: Service
      longshore.containers.ecs_service:
        name: web
        cluster: demo
        state: present
        task_definition: "{{ web.taskdefinition.taskDefinitionArn }}"
        desired_count: 2
        launch_type: FARGATE
        network_configuration:
          subnets: "{{ subnets }}"
          security_groups: "{{ security_groups }}"
        wait: true
