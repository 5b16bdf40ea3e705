create:
  name: web
  policy: {Version: "2012-10-17", Statement: [{Effect: Allow, Principal: {AWS: "111111111111"}, Action: "ecr:BatchGetImage"}]}
update:
  image_tag_mutability: immutable
  lifecycle_policy:
    rules: [{rulePriority: 1, selection: {tagStatus: any, countType: imageCountMoreThan, countNumber: 5}, action: {type: expire}}]
delete: {name: web, state: absent}
readers:
  ecs_ecr_login_info: {}
state:
  - [ecr, DescribeRepositories, {}, "repositories[].[repositoryName, imageTagMutability]"]
  - [ecr, GetRepositoryPolicy, {repositoryName: web}, policyText]
  - [ecr, GetLifecyclePolicy, {repositoryName: web}, lifecyclePolicyText]
variants:
  policy: [null, '{"Statement": [{"Effect": "Allow", "Principal": "*", "Action": ["ecr:ListImages", "ecr:BatchGetImage"]}]}']
  image_tag_mutability: [immutable]
  scan_on_push: [true]
  purge_lifecycle_policy: [true]
