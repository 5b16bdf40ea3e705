version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocognit, intrange, misspell, nilerr, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    depguard: # The import rule of moduleutil/doc.go.
      rules:
        kernel:
          list-mode: lax
          files: ["**/moduleutil/{ansible,argspec,diff,moduletest,pyvalue,rollout,wait}/**"]
          allow:
            - longshore.containers/moduleutil/ansible
            - longshore.containers/moduleutil/argspec
            - longshore.containers/moduleutil/diff
            - longshore.containers/moduleutil/moduletest
            - longshore.containers/moduleutil/pyvalue
            - longshore.containers/moduleutil/rollout
            - longshore.containers/moduleutil/wait
          deny:
            - {pkg: longshore.containers/moduleutil/, desc: the kernel knows no family}
            - {pkg: github.com/aws/, desc: the kernel knows no family}
            - {pkg: github.com/docker/, desc: the kernel knows no family}
        aws:
          list-mode: lax
          files: ["**/moduleutil/{awsutil,batchutil,ecsutil,logsutil}/**"]
          deny:
            - {pkg: longshore.containers/moduleutil/compose, desc: the other family}
            - {pkg: longshore.containers/moduleutil/dockerutil, desc: the other family}
            - {pkg: longshore.containers/moduleutil/nodeutil, desc: the other family}
            - {pkg: longshore.containers/moduleutil/stackutil, desc: the other family}
            - {pkg: longshore.containers/moduleutil/swarmdata, desc: the other family}
            - {pkg: longshore.containers/moduleutil/swarmutil, desc: the other family}
            - {pkg: github.com/docker/, desc: the other family}
        docker:
          list-mode: lax
          files: ["**/moduleutil/{compose,dockerutil,nodeutil,stackutil,swarmdata,swarmutil}/**"]
          deny:
            - {pkg: longshore.containers/moduleutil/awsutil, desc: the other family}
            - {pkg: longshore.containers/moduleutil/batchutil, desc: the other family}
            - {pkg: longshore.containers/moduleutil/ecsutil, desc: the other family}
            - {pkg: longshore.containers/moduleutil/logsutil, desc: the other family}
            - {pkg: github.com/aws/, desc: the other family}
        test-helpers:
          list-mode: lax
          files: ["!$test", "!**/{awstest,dockertest}/**"]
          deny:
            - {pkg: longshore.containers/moduleutil/moduletest, desc: only for tests}
            - {pkg: longshore.containers/moduleutil/awsutil/awstest, desc: only for tests}
            - {pkg: longshore.containers/moduleutil/dockerutil/dockertest, desc: only for tests}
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
