package compose

import (
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

const clean = "version: '3.8'\nservices:\n  web:\n    image: app:1\n    env_file: app.env\n    command: |\n      run\n      now\n"

// loadText loads text as compose.yml, in a folder that also has app.env.
func loadText(t *testing.T, text, env string, more ...any) (*Project, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"compose.yml": text, "app.env": env} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Sources{Items: append([]any{"compose.yml"}, more...)}.Load()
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
			project, err := loadText(t, text, "\ufeffA=b\r\n", override)
			if err != nil {
				t.Fatal(err)
			}
			web := project.Services[0]
			got := []any{web.Image, []string(web.Command), *web.Environment["A"], *web.Deploy.Replicas}
			if mismatch := cmp.Diff([]any{"app:1", []string{"run", "now"}, "b", uint64(2)}, got); mismatch != "" {
				t.Error(mismatch)
			}
		})
	}
}

func TestErrorsNameTheFileAndTheKey(t *testing.T) {
	for text, want := range map[string]string{
		"services: {web: {imagee: a}}":                      "services.web.imagee: services.web Additional property imagee is not allowed",
		"services: {web: {deploy: {replicas: many}}}":       "services.web.deploy: error while interpolating services.web.deploy.replicas",
		"services: {ok: {}, web: {ports: ['80:http']}}":     "services.web.ports",
		"services: {web: {stop_grace_period: soon}}":        "services.web.stop_grace_period",
		"services: {web: {volumes: ['/a::/b']}}":            "services.web.volumes: ",
		"services: {web: {volumes_from: [a]}}":              "services.web.volumes_from is not supported in a stack",
		"services: {web: {image: '${UNSET_TAG:?set it}'}}":  "services.web.image: ",
		"services: {web: {env_file: nope.env}}":             "services.web.env_file: open ",
		"services: {web: {env_file: app.env}}":              "services.web.env_file: invalid env file",
		"services: {web: {environment: {1: a}}}":            "services.web.environment has a key that is not text",
		"service: {web: {}}":                                "service: Additional property service is not allowed",
		"volumes: {v: {external: true, driver: x}}":         "volumes.v: conflicting parameters",
		"services:\n\tweb: {}":                              "yaml: line 2",
		"services: {a: {}}\n---\nservices: {b: {image: b}}": "it holds more than one YAML document",
		"": "top-level object must be a mapping",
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
	project, err := loadText(t, "services: {web: {build: ., restart: always, container_name: a, tmpfs: /run, oom_score_adj: 5, ports: ['127.0.0.1:80:80']}}", "")
	if err != nil {
		t.Fatal(err)
	}
	if got := project.Warnings; len(got) != 2 || !strings.Contains(got[0], "ignoring IP-address (127.0.0.1:80:80/tcp)") ||
		got[1] != "compose.yml: a stack ignores these keys: build, container_name, oom_score_adj, tmpfs" {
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
		`"plum$"`:      "escape any $",
		`"${plum"`:     "escape any $",
		`*plum`:        "unknown anchor",
		`{{ plum }}`:   "invalid map key",
		`!!int plum`:   "cannot decode",
		`"${U:?need}"`: "required variable U",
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
		_, err := loadText(t, "services: {web: {env_file: "+named+"}}", unparsable)
		if err == nil || !strings.Contains(err.Error(), "services.web.env_file: ") || !strings.Contains(err.Error(), "limit of 16 MiB") {
			t.Errorf("%s: got %v", named, err)
		}
	}
}
