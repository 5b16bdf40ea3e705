package compose

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/moduletest"
)

const declared = "\nsecrets: {k: {external: true}}\nconfigs: {k: {external: true}}\nvolumes: {vol: }"

// Each row is a service, what a second file lays over it, and a part of its spec. tests/swarm compares whole stacks with the docker program's.
func TestTheSpecification(t *testing.T) {
	const inContainer = "TaskTemplate.ContainerSpec."
	t.Setenv("DEPLOYERS", "token")
	for _, c := range []struct{ a, b, path, want string }{
		{"mem_limit: 1g, cpus: 0.1, pids_limit: '${NO:-70}', deploy: {resources: {limits: {memory: 1024M}, reservations: {memory: 9000000, cpus: 1}}}", "", "TaskTemplate.Resources",
			"{Limits: {NanoCPUs: 100000000, MemoryBytes: 1073741824, Pids: 70}, Reservations: {NanoCPUs: 1000000000, MemoryBytes: 9000000}}"},
		{"scale: 2", "", "Mode.Replicated.Replicas", "2"},
		{"", "deploy: {replicas: '${TAG}'}", "Mode.Replicated.Replicas", "1"},
		{"tty: 'yes', init: 'true', command: null", "", inContainer + "{TTY,Init,Args}", "{TTY: true, Init: true}"},
		{"secrets: [{source: k, mode: '600'}, {source: k, target: b, mode: 0440}, {source: k, target: c, mode: '0400'}]", "", inContainer + "Secrets.#.File.Mode", "[384, 288, 256]"},
		{"extra_hosts: {a: [1.1.1.1, '::1']}", "extra_hosts: ['b=2.2.2.2']", inContainer + "Hosts", "[1.1.1.1 a, '::1 a', 2.2.2.2 b]"},
		{"user: '${NO:-${NOR:-z}}${TAG:+-x} $(id) $1 a$ $$TAG ${TAG:?use -hex 32} ${TAG:-{a}} ${NO-{a}} ${NO:-u:$2y$05$salt}'", "", inContainer + "User", "'z-x $(id) $1 a$ $TAG 1 1 {a} u:$2y$05$salt'"},
		{"environment: {D: 2024-01-01, V: 1.10, O: 010, B: True, 1: a, DEPLOYERS: '', NO: , TAG: }", "", inContainer + "Env",
			"[1=a, B=True, D=2024-01-01, DEPLOYERS=, 'NO', O=010, TAG=1, V=1.10]"},
		{"user: '${NO:-/a/$1/${TAG}}'", "", inContainer + "User", "/a/$1/1"},
		{`command: "run '#a' b#c #--off\n#remark\nnow ## remark #1"`, "", inContainer + "Args", "[run, '#a', b#c, now]"},
		{"hostname: !unsafe '{{.Task.Slot}}'", "", inContainer + "Hostname", "'{{.Task.Slot}}'"},
		{"environment: [A=1, B=2, C=3]", "environment: {A: !reset null, B: ''}", inContainer + "Env", "[B=, C=3]"},
		{"env_file: [{path: no.env, required: false}, {path: app.env}]", "", inContainer + "Env", "[DEPLOYERS=, E=é, M=a b, Q=1 $x, X=1]"},
		{"env_file: [{path: raw.env, format: raw}]", "", inContainer + "Env", `['R="a" # $b']`},
		{"label_file: labels.env, labels: {b: own}", "", inContainer + "Labels", "{a/x: a b, b: own, com.docker.stack.namespace: s}"},
		{"extends: {file: base.yml, service: base}, working_dir: /w", "", inContainer + "{User,Dir}", "{User: me, Dir: /w}"},
		{"ports: ['1:1', '1:1/udp', '1:1', '8-9:80']", "ports: [{target: 1, published: '1', mode: host, x-a: b}]", "EndpointSpec.Ports.#.[PublishedPort,Protocol,PublishMode]",
			"[[1, host], [1, udp, ingress], [8, tcp, ingress], [9, tcp, ingress]]"},
		{"ports: ['1:1'], user: me", "ports: !reset [], user: !override 7", "[EndpointSpec.Ports," + inContainer + "User]", "['7']"},
		{"ports: ['1:1']", "ports: !override ['2:2']", "EndpointSpec.Ports.#.TargetPort", "[2]"},
		{"secrets: [k, {source: k, target: b}], tty: true", "secrets: [{source: k, target: /run/secrets/k}], tty: false", inContainer + "[Secrets.#.File.Name,TTY]", "[[/run/secrets/k, b]]"},
		{"volumes: ['/tmp/:/t/:ro', 'vol:/v', /anonymous]", "hostname: a", inContainer + "Mounts", `[{Type: bind, Source: /tmp/, Target: /t/, ReadOnly: true},
			{Type: volume, Source: s_vol, Target: /v, VolumeOptions: {Labels: {com.docker.stack.namespace: s}}}, {Type: volume, Target: /anonymous}]`},
		{"tmpfs: '/run:size=1k,mode=1777,exec', shm_size: 1m, volumes: [{type: bind, source: /a, target: /b, bind: {recursive: disabled}}]", "", inContainer + "Mounts.#.[Target,TmpfsOptions,BindOptions]",
			"[[/dev/shm, {SizeBytes: 1048576}], [/run, {SizeBytes: 1024, Mode: 1023, Options: [[exec]]}], [/b, {NonRecursive: true}]]"},
		{"restart: 'no'", "", "TaskTemplate.RestartPolicy.Condition", "none"},
		{"restart: on-failure:3", "", "TaskTemplate.RestartPolicy", "{Condition: on-failure, MaxAttempts: 3}"},
		{"entrypoint: [], command: sleep 'a b' && c", "", inContainer + "{Command,Args}", "{Command: [sleep, a b, '&&', c]}"},
		{"group_add: [44, video], dns_opt: [ndots:1], oom_score_adj: -5", "", inContainer + "[Groups,DNSConfig,OomScoreAdj]", "[['44', video], {Options: [ndots:1]}, -5]"},
		{"healthcheck: {test: a, interval: 1d}", "", inContainer + "Healthcheck", "{Test: [CMD-SHELL, a], Interval: 86400000000000}"},
		{"healthcheck: {test: a}", "healthcheck: {disable: true}", inContainer + "Healthcheck", "{Test: [NONE]}"},
		{"cap_add: [chown, CAP_KILL], cap_drop: [kill, mknod], security_opt: [no-new-privileges:true]", "", inContainer + "[CapabilityAdd,CapabilityDrop,Privileges.NoNewPrivileges]",
			"[[CAP_CHOWN, CAP_KILL], [CAP_MKNOD], true]"},
	} {
		all := files{
			"a.yml": "services:\n w: {image: a, " + c.a + "}" + declared, "b.yml": "services:\n w: {" + c.b + "}", "base.yml": "services: {base: {user: me}}",
			"app.env": "E=é\r\nexport X=1\nM=\"a b\" # c\nQ='1 $x'\nDEPLOYERS=\nUNSET\n", "raw.env": `R="a" # $b`, "labels.env": "a/x='a b'\nb=file",
		}
		p, err := loadFiles(t, all, Sources{Items: []any{"a.yml", "b.yml"}, Given: map[string]string{"TAG": "1"}})
		if err != nil {
			t.Errorf("%s: %v", c.a, err)
			continue
		}
		spec, _ := json.Marshal(p.Services[0].Spec)
		moduletest.Document{T: t, JSON: string(spec)}.Want(c.path, c.want)
	}
}

