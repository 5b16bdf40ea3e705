package compose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/docker/cli/cli/compose/loader"
	"github.com/docker/cli/cli/compose/types"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// loadFiles loads the sources in a folder that has the files.
func loadFiles(t *testing.T, files map[string]string, sources Sources) (*Project, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return sources.Load()
}

// Each pair is files of the Specification, and the 3.x file that means the same, which Docker's loader reads by itself.
func TestTheSpecification(t *testing.T) {
	for name, c := range map[string]struct{ a, b, want string }{
		"name and depends_on": {a: "name: x\nservices: {w: {depends_on: {db: {condition: service_healthy}}}}", want: "services: {w: {}}"},
		"resources": {
			a:    "services: {w: {mem_limit: 1g, cpus: 0.5, scale: 2, deploy: {resources: {reservations: {memory: 1000000, cpus: 1}}}}}",
			want: "services: {w: {deploy: {replicas: 2, resources: {limits: {memory: 1g, cpus: '0.5'}, reservations: {memory: '1000000', cpus: '1'}}}}}",
		},
		"spellings": {
			a:    "services: {w: {tty: 'yes', init: 'true', command: null, environment: {A: true}, ports: [{name: a, target: '80', published: '8080'}]}}",
			want: "services: {w: {tty: true, init: true, environment: {A: 'true'}, ports: [{target: 80, published: 8080}]}}",
		},
		"octal mode":      {a: "services: {w: {secrets: [{source: s, mode: '0440'}]}}", want: "services: {w: {secrets: [{source: s, mode: 288}]}}"},
		"two addresses":   {a: "services: {w: {extra_hosts: {a: [1.1.1.1, '::1'], b: 2.2.2.2}}}", want: "services: {w: {extra_hosts: ['a:1.1.1.1', 'a:::1', 'b:2.2.2.2']}}"},
		"nested defaults": {a: "services: {w: {image: 'a:${NO:-${NOR:-z}}${TAG:+-x}'}}", want: "services: {w: {image: 'a:z-x'}}"},
		"profiles":        {a: "services: {w: {profiles: [live]}, debug: {profiles: [debug]}}", want: "services: {w: {}}"},
		"optional env_file": {
			a: "services: {w: {env_file: [{path: no.env, required: false}, {path: app.env}]}}", want: "services: {w: {environment: {E: 'é'}}}",
		},
		"include": {a: "include: [base.yml]\nservices: {w: {}}", want: "services: {w: {}, base: {image: 'b:1', user: me}}"},
		"extends": {a: "services: {w: {extends: {file: base.yml, service: base}, user: you}}", want: "services: {w: {image: 'b:1', user: you}}"},
		"a later file loses nothing": {
			a:    "services: {w: {ports: ['1:1', '1:1/udp'], secrets: [{source: s, target: a}, {source: s, target: b}], tty: true, environment: {A: '1'}}}",
			b:    "services: {w: {tty: false, environment: {A: ''}, ports: ['2:2']}}",
			want: "services: {w: {ports: ['1:1', '1:1/udp', '2:2'], secrets: [{source: s, target: a}, {source: s, target: b}], environment: {A: ''}}}",
		},
		"a second file changes no text": {
			a:    "networks: {default: }\nservices:\n  w:\n    volumes: ['/tmp/:/t/']\n    user: >\n      a &&\n        b\n",
			b:    "{}",
			want: "services:\n  w:\n    volumes: ['/tmp/:/t/']\n    user: >\n      a &&\n        b\n",
		},
		"an override in another spelling": {
			a:    "services: {w: {ports: ['80:80'], secrets: [k]}}",
			b:    "services: {w: {ports: [{target: 80, published: 80, mode: host}], secrets: [{source: k, target: k, mode: 0400}]}}",
			want: "services: {w: {ports: [{target: 80, published: 80, mode: host}], secrets: [{source: k, target: k, mode: 0400}]}}",
		},
		"reset in a lone file": {a: "services: {w: {user: !reset null, tty: true}}", want: "services: {w: {tty: true}}"},
		"more spellings": {
			a:    "services: {w: {init: yes, mem_limit: 1g, deploy: {x-a: 1, resources: {limits: {memory: 1024M}}}, volumes: [{type: tmpfs, target: /t, tmpfs: {size: 1k}}]}}",
			want: "services: {w: {init: true, deploy: {resources: {limits: {memory: 1g}}}, volumes: [{type: tmpfs, target: /t, tmpfs: {size: 1024}}]}}",
		},
		"reset": {a: "services: {w: {ports: ['1:1'], user: me}}", b: "services: {w: {ports: !reset []}}", want: "services: {w: {user: me}}"},
		"a merge keeps the spelling": {
			a:    "services: {w: {volumes: ['./a:/a:ro', 'v:/v', /t], ports: ['8-9:80'], extra_hosts: {a: 1.1.1.1}, environment: {D: 2024-01-01, P: a$$b}}}",
			b:    "services: {w: {extra_hosts: {b: 2.2.2.2}, environment: [N=1], deploy: {replicas: '${TAG}'}}}",
			want: "services: {w: {volumes: ['./a:/a:ro', 'v:/v', /t], ports: ['8-9:80'], extra_hosts: ['a:1.1.1.1', 'b:2.2.2.2'], environment: {D: '2024-01-01', P: a$$b, 'N': '1'}, deploy: {replicas: 1}}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a.yml": c.a, "b.yml": c.b, "app.env": "E=é\r\n", "base.yml": "services: {base: {image: 'b:${TAG}', user: me}}"}
			sources := Sources{Items: []any{"a.yml"}, Variables: map[string]string{"TAG": "1"}, Profiles: []string{"live"}}
			if c.b != "" {
				sources.Items = append(sources.Items, "b.yml")
			}
			got, err := loadFiles(t, files, sources)
			if err != nil {
				t.Fatal(err)
			}
			parsed, _ := loader.ParseYAML([]byte(c.want))
			want, err := loader.Load(types.ConfigDetails{WorkingDir: got.folder, ConfigFiles: []types.ConfigFile{{Config: parsed}}})
			if err != nil {
				t.Fatal(err)
			}
			alike := cmp.Options{
				cmpopts.EquateEmpty(), cmpopts.IgnoreFields(types.ServiceConfig{}, "EnvFile"),
				cmpopts.SortSlices(func(a, b types.ServiceConfig) bool { return a.Name < b.Name }),
			}
			if mismatch := cmp.Diff(want.Services, got.Services, alike); mismatch != "" {
				t.Error(mismatch)
			}
		})
	}
}

