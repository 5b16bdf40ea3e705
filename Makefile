MODULES   ?= $(notdir $(wildcard modules/*))
HOST      := $(shell go env GOHOSTOS)_$(shell go env GOHOSTARCH)
PLATFORMS ?= $(HOST)
DIST      ?= dist
BUNDLED   ?= linux_amd64 linux_arm64 darwin_arm64
# A count: given a time, Go 1.26 now and then reports its end as a failure (go.dev/issue/75804).
FUZZTIME  ?= 20000x
WORKERS   ?= 4
# The packages that start goroutines or share state between them.
RACE      ?= $(addprefix ./moduleutil/,ansible aws docker docker/data rollout wait)
TOOLS     := $(CURDIR)/.tools/env/bin
RUN       := PATH="$(TOOLS):$$PATH"

# The same flags everywhere let tests, checks and builds share Go's build cache.
export CGO_ENABLED := 0
export GOFLAGS     += $(shell cat go.flags)

# Cached findings hold absolute paths: shared with another checkout, they lose their nolint comments.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.PHONY: build tools demo test test-go test-playbooks test-aws race faults rollouts fuzz vuln lint docs dist dist-source dist-galaxy bench clean

build:
	@for platform in $(subst /,_,$(PLATFORMS)); do \
		GOOS=$${platform%_*} GOARCH=$${platform#*_} \
		go build -o bin/$$platform/ $(addprefix ./cmd/,$(MODULES)) || exit; \
	done

tools:
	@tools/install

demo: MODULES = ecs_cluster ecs_taskdefinition ecs_service
demo: tools build
	@$(RUN) python -m tests.demo $(CORE)

test: test-go fuzz test-playbooks

test-go: tools
	$(RUN) go test ./...

test-playbooks: tools build
	$(RUN) pytest -n $(WORKERS) --dist loadfile --no-loadscope-reorder $(PYTEST)

test-aws: MODULES = $(notdir $(wildcard modules/ecs_* modules/batch_* modules/cloudwatchlogs_*))
test-aws: tools build
	@$(RUN) python -m tests.account

race:
	CGO_ENABLED=1 go test -race $(RACE)

faults: tools build
	$(RUN) FAULTS=all TASKS=60 pytest -n $(WORKERS) --dist loadgroup tests/resilience $(PYTEST)

.PHONY: rollouts-ecs
rollouts-ecs:
	ECS_SCENARIOS=$${ECS_SCENARIOS:-3000} go test -count=1 -timeout 30m -v -run TestAgainstTheModel ./modules/ecs_service

rollouts: MODULES = docker_swarm_service docker_stack
rollouts: tools build
	$(RUN) python -m tests.swarm.rollouts $(if $(LOAD),--load) $(ROLLOUTS)

fuzz:
	@grep -rH --include='*_test.go' -o '^func Fuzz[A-Za-z]*' modules moduleutil | while IFS=: read -r file target; do \
		go test -run '^$$' -fuzz "^$${target#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 200x "./$$(dirname "$$file")" || exit; \
	done

vuln:
	go run golang.org/x/vuln/cmd/govulncheck@latest ./...

lint: tools
	go vet ./...
	$(RUN) golangci-lint run
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy

docs:
	UPDATE_DOCS=1 go test -count=1 -p 1 -run '^TestDocs$$' $(addprefix ./modules/,$(MODULES))
	printf '%s validate-modules:missing-gplv3-license # The collection is under Apache-2.0.\n' plugins/modules/*.py >tests/sanity/ignore-2.20.txt

dist: tools build
	@$(RUN) tools/package $(DIST) "$(subst /,_,$(PLATFORMS))" "$(MODULES)"

dist-source: tools
	@$(RUN) tools/package $(DIST)/source

dist-galaxy: tools
	@$(RUN) BUNDLE="$(subst /,_,$(BUNDLED))" tools/package $(DIST)/galaxy

bench: tools build
	@$(RUN) python -m tests.bench $(BENCH)

clean:
	rm -rf bin dist