func TestAnEnvFileNeverChangesALiveValue(t *testing.T) {
	for _, c := range []struct{ line, live, want string }{
		{`A="a b"`, "", "A=a b"},
		{`A="a b"`, `A="a b"`, `A="a b" (warned)`},
		{`A="a b"`, `A="old"`, "A=a b"},
		{"A=\"one\ntwo\"", "", "A=one\ntwo"},
		{`A=cost$`, "", "A=cost$"},
		{`A=a#b`, "", "A=a#b"},
		{`A=pa$word`, "", "refused"},
		{`A=a # b`, "", "refused"},
		{`A=a `, "", "refused"},
		{`A="a"b`, "", "refused"},
		{`A=pa$word`, "A=pa$word", "A=pa$word (warned)"},
		{`A=pa$word`, "A=other", "refused"},
	} {
		p, err := loadText(t, clean, c.line)
		if err != nil {
			t.Fatal(err)
		}
		running := &swarm.ServiceSpec{TaskTemplate: swarm.TaskSpec{ContainerSpec: &swarm.ContainerSpec{Env: []string{c.live}}}}
		spec, warnings, faults := p.Settle(p.Services[0], running, func(string) bool { return true })
		got := spec.TaskTemplate.ContainerSpec.Env[0] + strings.Repeat(" (warned)", len(warnings))
		if len(faults) > 0 && strings.Contains(faults[0].Error(), "the value of A") {
			got = "refused"
		}
		if got != c.want || strings.Contains(fmt.Sprint(faults, warnings), "pa$") {
			t.Errorf("%s with %s running: got %q %v, want %q", c.line, c.live, got, faults, c.want)
		}
	}
}

