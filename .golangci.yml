version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocognit, intrange, misspell, nilerr, nolintlint, revive, unconvert, usestdlibvars]
  settings:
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
