// Package moduleutil is the map of the library that the modules share. It has no code.
//
// The kernel knows neither AWS nor Docker:
//
//   - ansible: the module protocol, and the runner that applies a plan
//   - argspec: options, declared once and validated as Ansible does
//   - pyvalue: values as Python reads and prints them
//   - diff: what is, compared with what is wanted
//   - wait: the poll loop
//   - rollout: waiting for a change, and why it failed
//   - moduletest: running a module in a test, and generating its docs
//
// The AWS family:
//
//   - awsutil: the connection, calls and documents; awstest is its scripted server
//   - ecsutil, batchutil: what the modules of each service share; ecsutil/verify looks for what a release refers to
//   - logsutil: the end of a log in CloudWatch
//
// The Docker family:
//
//   - dockerutil: the connection and calls; dockertest is its scripted engine
//   - swarmutil: comparing, changing and watching services
//   - swarmdata: secrets and configs
//   - nodeutil: nodes and the quorum
//   - compose, stackutil: Compose files, and what the stack modules share
//   - noswarmkit, nojsonschema: Go modules that stand in for libraries which docker/cli and compose-go import and never run for us
//
// The kernel imports only the kernel. A family imports the kernel and itself, never the other
// family or its SDK. A module belongs to the family whose Connection its options embed.
// Only tests and their helpers import moduletest, awstest and dockertest.
// The depguard rules in .golangci.yml enforce this.
//
// A new package nests under one of its family and is named for what it does, with no "util".
package moduleutil