// samples are values for the keys that take no arbitrary text. A mapping's is what it needs beside the key that is being tried.
var samples = map[string]string{
	"cpus": "2", "memory": "64m", "mem_limit": "64m", "mem_reservation": "64m", "shm_size": "64m", "size": "64m", "restart": "always", "published": "'8'",
	"delay": "9s", "monitor": "9s", "window": "9s", "interval": "9s", "timeout": "9s", "start_period": "9s", "start_interval": "9s", "stop_grace_period": "9s",
	"deploy.mode": "global", "condition": "service_healthy", "host_ip": "127.0.0.1", "extra_hosts": "{h: 1.1.1.1}", "label_file": "app.env", "env_file.path": "other.env",
	"env_file.format": "raw", "env_file.required": "false", "depends_on.k.required": "false", "use_service_name_alias": "false", "profiles": "[off]",
	"k.file": "other.env", "k.environment": "PATH", "k.content": "other", "credential_spec.config": "k", "source": "other", "volumes.type": "cluster",
	"extends.service": "other", "extends.file": "other.yml", "include.path": "other.yml", "include.env_file": "other.env", "include.project_directory": "sub",
	"k.external.name": "other",
}

var surroundings = map[string]string{
	"w.ports": "{target: 1}", "w.secrets": "{source: k}", "w.configs": "{source: k}", "w.volumes": "{type: volume, source: k, target: /t}",
	"w.env_file": "{path: app.env}", "w.extends": "{service: k}", "w.ulimits.k": "{soft: 1, hard: 1}", "w.depends_on.k": "{condition: service_started}",
	"include": "{path: included.yml}",
}

// besides are what else a service, or the entry itself, needs for a key to matter.
var besides = map[string]string{
	"volumes.bind": "{type: bind, source: /s}", "volumes.tmpfs": "{type: tmpfs, source: null}", "volumes.image": "{type: image}",
	"env_file.required": "{path: missing.env}", "secrets.k.driver_opts": "{driver: d, file: null}",
	"secrets.k.driver": "{file: null}", "k.environment": "{file: null}", "k.content": "{file: null}",
}

func bySuffix(t *testing.T, values map[string]string, path []string) any {
	for i := range path {
		if text, found := values[strings.Join(path[i:], ".")]; found {
			return moduletest.Parse(t, text)
		}
	}
	return nil
}

// A trial is a file without a key, and with it.
type trial struct {
	path          []string
	without, with any
}

