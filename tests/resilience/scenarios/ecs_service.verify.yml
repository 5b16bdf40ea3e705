setup:
  - call: [ecs, CreateCluster, {clusterName: default}]
  - call: [ecr, CreateRepository, {repositoryName: web}]
  - call: [ecr, PutImage, {repositoryName: web, imageTag: "1", imageManifest: &index '{"schemaVersion": 2,
      "mediaType": "application/vnd.oci.image.index.v1+json", "manifests": []}'}]
  - call: [ecr, PutImage, {repositoryName: web, imageTag: "2", imageManifest: *index}]
  - call: [iam, CreateRole, {RoleName: run, AssumeRolePolicyDocument: '{"Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ecs-tasks.amazonaws.com"}}]}'}]
  - call: [ssm, PutParameter, {Name: /web/key, Type: SecureString, Value: $canary}]
  - call: [secretsmanager, CreateSecret, {Name: db, SecretString: $canary}]
    keep: {secret: ARN}
  - call: [s3, CreateBucket, {Bucket: settings}]
  - call: [s3, PutObject, {Bucket: settings, Key: web.env, Body: $canary}]
  - call: [logs, CreateLogGroup, {logGroupName: web}]
  - call:
      - ecs
      - RegisterTaskDefinition
      - family: web
        executionRoleArn: arn:aws:iam::123456789012:role/run
        containerDefinitions:
          - name: web
            image: 123456789012.dkr.ecr.us-east-1.amazonaws.com/web:1
            memory: 64
            secrets: [{name: KEY, valueFrom: /web/key}, {name: DB, valueFrom: "${secret}"}]
            environmentFiles: [{type: s3, value: "arn:aws:s3:::settings/web.env"}]
            logConfiguration: {logDriver: awslogs, options: {awslogs-group: web, awslogs-region: us-east-1}}
create: {name: web, state: present, task_definition: "web:1", verify: true}
update: {images: {web: "123456789012.dkr.ecr.us-east-1.amazonaws.com/web:2"}}
state:
  - [ecs, DescribeServices, {services: [web]}, "services[].taskDefinition"]
  - [ecs, ListTaskDefinitions, {status: ACTIVE}, taskDefinitionArns]
variants:
  images: [{web: "123456789012.dkr.ecr.us-east-1.amazonaws.com/web:2"}]
  desired_count: [0, 2]
