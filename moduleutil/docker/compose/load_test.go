package compose

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unicode/utf16"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"

	"github.com/google/go-cmp/cmp"
)

const clean = "version: '3.8'\nservices:\n  web:\n    image: app:1\n    env_file: app.env\n    command: |\n      run\n      now\n"

// loadText loads text as compose.yml, in a folder that also has app.env.
func loadText(t *testing.T, text, env string, more ...any) (*Project, error) {
	t.Helper()
	return loadFiles(t, files{"compose.yml": text, "app.env": env}, Sources{Items: append([]any{"compose.yml"}, more...)})
}

// loadFiles loads the sources as stack s, in a folder that has the files. Its error has the project's faults too.
func loadFiles(t *testing.T, files files, sources Sources) (*Project, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	sources.Stack, sources.Read = "s", ansible.ReadFile
	if sources.Src != "" {
		sources.Src, _ = filepath.Abs(sources.Src)
	}
	project, err := sources.Load()
	if err != nil {
		return nil, err
	}
	return project, errors.Join(project.Faults...)
}

func lastContainer(p *Project) *swarm.ContainerSpec {
	return p.Services[len(p.Services)-1].Spec.TaskTemplate.ContainerSpec
}

func inUTF16(text string) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	return string(encoded)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":             clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":               "\ufeff" + clean,
		"UTF-16":            inUTF16(clean),
		"no version":        strings.Replace(clean, "version: '3.8'\n", "", 1),
		"unquoted version":  strings.Replace(clean, "'3.8'", "3.8", 1),
		"document markers":  "---\n" + clean + "---\n",
		"anchors and x-key": "x-base: &base {image: 'app:1'}\n" + strings.Replace(clean, "image: app:1", "<<: *base", 1),
	} {
		t.Run(name, func(t *testing.T) {
			override := map[string]any{"version": "3.3", "services": map[string]any{"web": map[string]any{"deploy": map[string]any{"replicas": int64(2)}}}}
			project, err := loadText(t, text, inUTF16("A=b\r\n"), override)
			if err != nil {
				t.Fatal(err)
			}
			web := lastContainer(project)
			got := []any{web.Image, web.Args, web.Env[0], *project.Services[0].Spec.Mode.Replicated.Replicas}
			if mismatch := cmp.Diff([]any{"app:1", []string{"run", "now"}, "A=b", uint64(2)}, got); mismatch != "" {
				t.Error(mismatch)
			}
		})
	}
}