func trialsOf(t *testing.T, form *shape, path []string) (trials []trial) {
	sample := bySuffix(t, samples, path)
	switch object, list := form.as("object"), form.as("array"); {
	case sample != nil && (list == nil || !strings.HasPrefix(fmt.Sprint(sample), "map") || object != nil):
		if _, isText := sample.(string); !isText || len(form.Enum) == 0 || slices.Contains(form.Enum, sample.(string)) {
			return []trial{{path, nil, sample}}
		}
		fallthrough
	case len(form.Enum) > 0:
		return []trial{{path, nil, form.Enum[1]}}
	case object != nil && object.Properties == nil && object.member("") != nil:
		key := map[bool]string{true: "w", false: "k"}[len(path) == 1 && path[0] == "services"]
		for _, inner := range trialsOf(t, object.member(""), append(slices.Clip(path), key)) {
			trials = append(trials, trial{inner.path, under(key, inner.without), tree{key: inner.with}})
		}
	case object != nil && object.Properties != nil:
		for _, key := range sortedKeys(object.Properties) {
			here := append(slices.Clip(path), key)
			around := laidOver(bySuffix(t, surroundings, path), bySuffix(t, besides, here))
			for _, inner := range trialsOf(t, object.Properties[key], here) {
				trials = append(trials, trial{inner.path, laidOver(around, under(key, inner.without)), laidOver(around, tree{key: inner.with})})
			}
		}
	case list != nil && list.Items != nil:
		for _, inner := range trialsOf(t, list.Items, path) {
			with := trial{inner.path, nil, []any{inner.with}}
			if len(mapping(inner.without)) > 0 {
				with.without = []any{inner.without}
			}
			trials = append(trials, with)
		}
	case form.as("boolean") != nil && path[len(path)-1] != "k":
		return []trial{{path, nil, true}}
	case form.as("integer", "number") != nil:
		return []trial{{path, nil, int64(7)}}
	default:
		return []trial{{path, nil, "other"}}
	}
	return trials
}

func under(key string, value any) any {
	if value == nil {
		return nil
	}
	return tree{key: value}
}

// laidOver merges two values. Null takes the place of a key's value.
func laidOver(base, over any) any {
	if mapping(over) == nil && over != nil {
		return over
	}
	merged := tree{}
	maps.Copy(merged, mapping(base))
	for key, value := range mapping(over) {
		if merged[key] = laidOver(merged[key], value); value == nil {
			merged[key] = nil
		}
	}
	return merged
}

func TestNoKeyOfTheSpecificationIsDroppedInSilence(t *testing.T) {
	base := moduletest.Parse(t, `{
		services: {w: {image: a}, k: {image: a, user: k, networks: [k], volumes: [{type: volume, source: k, target: /k}]}, other: {image: a, user: other}},
		networks: {k: {}}, volumes: {k: {}, other: {}}, secrets: {k: {file: app.env}, other: {file: app.env}}, configs: {k: {file: app.env}, other: {file: app.env}}}`)
	onDisk := files{
		"app.env": "A='a'", "other.env": "A=b", "sub/.env": "A=c", "other.yml": "services: {k: {image: b, hostname: b}}",
		"included.yml": "services: {included: {image: 'a:${A:-none}'}}",
	}
	if _, err := loadFiles(t, onDisk, Sources{Src: ".", Items: []any{base}}); err != nil {
		t.Fatal(err)
	}
	folder, _ := os.Getwd()
	outcome := func(part any) (text string, p *Project, err error) {
		p, err = Sources{Stack: "s", Src: folder, Items: []any{laidOver(base, part)}, Read: ansible.ReadFile}.Load()
		if err != nil {
			return "", nil, err
		}
		encoded, _ := json.Marshal([]any{p.Services, p.Networks, p.Data})
		return string(encoded), p, errors.Join(p.Faults...)
	}
	trials := trialsOf(t, specification(), nil)
	if len(trials) < 300 {
		t.Fatalf("only %d keys were found in the schema", len(trials))
	}
	for _, c := range trials {
		key := strings.Join(c.path, ".")
		if key == "version" { // The Specification has no versions: it only informs.
			continue
		}
		if key == "services.w.depends_on.k.required" { // It matters for a service that is not deployed.
			missing := moduletest.Parse(t, `{services: {k: {profiles: [off]}, w: {depends_on: {k: {condition: service_healthy}}}}}`)
			c.without, c.with = laidOver(c.without, missing), laidOver(c.with, missing)
		}
		without, _, _ := outcome(c.without)
		with, p, err := outcome(c.with)
		names := func(text string) bool {
			_, keys, _ := strings.Cut(text, "ignores")
			return key == "services.w.ports.host_ip" && strings.Contains(text, "ignoring IP-address") || slices.ContainsFunc(c.path, func(part string) bool { return len(part) > 1 && strings.Contains(keys, part) })
		}
		switch {
		case key == "services.w.volumes_from" && strings.Contains(fmt.Sprint(err), "not supported"):
		case err != nil:
			t.Errorf("%s is refused: %v", key, err)
		case with == without && !slices.ContainsFunc(p.Warnings, names):
			t.Errorf("%s has no effect and draws no warning", key)
		}
	}
}
