# Makes cluster prod with one container instance, and sets ec2_id and instance_arn.
- name: Make a cluster and an EC2 instance
  ansible.builtin.set_fact:
    cluster_arn: "{{ lookup('aws', 'ecs', 'CreateCluster', clusterName='prod').cluster.clusterArn }}"
    ec2_id: "{{ lookup('aws', 'ec2', 'RunInstances', ImageId='ami-12345678', MinCount=1, MaxCount=1).Instances[0].InstanceId }}"

- name: Let the instance join
  ansible.builtin.set_fact:
    instance_arn: >-
      {{ lookup('aws', 'ecs', 'RegisterContainerInstance', cluster='prod', instanceIdentityDocument={'instanceId': ec2_id} | to_json)
         .containerInstance.containerInstanceArn }}