func TestErrorsNameTheFileAndTheKey(t *testing.T) {
	for text, want := range map[string]string{
		"services: {web: {imagee: a}}":                      "services.web.imagee: Additional property imagee is not allowed",
		"services: {web: {deploy: {replicas: many}}}":       "services.web.deploy.replicas must be a number",
		"services: {ok: {}, web: {ports: ['80:http']}}":     "services.web.ports",
		"services: {web: {stop_grace_period: soon}}":        "services.web.stop_grace_period",
		"services: {web: {volumes: ['/a::/b']}}":            "services.web.volumes: ",
		"services: {web: {command: 'a #hunter2 b'}}":        "services.web.command: a word starts with #",
		"services: {web: {volumes_from: [a]}}":              "services.web.volumes_from is not supported in a stack",
		"services: {web: {image: '${UNSET_TAG:?set it}'}}":  "services.web.image: ",
		"services: {web: {image: a, env_file: nope.env}}":   "services.web.env_file: open ",
		"services: {web: {image: a, env_file: app.env}}":    "services.web.env_file: invalid env file",
		"services: {web: {user: a, user: b}}":               "services.web.user is given twice",
		"service: {web: {}}":                                "service: Additional property service is not allowed",
		"volumes: {v: {external: true, driver: x}}":         "volumes.v: conflicting parameters",
		"services:\n\tweb: {}":                              "yaml: line 2",
		"services: {a: {}}\n---\nservices: {b: {image: b}}": "it holds more than one YAML document",
		"": "top-level object must be a mapping, but the file is empty",
		"services: {web: {environment: [A=1, {B: 2}]}}": "services.web.environment: item 2 must be a string",
	} {
		_, err := loadText(t, text, "my hunter2\n", map[string]any{})
		if err == nil || !strings.HasPrefix(err.Error(), "compose.yml: "+want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
}

func TestItemsThatAreNoFiles(t *testing.T) {
	for want, item := range map[string]any{
		"compose[1]: compose element '3' must be a string or a dictionary": int64(3),
		"compose[1]: must be a path or a dictionary":                       "services:\n  web: {}",
		"compose[1]: services must be a mapping":                           map[string]any{"services": "web"},
	} {
		if _, err := loadText(t, clean, "", item); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestWarnings(t *testing.T) {
	project, err := loadText(t, "services: {web: {image: a, build: ., restart: always, container_name: a, ports: ['127.0.0.1:80:80']}}", "")
	if err != nil {
		t.Fatal(err)
	}
	if got := project.Warnings; len(got) != 2 || !strings.Contains(got[1], "ignoring IP-address (127.0.0.1:80:80/tcp)") ||
		got[0] != "compose.yml: a stack ignores these keys: build, container_name" {
		t.Errorf("got %q", got)
	}
}

func TestEnvFileWithBareCarriageReturns(t *testing.T) {
	if _, err := loadText(t, clean, "A=1\rB=2\r"); err == nil || !strings.Contains(err.Error(), "services.web.env_file: ") {
		t.Errorf("got %v, want a refusal that names the key", err)
	}
}

func TestErrorsQuoteNoValue(t *testing.T) {
	for value, want := range map[string]string{
		`"${1plum}"`:   "escape any $",
		`"${plum"`:     "escape any $",
		`*plum`:        "unknown anchor",
		`{{ plum }}`:   "invalid map key",
		`[plum]`:       "must be a string",
		`"${U:?need}"`: "required variable U",
		`!plum`:        "put it in quotes",
		`!vault plum`:  "encrypt the whole file",
	} {
		_, err := loadText(t, "services:\n  web:\n    environment:\n      A: "+value+"\n", "")
		if err == nil || strings.Contains(err.Error(), "plum") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q and no value", value, err, want)
		}
	}
}

func TestLargeEnvFileIsRefusedBeforeItIsParsed(t *testing.T) {
	t.Setenv("STAGE", "app")
	unparsable := "=\n" + strings.Repeat("A=b\n", 17<<18)
	for _, named := range []string{"app.env", "['${STAGE}.env']"} {
		_, err := loadText(t, "services: {web: {image: a, env_file: "+named+"}}", unparsable)
		if err == nil || !strings.Contains(err.Error(), "services.web.env_file: ") || !strings.Contains(err.Error(), "limit of 16 MiB") {
			t.Errorf("%s: got %v", named, err)
		}
	}
}

func TestWhereVariablesComeFrom(t *testing.T) {
	t.Setenv("B", "process")
	t.Setenv("C", "process")
	p, err := loadFiles(t, files{
		"a.yml":  "services: {w: {image: a, command: [$A, $B, $C, '${UNSET}', '${OTHER:-d}']}}\nconfigs: {c: {content: 'of $C'}}\nsecrets: {s: {environment: A}}",
		"in.env": "\ufeffA=\"café\" # a comment\r\n\r\nB=file\r\n",
	}, Sources{Items: []any{"a.yml"}, EnvFiles: []string{"in.env"}, Given: map[string]string{"C": "option"}})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%q %s, %s, %q", lastContainer(p).Args, p.Data[1].Spec.Data, p.Data[0].Spec.Data, p.Warnings)
	if want := `["café" "process" "option" "" "d"] of option, café, ["the variable UNSET is not set, so it is taken as empty"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEnvFilesThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{"A=plum\x00": "not UTF-8", "A=plum\xe9": "not UTF-8", "A=plum\rB=2": "CR alone", "A=\"plum": "NAME=value"} {
		_, err := loadFiles(t, files{"in.env": text}, Sources{Items: []any{map[string]any{}}, EnvFiles: []string{"in.env"}})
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
	_, err := loadText(t, "include: [no.yml, nor.yml]\nservices: {a: {imagee: x, env_file: no.env, hostname: [x], ports: ['${NO_PORT:?}:80']}, b: {cpus: 1, deploy: {resources: {limits: {cpus: '2'}}}}}", "")
	for _, want := range []string{"no.yml", "nor.yml", "services.a.env_file", "services.a.imagee", "services.a.hostname", "services.a.ports", "cpus and deploy.resources.limits.cpus differ"} {
		if strings.Count(fmt.Sprint(err), want) != 1 {
			t.Errorf("want %q once in %v", want, err)
		}
	}
}

func TestADotEnvIsNeverPassedOverInSilence(t *testing.T) {
	project := files{"p/compose.yaml": "services: {w: {image: 'a:${TAG:-0}'}}", "p/.env": "TAG=2\nUNUSED=1", "p/other.env": "TAG=3"}
	for want, sources := range map[string]Sources{
		"sets TAG, which": {Items: []any{"p/compose.yaml"}},
		"a:0":             {Items: []any{"p/compose.yaml"}, EnvFiles: []string{}},
		"a:1":             {Items: []any{"p/compose.yaml"}, Given: map[string]string{"TAG": "1"}},
		"a:2":             {Src: "p"},
		"a:3":             {Src: "p/compose.yaml", EnvFiles: []string{"other.env"}},
	} {
		p, err := loadFiles(t, project, sources)
		if !strings.Contains(fmt.Sprint(err), want) && (err != nil || lastContainer(p).Image != want) {
			t.Errorf("want %s, got %v, %v", want, p, err)
		}
	}
}

func TestAProjectOnTheController(t *testing.T) {
	base := "services: {w: {image: a, user: base}, dev: {image: a, profiles: [dev], volumes: ['./code:/code']}}"
	p, err := loadFiles(t, files{"docker-compose.yml": base, "docker-compose.override.yml": "services: {w: {user: over}}"}, Sources{Src: "."})
	if err != nil || lastContainer(p).User != "over" {
		t.Errorf("got %v, %v", p, err)
	}
	for want, all := range map[string]files{
		"./code is a relative bind mount": {"compose.yml": base, ".env": "COMPOSE_PROFILES=dev"},
		"has none of compose.yaml":        {"stack.yml": base},
		"and its template":                {"compose.yml": base, "compose.yml.j2": base},
	} {
		if _, err := loadFiles(t, all, Sources{Src: "."}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatMultipliesIsRefused(t *testing.T) {
	doubling := func(first, next string, count int) (text string) {
		for i := range count {
			text += strings.NewReplacer("THIS", fmt.Sprint(i+1), "LAST", fmt.Sprint(i)).Replace(next) + "\n"
		}
		return first + "\n" + text
	}
	long := strings.Repeat("x", 1<<20)
	for name, all := range map[string]files{
		"aliases":       {"compose.yml": "x-a: &a " + long + "\nservices: {w: {command: [" + strings.Repeat("*a, ", 99) + "]}}"},
		"merge keys":    {"compose.yml": doubling("x-0: &a0 {user: a}", "x-THIS: &aTHIS {<<: [*aLAST, *aLAST]}", 60) + "services: {w: *a60}"},
		"its own alias": {"compose.yml": "services: {w: &w {<<: [*w, *w]}}"},
		"variables":     {"compose.yml": "services: {w: {user: " + strings.Repeat("$A", 99) + "}}", ".env": "A=" + long},
		"an env file":   {"compose.yml": "services: {}", ".env": doubling("A0=xx", "ATHIS=${ALAST}${ALAST}", 60)},
		"defaults":      {"compose.yml": "services: {w: {user: '" + strings.Repeat("${A:-", 5000) + strings.Repeat("}", 5000) + "'}}"},
		"ports":         {"compose.yml": "services: {w: {ports: [" + strings.Repeat("{target: 1, published: 1-65535}, ", 99) + "]}}"},
		"extends":       {"compose.yml": doubling("services:\n s0: {user: "+long+"}", " sTHIS: {extends: sLAST}", 60)},
		"nesting":       {"compose.yml": "services: " + strings.Repeat("[", 20_000)},
	} {
		if _, err := loadFiles(t, all, Sources{Src: "."}); !strings.Contains(fmt.Sprint(err), "the limit of") && !strings.Contains(fmt.Sprint(err), "max depth") {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestPWDIsTheFolderOfAProjectOnTheController(t *testing.T) {
	t.Setenv("PWD", "/root")
	text := "services: {web: {image: app, env_file: '${PWD}/app.env'}}"
	project, err := loadFiles(t, files{"shop/compose.yml": text, "shop/app.env": "A=1"}, Sources{Src: "shop"})
	if err != nil || fmt.Sprint(lastContainer(project).Env) != "[A=1]" {
		t.Errorf("env_file: %v", err)
	}
	for _, text := range []string{
		"services: {web: {image: app, volumes: ['${PWD}/data:/data']}}",
		"services: {web: {image: app, volumes: ['d:/data']}}\nvolumes: {d: {driver_opts: {type: none, o: bind, device: '${PWD}/data'}}}",
	} {
		if _, err = loadFiles(t, files{"shop/compose.yml": text}, Sources{Src: "shop"}); !strings.Contains(fmt.Sprint(err), "./data is a relative bind mount") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestTheLineOfAValueThatLosesAWordIsNamed(t *testing.T) {
	project, err := loadText(t, "services: {web: {image: app, env_file: app.env}}", "A=1\nB=\"p@ss$word\"\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(project.Warnings); !strings.Contains(got, "the value in line 2 uses a variable") || strings.Contains(got, "word") {
		t.Errorf("got %s", got)
	}
}

func TestALaterFileLeadsAPublishedPortElsewhere(t *testing.T) {
	project, err := loadText(t, "services: {web: {image: app, ports: ['80:80', '80:80/udp', {published: 443, target: 443}, 53]}}", "",
		tree{"services": tree{"web": tree{"ports": []any{tree{"published": 80, "target": 81}, "443:444", "54"}}}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, port := range project.Services[0].Spec.EndpointSpec.Ports {
		got = append(got, fmt.Sprintf("%d:%d", port.PublishedPort, port.TargetPort))
	}
	if diff := cmp.Diff([]string{"0:53", "0:54", "80:80", "80:81", "443:444"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnEnvLineOfThousandsOfDefaultsIsRefused(t *testing.T) {
	for _, value := range []string{strings.Repeat("${B:-x}", 15000), strings.Repeat("${B:-", 6000) + strings.Repeat("}", 6000)} {
		if _, err := loadText(t, clean, `A="`+value+`"`); !strings.Contains(fmt.Sprint(err), "larger than the limit") {
			t.Errorf("%.20s: %v", value, err)
		}
	}
}

func TestAFileThatCannotBeReadIsNamedOnce(t *testing.T) {
	const path = "/shop/app.yml.j2"
	for _, cause := range []string{path + ": 'tag' is undefined", path + " is larger than the limit", "input/output error"} {
		read := func(name string) ([]byte, error) {
			return nil, map[string]error{path: errors.New(cause), "/shop": syscall.EISDIR}[name]
		}
		for _, item := range []any{path, tree{"include": []any{path}}} {
			_, err := Sources{Stack: "s", Items: []any{item}, EnvFiles: []string{}, Read: read}.Load()
			if err == nil || strings.Count(err.Error(), path) != 1 || !strings.Contains(err.Error(), cause) {
				t.Errorf("%v: got %v", item, err)
			}
		}
	}
}

func TestAServiceTooLargeForSwarmIsLeftOut(t *testing.T) {
	words := func(count int) string { return "[" + strings.Repeat("*w,", count) + "]" }
	p, err := loadText(t, "x-w: &w "+strings.Repeat("a", 100_000)+
		"\nservices: {big: {image: a, command: "+words(16)+"}, fits: {image: a, command: "+words(15)+"}}", "")
	if err == nil || !strings.Contains(err.Error(), "services.big: ") || !strings.Contains(err.Error(), "limit is 1.5 MiB") {
		t.Fatalf("got %v", err)
	}
	if len(p.Services) != 1 || p.Services[0].Key != "fits" {
		t.Errorf("%d services are left to plan", len(p.Services))
	}
}

func TestADotEnvIsNotPassedOverForANameWithNoValue(t *testing.T) {
	for _, use := range []string{"{image: a, environment: [PW]}}", "{image: a, env_file: app.env}}", "{image: a, secrets: [s]}}\nsecrets: {s: {environment: PW}}"} {
		_, err := loadFiles(t, files{"a.yml": "services: {w: " + use, "app.env": "PW", ".env": "PW=1"}, Sources{Items: []any{"a.yml"}})
		if !strings.Contains(fmt.Sprint(err), "it sets PW") {
			t.Errorf("%s: got %v", use, err)
		}
	}
}

func TestAWarningDoesNotShowTheEndOfAPassword(t *testing.T) {
	p, err := loadText(t, "services: {web: {image: a, environment: {A: k9$Plum77, B: '${meant} $MEANT'}}}", "")
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(p.Warnings, "\n")
	for part, want := range map[string]bool{"Plum": false, "services.web.environment.A: ": true, "variable meant ": true, "variable MEANT ": true} {
		if strings.Contains(got, part) != want {
			t.Errorf("%q in %s: want %t", part, got, want)
		}
	}
}

func TestANumberInADictIsWrittenPlainly(t *testing.T) {
	web := tree{"image": "a", "environment": tree{"A": 1000000.5, "B": 1.0}, "deploy": tree{"replicas": 2.0}}
	p, err := loadFiles(t, nil, Sources{Items: []any{tree{"services": tree{"web": web}}}})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(lastContainer(p).Env, *p.Services[0].Spec.Mode.Replicated.Replicas); got != "[A=1000000.5 B=1] 2" {
		t.Error(got)
	}
}

func TestAVolumeOfOneLetterIsNoDrive(t *testing.T) {
	p, err := loadText(t, "services: {web: {image: a, volumes: ['d:/data:ro', 'c:/host:c:/app']}}\nvolumes: {d: }", "")
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, mount := range lastContainer(p).Mounts {
		got[mount.Target] = fmt.Sprint(mount.Source, " ", mount.ReadOnly)
	}
	if diff := cmp.Diff(map[string]string{"/data": "s_d true", "c:/app": "c:/host false"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyFreeTextIsNoted(t *testing.T) {
	var noted []string
	note := func(_, value string) { noted = append(noted, value) }
	text := "services: {db: {image: a, hostname: db, environment: {HOST: db, A: 'x$$y'}, command: 'run now'}}\nnetworks: {n: {driver: overlay}}"
	if _, err := loadFiles(t, files{"a.yml": text}, Sources{Items: []any{"a.yml"}, NoteValue: note}); err != nil {
		t.Fatal(err)
	}
	if slices.Sort(noted); fmt.Sprint(noted) != "[now run x$y]" {
		t.Error(noted)
	}
}
