# Deploys a web service on Fargate: repository, task definition, database migration, service, autoscaling.
# A second run changes nothing, and --check works on an empty account. ecs_teardown.yml removes it all.
#
#   ansible-playbook ecs_pipeline.yml -e version=1.4.2 -e execution_role=arn:aws:iam::123456789012:role/ecsTaskExecutionRole \
#     -e '{"subnets": ["subnet-0a1b2c3d"], "security_groups": ["web"]}'
#
# The region and the credentials come from the environment. The log group /ecs/shop must exist.
- name: Deploy the shop
  hosts: localhost
  gather_facts: false
  vars:
    app: shop
    cluster: prod
    migrate: [./manage, migrate]
    network: {subnets: "{{ subnets }}", security_groups: "{{ security_groups }}"}
  tasks:
    - name: Repository
      longshore.containers.ecs_ecr:
        name: "{{ app }}"
        image_tag_mutability: immutable
        scan_on_push: true
        lifecycle_policy:
          rules:
            - rulePriority: 1
              selection: {tagStatus: any, countType: imageCountMoreThan, countNumber: 100}
              action: {type: expire}
      register: registry

    # Build and push the image here, unless your CI has done so.

    - name: Cluster
      longshore.containers.ecs_cluster:
        name: "{{ cluster }}"
        state: present

    - name: Cluster tags
      longshore.containers.ecs_tag:
        cluster_name: "{{ cluster }}"
        tags: {team: "{{ app }}"}

    - name: Task definition
      longshore.containers.ecs_taskdefinition:
        family: "{{ app }}"
        state: present
        launch_type: FARGATE
        network_mode: awsvpc
        cpu: "256"
        memory: "512"
        execution_role_arn: "{{ execution_role }}"
        containers:
          - name: web
            image: "{{ registry.repository.repositoryUri }}:{{ version }}"
            memoryReservation: 256
            portMappings: [{containerPort: 8080}]
            logConfiguration:
              logDriver: awslogs
              options:
                awslogs-group: /ecs/{{ app }}
                awslogs-region: "{{ registry.repository.repositoryArn.split(':')[3] }}"
                awslogs-stream-prefix: ecs
      register: definition

    - name: What is deployed
      longshore.containers.ecs_service_info:
        cluster: "{{ cluster }}"
        service: "{{ app }}"
        details: true
        events: false
      register: deployed

    # Asking the service, and not whether the definition changed, makes the next run repeat a migration that failed.
    # The first one runs before there is a service to be like, so the task names the network too.
    - name: Migration
      longshore.containers.ecs_task:
        operation: run
        cluster: "{{ cluster }}"
        like_service: "{{ app if running else omit }}"
        task_definition: "{{ definition.taskdefinition.taskDefinitionArn }}"
        launch_type: FARGATE
        network_configuration: "{{ network }}"
        command: "{{ migrate }}"
        wait_complete: true
      vars:
        running: "{{ deployed.services | selectattr('status', 'eq', 'ACTIVE') | map(attribute='taskDefinition') | list }}"
      when: definition.taskdefinition.taskDefinitionArn not in running

    # Without desired_count, the number of tasks stays with the autoscaler.
    - name: Service
      longshore.containers.ecs_service:
        name: "{{ app }}"
        cluster: "{{ cluster }}"
        state: present
        task_definition: "{{ definition.taskdefinition.taskDefinitionArn }}"
        launch_type: FARGATE
        network_configuration: "{{ network }}"
        wait: true
        on_failure: rollback

    - name: Autoscaling
      longshore.containers.application_autoscaling_policy:
        state: present
        policy_name: cpu
        service_namespace: ecs
        resource_id: service/{{ cluster }}/{{ app }}
        scalable_dimension: ecs:service:DesiredCount
        minimum_tasks: 2
        maximum_tasks: 10
        override_task_capacity: true
        policy_type: TargetTrackingScaling
        target_tracking_scaling_policy_configuration:
          TargetValue: 60
          PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}
