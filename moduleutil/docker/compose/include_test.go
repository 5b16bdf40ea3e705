package compose

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible"
)

type files = map[string]string

const (
	including = "include: [s/i.yml]"
	extending = "services: {w: {extends: {file: s/i.yml, service: w}}}"
	showingA  = "services: {w: {image: a, environment: {A: '${A:-unset}'}}}"
)

// loadFromAbove loads top/a.yml from another folder.
func loadFromAbove(t *testing.T, inTop files) (*Project, error) {
	t.Helper()
	all := files{"s/v.env": "A=of the working directory"}
	for name, text := range inTop {
		all["top/"+name] = text
	}
	return loadFiles(t, all, Sources{Items: []any{"top/a.yml"}})
}

func TestAVariableInFilesThatOthersName(t *testing.T) {
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a date, included": {files{"a.yml": including, "s/i.yml": "services: {w: {image: a, environment: {A: 2024-01-01}}}\n---\n"}, "2024-01-01"},
		"a date, extended": {files{"a.yml": extending, "s/i.yml": "services: {w: {image: a, environment: {A: 2024-01-01}}}\n---\n"}, "2024-01-01"},
		"a nested env_file": {
			files{"a.yml": including, "s/i.yml": "include: [{path: t/j.yml, env_file: v.env}]", "s/v.env": "A=é", "s/t/j.yml": showingA}, "é",
		},
		"a nested project_directory": {
			files{"a.yml": including, "s/i.yml": "include: [{path: j.yml, project_directory: p$$}]", "s/p$/.env": "A=p", "s/j.yml": showingA}, "p",
		},
		"a path from .env":      {files{"a.yml": including, "s/.env": "A=j", "s/i.yml": "include: ['${A}.yml']", "s/j.yml": showingA}, "j"},
		"no value":              {files{"a.yml": including, "s/.env": "A=a$$b", "s/i.yml": "services: {w: {image: a, environment: {A: }}}"}, "a$b"},
		"a folder called .env":  {files{"a.yml": including, "s/.env/pyvenv.cfg": "", "s/i.yml": showingA}, "unset"},
		"a list by its anchor":  {files{"a.yml": "x-i: &i [s/i.yml]\ninclude: *i", "s/i.yml": showingA}, "unset"},
		"an empty file":         {files{"a.yml": including + "\n" + showingA, "s/i.yml": "# Nothing yet"}, "unset"},
		"an included base":      {files{"a.yml": including + "\nservices: {w: {extends: b}}", "s/i.yml": "services: {b: {image: a, environment: {A: b}}}"}, "b"},
		"a base of a base":      {files{"a.yml": extending, "s/i.yml": extending, "s/s/i.yml": "services: {w: {image: a, env_file: v.env}}", "s/s/v.env": "A=far"}, "far"},
		"under an anchor":       {files{"a.yml": "x-b: &b {file: s/i.yml, service: w}\nservices: {v: {extends: *b}, w: {extends: *b}}", "s/i.yml": showingA}, "unset"},
		"an unused base's base": {files{"a.yml": extending, "s/i.yml": "services: {w: {image: a, environment: {A: w}}, o: {extends: {file: no.yml, service: o}}}"}, "w"},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := loadFromAbove(t, c.files)
			if err != nil {
				t.Fatal(err)
			}
			if got := lastContainer(p).Env; !slices.Equal(got, []string{"A=" + c.want}) {
				t.Errorf("got %v, want %q", got, c.want)
			}
		})
	}
}

func TestAnIncludedFileKeepsItsFolderAndVariables(t *testing.T) {
	text := "services: {w: {image: a, volumes: ['./d:/d']}}\nsecrets: {s: {environment: A}}"
	p, err := loadFromAbove(t, files{"a.yml": including, "s/.env": "A=beside", "s/i.yml": text})
	if err != nil {
		t.Fatal(err)
	}
	secret := p.Data[0].Spec.Data
	want, _ := filepath.Abs("top/s/d")
	if source := lastContainer(p).Mounts[0].Source; string(secret) != "beside" || source != want {
		t.Errorf("got the secret %q and the mount %s", secret, source)
	}
}

func TestFaultsInFilesThatOthersName(t *testing.T) {
	huge := strings.Repeat("#", ansible.MaxInputBytes+1)
	for want, all := range map[string]files{
		"s/i.yml is larger than the limit": {"a.yml": including, "s/i.yml": huge},
		"i.yml is larger than":             {"a.yml": extending, "s/i.yml": huge},
		".env is larger than the limit":    {"a.yml": including, "s/i.yml": "{}", "s/.env": huge},
		"CR alone":                         {"a.yml": including, "s/i.yml": "{}", "s/.env": "A=1\rB=2"},
		"in a cycle":                       {"a.yml": including, "s/i.yml": "include: [../a.yml]"},
		"s/i.yml: no such file":            {"a.yml": including},
		"Additional property envfile":      {"a.yml": "include: [{path: i.yml, envfile: v.env}]", "i.yml": "{}"},
		"top/no is no folder":              {"a.yml": "include: [{path: i.yml, project_directory: no}]", "i.yml": "{}"},
		"s/i.yml: it holds more than one":  {"a.yml": extending, "s/i.yml": showingA + "\n---\n" + showingA},
		"s/i.yml: services.w.imagee":       {"a.yml": including, "s/i.yml": "services: {w: {imagee: a}}"},
		"top/s/i.yml":                      {"a.yml": extending, "s/i.yml": "services: {other: {}}"},
	} {
		if _, err := loadFromAbove(t, all); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
