setup:
  - ecs_cluster: {name: default, state: present}
  - ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: "web:1", memory: 128}]}
  - ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: "web:2", memory: 128}]}
create:
  name: web
  state: present
  task_definition: web:1
  network_configuration: {subnets: $subnets, security_groups: [web]}
  tags: {old: x}
  wait: true
update: {task_definition: web, desired_count: 3, tags: {team: shop}}
delete: {name: web, state: absent, force_deletion: true, wait: true}
state:
  - [ecs, DescribeServices, {services: [web], include: [TAGS]}, "services[].[status, taskDefinition, desiredCount, tags]"]
readers:
  ecs_service_info: {details: true}
  ecs_cluster_info: {}
variants:
  task_definition: [web, "web:2"]
  desired_count: [0, "2", 5]
  tags: [null, {}, {a: b}]
  network_configuration: [{subnets: $subnets, security_groups: $security_groups, assign_public_ip: true}]
  deployment_configuration: [{}, {minimum_healthy_percent: 0}, {deployment_circuit_breaker: {enable: true}}, {alarms: {enable: false}}]
  load_balancers: [[], [{targetGroupArn: b, containerPort: 80}, {targetGroupArn: a, containerPort: "81"}]]
  capacity_provider_strategy: [[], [{capacity_provider: FARGATE, weight: 1}]]
  placement_strategy: [[], [{type: binpack, field: MEMORY}]]
  purge_placement_strategy: [true]
  service_connect_configuration: [{enabled: false}, {namespace: shop}]
  enable_execute_command: [true, false]
configure:
  - call:
      - ecs
      - CreateService
      - serviceName: web
        taskDefinition: web:1
        desiredCount: 3
        capacityProviderStrategy: [{capacityProvider: FARGATE_SPOT, weight: 3, base: 1}]
        platformVersion: 1.4.0
        networkConfiguration: {awsvpcConfiguration: {subnets: $subnets, securityGroups: $security_groups, assignPublicIp: ENABLED}}
        loadBalancers: [{targetGroupArn: web, containerName: web, containerPort: 80}]
        serviceRegistries: [{registryArn: web, containerName: web, containerPort: 80}]
        healthCheckGracePeriodSeconds: 45
        deploymentConfiguration:
          maximumPercent: 150
          minimumHealthyPercent: 50
          deploymentCircuitBreaker: {enable: true, rollback: true}
          alarms: {enable: true, rollback: true, alarmNames: [errors]}
          strategy: BLUE_GREEN
          bakeTimeInMinutes: 5
        placementConstraints: [{type: distinctInstance}]
        placementStrategy: [{type: binpack, field: memory}]
        availabilityZoneRebalancing: DISABLED
        enableECSManagedTags: true
        enableExecuteCommand: true
        propagateTags: SERVICE
        serviceConnectConfiguration: {enabled: true, namespace: shop}
        volumeConfigurations: [{name: data, managedEBSVolume: {roleArn: volumes, sizeInGiB: 10}}]
        vpcLatticeConfigurations: [{roleArn: lattice, targetGroupArn: lattice, portName: http}]
        tags: [{key: team, value: shop}]
  - call: [ecs, CreateService, {serviceName: agent, taskDefinition: "web:1", schedulingStrategy: DAEMON, launchType: EC2}]
named:
  - {name: web, state: present}
  - {name: agent, state: present}
