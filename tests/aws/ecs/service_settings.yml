- name: Every setting of ecs_service changes in place, and is no change the second time
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_service
    writes: "{{ lookup('aws', 'writes') }}"
    network: "{{ lookup('aws', 'network') }}"
    service: "{{ lookup('aws', 'ecs', 'DescribeServices', services=['web'], include=['TAGS']).services[0] }}"
    balancer: {targetGroupArn: "arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/1", containerName: web}
    changes:
      - {set: {health_check_grace_period_seconds: 30}, at: healthCheckGracePeriodSeconds, is: 30}
      - {set: {enable_execute_command: true}, at: enableExecuteCommand, is: true}
      - {set: {enable_ecs_managed_tags: true}, at: enableECSManagedTags, is: true}
      - {set: {propagate_tags: SERVICE}, at: propagateTags, is: SERVICE}
      - {set: {platform_version: 1.4.0}, at: platformVersion, is: 1.4.0}
      - {set: {tags: {team: shop}}, at: tags, is: [{key: team, value: shop}]}
      - set: {network_configuration: {assign_public_ip: true}}
        at: "networkConfiguration.awsvpcConfiguration.[assignPublicIp, length(subnets)]"
        is: [ENABLED, 3]
      - {set: {load_balancers: ["{{ balancer | combine({'containerPort': '80'}) }}"]}, at: "loadBalancers[].containerPort", is: [80]}
      - {set: {load_balancers: [], purge_load_balancers: true}, at: loadBalancers, is: []}
      - {set: {service_registries: [{registry_arn: srv-1}]}, at: serviceRegistries, is: [{registryArn: srv-1}]}
      - set: {deployment_configuration: {deployment_circuit_breaker: {enable: true, rollback: true}}}
        at: deploymentConfiguration.deploymentCircuitBreaker
        is: {enable: true, rollback: true}
      - set: {deployment_configuration: {deployment_circuit_breaker: {rollback: false}}}
        at: deploymentConfiguration.deploymentCircuitBreaker
        is: {enable: true, rollback: false}
      - set: {deployment_configuration: {alarms: {alarm_names: [errors], enable: true}, strategy: BLUE_GREEN}}
        at: "deploymentConfiguration.[alarms, strategy]"
        is: [{alarmNames: [errors], enable: true, rollback: false}, BLUE_GREEN]
      - set: {deployment_configuration: {maximum_percent: 100, minimum_healthy_percent: 0}}
        at: "[deploymentConfiguration.minimumHealthyPercent, availabilityZoneRebalancing]"
        is: [0, DISABLED]
      - set: {deployment_configuration: {maximum_percent: 200}, availability_zone_rebalancing: ENABLED}
        at: availabilityZoneRebalancing
        is: ENABLED
      - {set: {placement_constraints: [{type: distinctInstance}]}, at: placementConstraints, is: [{type: distinctInstance}]}
      - set: {placement_strategy: [{type: binpack, field: memory}, {type: random}]}
        at: "[placementStrategy, length(placementConstraints)]"
        is: [[{type: binpack, field: MEMORY}, {type: random}], 1]
      - {set: {purge_placement_constraints: true}, at: "[placementConstraints, length(placementStrategy)]", is: [[], 2]}
      - {set: {purge_placement_strategy: true}, at: placementStrategy, is: []}
      - set: {service_connect_configuration: {namespace: shop, services: [{port_name: http, client_aliases: [{port: "80"}]}]}}
        at: "deployments[0].serviceConnectConfiguration.[enabled, services[0].clientAliases[0].port]"
        is: [true, 80]
      - set: {service_connect_configuration: {log_configuration: {log_driver: awslogs}}}
        at: "deployments[0].serviceConnectConfiguration.[services[0].portName, logConfiguration.logDriver]"
        is: [http, awslogs]
      - set: {service_connect_configuration: {services: []}}
        at: "deployments[0].serviceConnectConfiguration.[services[0], logConfiguration.logDriver]"
        is: [null, awslogs]
      - set: {service_connect_configuration: {log_configuration: {}}}
        at: "deployments[0].serviceConnectConfiguration.[enabled, logConfiguration]"
        is: [true, null]
      - {set: {service_connect_configuration: {enabled: false}}, at: "deployments[0].serviceConnectConfiguration", is: {enabled: false}}
      - set: {volume_configurations: [{name: data, managed_ebs_volume: {role_arn: ebs, size_in_gib: 10}}]}
        at: "deployments[0].volumeConfigurations[].managedEBSVolume.sizeInGiB"
        is: [10]
      - set: {vpc_lattice_configurations: [{role_arn: lattice, target_group_arn: tg-1, port_name: http}]}
        at: "deployments[0].vpcLatticeConfigurations[].portName"
        is: [http]
      - set: {capacity_provider_strategy: [{capacity_provider: FARGATE_SPOT, weight: 1}]}
        at: "[capacityProviderStrategy[0].capacityProvider, launchType]"
        is: [FARGATE_SPOT, null]
      - {set: {launch_type: EC2}, at: "[capacityProviderStrategy, launchType]", is: [[], EC2]}
      - {set: {deployment_controller: {type: CODE_DEPLOY}}, at: deploymentController.type, is: CODE_DEPLOY}
  tasks:
    - longshore.containers.ecs_cluster: {name: default, state: present}
    - longshore.containers.ecs_taskdefinition: {family: web, state: present, containers: [{name: web, image: nginx, memory: 128}]}
    - longshore.containers.ecs_service: {name: web, state: present, task_definition: web, network_configuration: "{{ network }}"}

    - ansible.builtin.include_tasks: ../../bed/step.yml
      loop: "{{ changes | product([true, false]) | list }}"
      vars:
        step_args: "{{ {'name': 'web', 'state': 'present'} | combine(item.0.set) }}"
        step_changes: "{{ item.1 }}"
        step_then: "{{ service | community.general.json_query(item.0.at) == item.0.is }}"
