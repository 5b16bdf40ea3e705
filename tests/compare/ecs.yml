vars:
  network: "{{ lookup('aws', 'network') }}"
state:
  - [ecs, DescribeClusters, {clusters: [prod]}, "clusters[].[status, capacityProviders]"]
  - [ecs, DescribeTaskDefinition, {taskDefinition: web}, "taskDefinition.[cpu, networkMode, runtimePlatform, containerDefinitions]"]
  - [ecs, DescribeServices, {cluster: prod, services: [web, old], include: [TAGS]}, "services[].[status, desiredCount, taskDefinition, launchType, tags]"]
  - [ecr, DescribeRepositories, {}, "repositories[].[repositoryName, imageTagMutability, imageScanningConfiguration]"]
  - [application-autoscaling, DescribeScalableTargets, {ServiceNamespace: ecs}, "ScalableTargets[].[ResourceId, MinCapacity, MaxCapacity]"]
  - [application-autoscaling, DescribeScalingPolicies, {ServiceNamespace: ecs}, "ScalingPolicies[].TargetTrackingScalingPolicyConfiguration"]
tasks:
  - {name: cluster, ecs_cluster: &cluster {name: prod, state: present, capacity_providers: [FARGATE]}}
  - {name: cluster again, final: true, ecs_cluster: *cluster}
  - name: task definition
    ecs_taskdefinition: &definition
      family: web
      state: present
      launch_type: FARGATE
      network_mode: awsvpc
      cpu: 256
      memory: 512
      containers: [&container {name: web, image: "web:1", memory: 128, portMappings: [{containerPort: 80}]}]
  - {name: task definition again, ecs_taskdefinition: *definition}
  - {name: new image, final: true, ecs_taskdefinition: {<<: *definition, containers: [{<<: *container, image: "web:2"}]}}
  - {name: task definition facts, ecs_taskdefinition_info: {task_definition: web}}
  - {name: Fargate without awsvpc fails, ecs_taskdefinition: {<<: *definition, network_mode: bridge}}
  - name: service
    ecs_service: &service
      {name: web, cluster: prod, state: present, task_definition: "web:1", desired_count: 1, launch_type: FARGATE, network_configuration: "{{ network }}"}
  - name: service again
    ecs_service: *service
  - {name: deploy, ecs_service: {<<: *service, task_definition: "web:2", desired_count: 2}}
  - name: bare family
    ecs_service: {<<: *service, task_definition: web, desired_count: 2}
    known: {changed: The original does not resolve a family to its latest revision.}
  - {name: service facts, ecs_service_info: {cluster: prod, service: [web, gone], details: true}}
  - {name: service list, ecs_service_info: {cluster: prod}}
  - {name: tag, ecs_tag: &tag {cluster_name: prod, resource_type: service, resource: web, tags: {team: shop}}}
  - {name: tag again, final: true, ecs_tag: *tag}
  - name: tagged service
    final: true
    ecs_service: {<<: *service, task_definition: "web:2", desired_count: 2, tags: {team: shop}}
    known: {type of service.tags: The original returns a list when nothing changed and a dict otherwise.}
  - name: other strategy fails
    ecs_service: {<<: *service, force_new_deployment: true, scheduling_strategy: DAEMON}
    says: It is not possible to update the scheduling strategy of an existing service
  - {name: waiting for no service fails, ecs_service: {name: none, cluster: prod, state: deleting}, says: "Service 'none not found."}
  - {name: waiting for no cluster fails, ecs_cluster: {name: none, state: has_instances}, says: "Cluster 'none not found."}
  - {name: tagging no service fails, ecs_tag: {<<: *tag, resource: none}, says: Failed to find service none}
  - name: running no definition fails
    ecs_task: {operation: run, cluster: prod, task_definition: none, count: 1, started_by: me}
    says: Couldn't run task
  - name: host name fails
    ecs_taskdefinition: {<<: *definition, containers: [{<<: *container, hostname: web}]}
    says: hostname parameter is not supported when the awsvpc network mode is used.
  - name: swappiness fails
    ecs_taskdefinition: {<<: *definition, containers: [{<<: *container, linuxParameters: {swappiness: 101}}]}
    says: Accepted values for swappiness are whole numbers between 0 and 100.
  - {name: another service, ecs_service: {<<: *service, name: old, desired_count: 0}}
  - {name: delete it, ecs_service: &deleted {name: old, cluster: prod, state: absent}}
  - {name: delete it again, ecs_service: *deleted}
  - name: run a task
    ecs_task: {operation: run, cluster: prod, task_definition: web, count: 1, started_by: me, launch_type: FARGATE, network_configuration: "{{ network }}"}
  - name: instance
    set_fact:
      ec2: "{{ lookup('aws', 'ec2', 'RunInstances', ImageId='ami-12345678', MinCount=1, MaxCount=1).Instances[0].InstanceId }}"
  - name: joins
    set_fact:
      joined: "{{ lookup('aws', 'ecs', 'RegisterContainerInstance', cluster='prod', instanceIdentityDocument={'instanceId': ec2} | to_json) is mapping }}"
  - {name: attribute, ecs_attribute: &attribute {cluster: prod, ec2_instance_id: "{{ ec2 }}", attributes: [{stack: blue}]}}
  - name: attribute again
    final: true
    ecs_attribute: *attribute
    known: {changed: "The original lists attributes by name alone, which moto, unlike AWS, does not answer."}
  - name: has instances
    ecs_cluster: {name: prod, state: has_instances}
    known: {changed: Waiting changes nothing.}
  - name: repository
    ecs_ecr: &repository
      name: web
      policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "111111111111"}, Action: ["ecr:BatchGetImage"]}]}
  - {name: repository again, ecs_ecr: *repository}
  - {name: repository settings, final: true, ecs_ecr: {<<: *repository, image_tag_mutability: immutable, scan_on_push: true}}
  - name: scaling
    application_autoscaling_policy: &scaling
      policy_name: cpu
      state: present
      service_namespace: ecs
      resource_id: service/prod/web
      scalable_dimension: ecs:service:DesiredCount
      policy_type: TargetTrackingScaling
      target_tracking_scaling_policy_configuration:
        TargetValue: 60
        PredefinedMetricSpecification: {PredefinedMetricType: ECSServiceAverageCPUUtilization}
      minimum_tasks: 1
      maximum_tasks: 4
  - name: scaling again
    final: true
    application_autoscaling_policy: *scaling
    known: {changed: The original counts the settings that the task omits as different.}
