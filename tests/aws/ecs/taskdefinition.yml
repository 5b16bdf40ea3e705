- name: ecs_taskdefinition
  hosts: localhost
  gather_facts: false
  vars:
    module: ecs_taskdefinition
    writes: "{{ lookup('aws', 'writes') }}"
    described: "{{ lookup('aws', 'ecs', 'DescribeTaskDefinition', taskDefinition='web', include=['TAGS']) }}"
    latest: "{{ described.taskDefinition | default({'revision': 0}) }}"
    web:
      name: web
      image: nginx:1
      portMappings: [{containerPort: 80}, {containerPort: 443}]
      environment: [{name: A, value: "1"}, {name: B, value: "2"}]
      healthCheck: {command: [CMD, "true"]}
    sidecar: {name: sidecar, image: envoy, essential: false}
    create:
      family: web
      state: present
      launch_type: FARGATE
      network_mode: awsvpc
      cpu: 512
      memory: 1024
      execution_role_arn: arn:aws:iam::123456789012:role/pull
      containers: ["{{ web }}", "{{ sidecar }}"]
  tasks:
    - ansible.builtin.import_tasks: ../../bed/life_cycle.yml
      vars:
        update: {containers: ["{{ web | combine({'image': 'nginx:2'}) }}", "{{ sidecar }}"]}
        delete: {family: web, revision: 2, state: absent}
        second: "{{ lookup('aws', 'ecs', 'DescribeTaskDefinition', taskDefinition='web:2') }}"
        is_absent: "{{ latest.revision == 0 or second.taskDefinition.status == 'INACTIVE' }}"
        is_created: "{{ latest.revision == 1 and latest.containerDefinitions[0].image == 'nginx:1' }}"
        is_updated: "{{ latest.revision == 2 and latest.containerDefinitions[0].image == 'nginx:2' }}"
        update_diff:
          before: {containerDefinitions: [{name: web, image: "nginx:1"}]}
          after: {containerDefinitions: [{name: web, image: "nginx:2"}]}

    - name: Other spellings of revision 1, the latest active one, are no change
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {}
        - {revision: 1}
        - {cpu: 0.5 vCPU, memory: 1GB}
        - {execution_role_arn: pull}
        - containers: ["{{ sidecar }}", "{{ web | combine({'environment': web.environment | reverse | list}) }}"]
        - containers:
            - name: web
              image: nginx:1
              cpu: "0"
              essential: "yes"
              port_mappings: [{container_port: "443", host_port: "443"}, {containerPort: "80", protocol: tcp}]
              environment: [{name: A, value: 1}, {name: B, value: 2}]
              healthCheck: {command: [CMD, "true"], interval: "30"}
              mountPoints: []
            - "{{ sidecar }}"
      vars:
        step_args: "{{ create | combine(item) }}"
        step_changes: false
        step_then: "{{ step.taskdefinition.revision == 1 }}"

    - name: Tags change in place
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop:
        - {args: {tags: {team: shop, cost: 7}}, changes: true, tags: {team: shop, cost: "7"}}
        - {args: {tags: {team: shop}, purge_tags: false}, changes: false, tags: {team: shop, cost: "7"}}
        - {args: {}, changes: false, tags: {team: shop, cost: "7"}}
        - {args: {tags: {team: web}}, changes: true, tags: {team: web}}
      vars:
        step_args: "{{ create | combine(item.args) }}"
        step_changes: "{{ item.changes }}"
        step_then: "{{ latest.revision == 1 and described.tags | items2dict == item.tags and step.tags == item.tags }}"

    - name: force_create registers the same content again
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: "{{ create | combine({'force_create': true}) }}"
        step_changes: true
        step_then: "{{ latest.revision == 3 }}"

    - name: Deregister by ARN
      ansible.builtin.import_tasks: ../../bed/step.yml
      vars:
        step_args: {arn: "arn:aws:ecs:us-east-1:123456789012:task-definition/web:3", state: absent}
        step_changes: true
        step_then: "{{ latest.revision == 1 and step.taskdefinition.status == 'INACTIVE' }}"

    - name: Every other field is registered, and is no change the second time
      ansible.builtin.include_tasks: ../../bed/step.yml
      loop: [true, false]
      vars:
        step_args:
          family: web
          state: present
          containers: [{name: web, image: nginx, memory: 128, mountPoints: [{sourceVolume: data, containerPath: /data}]}]
          network_mode: host
          requires_compatibilities: [EC2, EXTERNAL]
          task_role_arn: arn:aws:iam::123456789012:role/app
          volumes: [{name: data, efsVolumeConfiguration: {fileSystemId: fs-1}}]
          placement_constraints: [{type: memberOf, expression: "attribute:zone == a"}]
          runtime_platform: {cpuArchitecture: ARM64}
          ephemeral_storage: {size_in_gib: "50"}
          pid_mode: task
          ipc_mode: none
          proxy_configuration: {containerName: web, properties: [{name: AppPorts, value: 80}]}
          inference_accelerators: [{deviceName: one, deviceType: eia2.medium}]
          enable_fault_injection: true
          tags: {team: shop}
        step_changes: "{{ item }}"
        step_then: >-
          {{ [latest.revision, latest.networkMode, latest.requiresCompatibilities, latest.taskRoleArn[-3:], latest.volumes[0].name,
              latest.placementConstraints[0].type, latest.runtimePlatform.cpuArchitecture, latest.ephemeralStorage.sizeInGiB,
              latest.pidMode, latest.ipcMode, latest.proxyConfiguration.properties[0].value,
              latest.inferenceAccelerators[0].deviceName, latest.enableFaultInjection, described.tags[0].value]
             == [4, 'host', ['EC2', 'EXTERNAL'], 'app', 'data', 'memberOf', 'ARM64', 50, 'task', 'none', '80', 'one', true, 'shop'] }}
