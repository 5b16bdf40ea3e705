create: {job_definition_name: report, image: "report:1", vcpus: 1, memory: 128}
update: {image: "report:2"}
delete: {job_definition_name: report, state: absent}
state:
  - [batch, DescribeJobDefinitions, {status: ACTIVE}, "jobDefinitions[].[revision, containerProperties.image]"]
variants:
  memory: ["256"]
  environment: [[], [{name: B, value: $canary}, {name: A, value: ""}]]
  parameters: [{}, {input_file: x}]
  attempts: [1, 3]
  tags: [{}, {a: b}]
