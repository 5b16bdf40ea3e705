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
configure:
  - call:
      - ecr
      - CreateRepository
      - &locked
        repositoryName: web
        imageTagMutability: IMMUTABLE
        imageScanningConfiguration: {scanOnPush: true}
        encryptionConfiguration: {encryptionType: KMS, kmsKey: "arn:aws:kms:us-east-1:123456789012:key/images"}
        tags: [{Key: team, Value: shop}]
  - call:
      - ecr
      - SetRepositoryPolicy
      - repositoryName: web
        policyText: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*", "Action": "ecr:ListImages"}]}'
  - call:
      - ecr
      - PutLifecyclePolicy
      - repositoryName: web
        lifecyclePolicyText: '{"rules": [{"rulePriority": 1, "action": {"type": "expire"},
          "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 5}}]}'
  - call:
      - ecr
      - CreateRepository
      - <<: *locked
        repositoryName: tools
        imageTagMutability: IMMUTABLE_WITH_EXCLUSION
        imageTagMutabilityExclusionFilters: [{filterType: WILDCARD, filter: latest}]
named:
  - {name: web}
  - {name: tools}
