// Package moduleutil is the map of the library that the modules share. It has no code.
//
// The kernel knows neither AWS nor Docker:
//
//   - ansible: the module protocol, the runner that applies a plan, and for_each
//   - ansible/argspec, ansible/pyvalue: options and values as Ansible and Python read them
//   - ansible/mask: hiding secrets; pure
//   - ansible/moduletest, ansible/docgen: running a module in a test; generating its main, stubs and page
//   - diff: what is, compared with what is wanted
//   - wait: the poll loop and the rate limit
//   - rollout: waiting for a change, and why it failed
//
// The AWS family:
//
//   - aws: connecting and calling; aws/awstest is its scripted server
//   - aws/document: requests and replies, checked against the SDK's schemas; pure
//   - aws/resource: names and ARNs, tags and revisions
//   - aws/timing: schedule expressions and time zones
//   - aws/ecs/judge: how the rollout of an ECS service stands; pure
//   - aws/ecs/choice: which revision images and variables mean
//   - aws/ecs/launch: what a one-off or scheduled task runs
//   - aws/ecs, aws/batch, aws/logs, aws/scaling, aws/cloudmap: what the modules of each service share
//
// The Docker family:
//
//   - docker: connecting and calling; docker/dockertest is its scripted engine
//   - docker/registry: logins and digests
//   - docker/spec: a service spec's canonical form, and its checks; pure
//   - docker/service: reading and writing one service
//   - docker/judge: how a rollout stands, from what was seen; pure
//   - docker/record: the releases of a stack, as the swarm stores them
//   - docker/release: applying changes to services, watching them and rolling back
//   - docker/data: secrets and configs
//   - docker/node: nodes, the quorum and draining
//   - docker/compose: Compose files
//   - nojsonschema: a Go module that stands in for a validator which compose-go imports and we never run
//
// The kernel imports only the kernel. A family imports the kernel and itself, never the other
// family or its SDK. A pure package imports no client. Only tests and their helpers import
// moduletest, docgen, awstest and dockertest. A module belongs to the family whose Connection its options embed.
// No binary links OpenTelemetry or gRPC, so Docker's own client is not imported.
//
// Our packages keep their names where an SDK's has the same: those are imported as awssdk, ecssdk and batchsdk.
// The four named after common variables are imported as swarmspec, swarmservice, swarmnode and swarmdata.
// The rules in .golangci.yml enforce all this.
//
// A new package nests under one of its family and is named for what it does.
package moduleutil
