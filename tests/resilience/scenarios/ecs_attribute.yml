setup:
  - ecs_cluster: {name: prod, state: present}
  - {call: [ec2, RunInstances, {ImageId: ami-12345678, MinCount: 1, MaxCount: 1}], keep: {id: "Instances[0].InstanceId"}}
  - call: [ecs, RegisterContainerInstance, {cluster: prod, instanceIdentityDocument: '{"instanceId": "${id}"}'}]
    keep: {arn: containerInstance.containerInstanceArn}
create: {cluster: prod, ec2_instance_id: "${id}", attributes: [{stack: blue}]}
update: {attributes: [{stack: green}]}
delete: {cluster: prod, ec2_instance_id: "${id}", attributes: [stack], state: absent}
state:
  - [ecs, DescribeContainerInstances, {cluster: prod, containerInstances: ["${arn}"]}, "containerInstances[0].attributes[?name == 'stack']"]
variants:
  attributes: [[stack], [gpu, {stack: 1}], [{name: stack, value: blue}]]
  state: [absent]
configure:
  - ecs_attribute: {cluster: prod, ec2_instance_id: "${id}", attributes: [gpu, {stack: blue}, {rack: "4"}]}
named:
  - {cluster: prod, ec2_instance_id: "${id}", attributes: [{stack: blue}]}
