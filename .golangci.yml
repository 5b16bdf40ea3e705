version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocognit, importas, intrange, misspell, nilerr, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    depguard: # The import rule of moduleutil/doc.go.
      rules:
        kernel:
          list-mode: lax
          files: ["**/moduleutil/{ansible,diff,rollout,wait}/**"]
          deny:
            - {pkg: longshore.containers/moduleutil/aws, desc: the kernel knows no family}
            - {pkg: longshore.containers/moduleutil/docker, desc: the kernel knows no family}
            - {pkg: github.com/aws/, desc: the kernel knows no family}
            - {pkg: github.com/docker/, desc: the kernel knows no family}
        aws:
          list-mode: lax
          files: ["**/moduleutil/aws/**"]
          deny:
            - {pkg: longshore.containers/moduleutil/docker, desc: the other family}
            - {pkg: github.com/docker/, desc: the other family}
        docker:
          list-mode: lax
          files: ["**/moduleutil/docker/**"]
          deny:
            - {pkg: longshore.containers/moduleutil/aws, desc: the other family}
            - {pkg: github.com/aws/, desc: the other family}
        pure:
          list-mode: lax
          files: ["**/moduleutil/{ansible/mask,aws/document,docker/judge,docker/spec}/**"]
          allow: [longshore.containers/moduleutil/docker/spec]
          deny:
            - {pkg: longshore.containers/moduleutil/docker, desc: a pure package may not import the client}
            - {pkg: longshore.containers/moduleutil/aws$, desc: a pure package may not import the client}
            - {pkg: net/http, desc: a pure package makes no call}
        size:
          list-mode: lax
          deny:
            - {pkg: go.opentelemetry.io/, desc: too large for a module's binary}
            - {pkg: google.golang.org/grpc, desc: too large for a module's binary}
            - {pkg: github.com/docker/docker/client, desc: links OpenTelemetry}
            - {pkg: github.com/docker/cli/cli/context/docker, desc: links OpenTelemetry}
            - {pkg: github.com/docker/cli/cli/command, desc: links OpenTelemetry and gRPC}
            - {pkg: github.com/moby/swarmkit, desc: links gRPC}
        test-helpers:
          list-mode: lax
          files: ["!$test", "!**/{awstest,dockertest,docgen}/**"]
          deny:
            - {pkg: longshore.containers/moduleutil/ansible/moduletest, desc: only for tests}
            - {pkg: longshore.containers/moduleutil/ansible/docgen, desc: only for tests}
            - {pkg: longshore.containers/moduleutil/aws/awstest, desc: only for tests}
            - {pkg: longshore.containers/moduleutil/docker/dockertest, desc: only for tests}
    importas: # Packages whose own name is that of a common variable, or of one of ours.
      no-unaliased: true
      alias:
        - {pkg: "longshore.containers/moduleutil/docker/(spec|service|node|data)", alias: swarm$1}
        - {pkg: github.com/aws/aws-sdk-go-v2/aws, alias: awssdk}
        - {pkg: "github.com/aws/aws-sdk-go-v2/service/(ecs|batch)", alias: "${1}sdk"}
        - {pkg: github.com/docker/docker/api/types/registry, alias: registrytypes}
    gocognit:
      min-complexity: 30
    staticcheck:
      # Ansible's and the originals' messages start with capitals, and playbooks match on them.
      checks: [all, -ST1000, -ST1005]
    revive:
      rules:
        - name: exported
        - name: context-as-argument
        - name: indent-error-flow
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [longshore.containers]
