// Package docgen generates a module's main, stubs and reference page from its source.
package docgen

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
)

// root is the repository as seen from modules/<name>, where a module's tests run.
const root = "../.."

// Check fails if the files generated from a module's source are stale: its
// mains, stubs, doc fragments, action plugins, reference page and entries in meta/runtime.yml. With
// UPDATE_DOCS set it rewrites them. R is the module's result struct.
// It also validates the module's examples against its options.
func Check[R, O any](t *testing.T, module ansible.Module[O]) {
	t.Helper()
	spec := argspec.For[O]()
	source := &comments{t: t}
	doc := moduleDoc{name: module.Name, family: familyOf[O](t), oldNames: module.OldNames, spec: spec}
	doc.summary, doc.description = source.ofPackage()
	doc.options = append(source.options(spec), source.options(argspec.For[ansible.RunnerOptions]())...)
	doc.returns = source.returns(reflect.TypeFor[R]())
	doc.examples = read(t, "examples.yml")
	checkExamples(t, doc)

	for _, name := range append([]string{module.Name}, module.OldNames...) {
		golden(t, "plugins/modules/"+name+".py", doc.stub(t, name))
		golden(t, "plugins/action/"+name+".py", fmt.Sprintf(actionLayout, generated, module.Name, doc.family))
	}
	_, shared := doc.byFragment()
	for name, options := range shared {
		golden(t, "plugins/doc_fragments/"+name+".py", fragment(t, options))
	}
	golden(t, "docs/modules/"+module.Name+".md", doc.page())
	golden(t, "meta/runtime.yml", "# "+generated+"\n"+toYAML(t, map[string]any{"requires_ansible": ">=2.14.0", "action_groups": actionGroups(t)}))
	checkMains(t, doc)
}

type moduleDoc struct {
	name, family, summary, examples string
	oldNames, description           []string
	spec                            *argspec.Spec
	options                         []optionDoc
	returns                         []returnDoc
}

type optionDoc struct {
	argspec.Option
	description string
	nested      []optionDoc
}

type returnDoc struct {
	name, description, returned string
	kind, elements              argspec.Type
	keptOnFailure               bool
	nested                      []returnDoc
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func golden(t *testing.T, path, want string) {
	t.Helper()
	file := filepath.Join(root, path)
	got, _ := os.ReadFile(file) // A missing file is just stale.
	switch {
	case string(got) == want:
	case os.Getenv("UPDATE_DOCS") == "":
		t.Errorf("%s is stale; run `make docs` (-file +source):\n%s", path, cmp.Diff(string(got), want))
	default:
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(want), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

var declaredFamily = regexp.MustCompile(`family = "(\w+)"`)

// actionGroups returns the names of the action plugins that exist, by family.
func actionGroups(t *testing.T) map[string][]string {
	t.Helper()
	plugins, err := filepath.Glob(filepath.Join(root, "plugins/action/*.py"))
	if err != nil {
		t.Fatal(err)
	}
	groups := map[string][]string{}
	for _, plugin := range plugins {
		family := declaredFamily.FindStringSubmatch(read(t, plugin))
		if family != nil { // A plugin without one is stale, which its own module's test reports.
			groups[family[1]] = append(groups[family[1]], strings.TrimSuffix(filepath.Base(plugin), ".py"))
		}
	}
	return groups
}