func TestWhereVariablesComeFrom(t *testing.T) {
	t.Setenv("B", "process")
	t.Setenv("C", "process")
	files := map[string]string{
		"a.yml":  "services: {w: {command: [$A, $B, $C, '${UNSET}', '${OTHER:-d}']}}\nconfigs: {c: {content: 'of $C'}}\nsecrets: {s: {environment: A}}",
		"in.env": "\ufeffA=\"café\" # a comment\r\n\r\nB=file\r\n",
	}
	p, err := loadFiles(t, files, Sources{Items: []any{"a.yml"}, EnvFiles: []string{"in.env"}, Variables: map[string]string{"C": "option"}})
	if err != nil {
		t.Fatal(err)
	}
	config, _ := p.Content("configs", "c")
	secret, _ := p.Content("secrets", "s")
	got := fmt.Sprintf("%q %s, %s, %q", p.Services[0].Command, config, secret, p.Warnings)
	if want := `["café" "process" "option" "" "d"] of option, café, ["the variable UNSET is not set, so it is taken as empty"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEnvFilesThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{inUTF16("A=plum"): "not UTF-8", "A=plum\xe9": "not UTF-8", "A=plum\rB=2": "CR alone", "A=\"plum": "NAME=value"} {
		_, err := loadFiles(t, map[string]string{"in.env": text}, Sources{Items: []any{map[string]any{}}, EnvFiles: []string{"in.env"}})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "plum") {
			t.Errorf("%q: got %v, want %q and no value", text, err, want)
		}
	}
}

func TestAnErrorNamesAVariableInPlaceOfItsValue(t *testing.T) {
	t.Setenv("P", "plum-pie")
	_, err := loadText(t, "services: {a: {read_only: $P}}", "")
	if text := fmt.Sprint(err); strings.Contains(text, "plum") || !strings.Contains(text, "${P}") {
		t.Error(text)
	}
}

func TestAllFaultsAtOnce(t *testing.T) {
	_, err := loadText(t, "services: {a: {imagee: x, env_file: no.env, hostname: [x], ports: ['${NO_PORT:?}:80']}, b: {cpus: 1, deploy: {resources: {limits: {cpus: '2'}}}}}", "")
	for _, want := range []string{"services.a.env_file", "services.a.imagee", "services.a.hostname", "services.a.ports", "cpus and deploy.resources.limits.cpus differ"} {
		if strings.Count(fmt.Sprint(err), want) != 1 {
			t.Errorf("want %q once in %v", want, err)
		}
	}
}
