namespace: longshore
name: containers
version: 0.2.0
readme: README.md
authors:
  - Longshore contributors
description: Amazon ECS, AWS Batch and Docker Swarm modules, each a standalone Go binary
# A placeholder. Galaxy needs the real one: make dist-galaxy REPOSITORY=<URL>
repository: https://example.invalid/longshore
license:
  - Apache-2.0
tags: [aws, ecs, batch, docker, swarm, cloud]
build_ignore:
  - ".*"
  - "*_test.go"
  - "*/__pycache__"
  - "*/testdata"
  - bin
  - dist
  - tests
