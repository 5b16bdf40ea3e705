- name: A playbook as it was written for Ansible 2.1
  hosts: localhost
  gather_facts: false
  collections: [longshore.containers]
  environment: {AWS_URL: "", AWS_REGION: ""}
  vars:
    url: "{{ lookup('env', 'AWS_URL') }}"
  tasks:
    - ecs_cluster: name=default state=present ec2_url={{ url }} ec2_region=us-east-1
      register: cluster
    - ecs_taskdefinition:
        family: console
        state: present
        containers:
          - {name: simple-app, cpu: 10, essential: true, image: "httpd:2.4", memory: 300, portMappings: [{containerPort: 80, hostPort: 80}]}
        volumes: [{name: my-vol}]
        ec2_url: "{{ url }}"
        aws_region: us-east-1
        ec2_access_key: old-key
        ec2_secret_key: old-secret
        security_token: old-token
      register: definition
    - ecs_service: name={{ item }} state=present task_definition=console:1 desired_count=0 role=ecsServiceRole ec2_url={{ url }} ec2_region=us-east-1
      with_items: [my-web, web, web]
      register: services
    - ecs_service: name=web state=absent ec2_url={{ url }} ec2_region=us-east-1
    - ecs_service: name=web state=deleting delay=1 repeat=2 ec2_url={{ url }} ec2_region=us-east-1
      register: deleting
    - assert:
        that:
          - cluster.cluster.clusterName == 'default'
          - definition.taskdefinition.revision == 1
          - services.results | map(attribute='changed') | list == [true, true, false]
          - deleting is changed
          - lookup('aws', 'ecs', 'DescribeServices', services=['my-web', 'web']).services | map(attribute='status') | list == ['ACTIVE', 'INACTIVE']

- name: A playbook as it was written for Ansible 2.6
  hosts: localhost
  gather_facts: false
  collections: [longshore.containers]
  vars:
    port: "8080"
    aws_connection_info: &aws_connection_info
      aws_access_key: old-key
      aws_secret_key: old-secret
      security_token: old-token
      region: us-east-1
  tasks:
    - ecs_taskdefinition:
        <<: *aws_connection_info
        family: api
        state: present
        launch_type: FARGATE
        network_mode: awsvpc
        cpu: 512
        memory: 1GB
        containers: [{name: api, image: api, portMappings: [{containerPort: "{{ port }}", hostPort: "{{ port }}"}]}]
      register: definition
    - ecs_service:
        <<: *aws_connection_info
        name: api
        cluster: default
        state: present
        task_definition: "{{ definition.taskdefinition.taskDefinitionArn }}"
        desired_count: 1
        launch_type: FARGATE
        deployment_configuration: {minimum_healthy_percent: 50, maximum_percent: 150}
        network_configuration: {subnets: "{{ lookup('aws', 'network').subnets }}", security_groups: [web], assign_public_ip: yes}
      loop: [1, 2]
      register: services
    - assert:
        that:
          - services.results | map(attribute='changed') | list == [true, false]
          - service.deploymentConfiguration.maximumPercent == 150
          - service.networkConfiguration.awsvpcConfiguration.securityGroups == lookup('aws', 'network').security_groups[:1]
      vars:
        service: "{{ lookup('aws', 'ecs', 'DescribeServices', services=['api']).services[0] }}"
