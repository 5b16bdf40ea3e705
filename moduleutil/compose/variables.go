package compose

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/docker/cli/cli/compose/template"
	"github.com/docker/cli/cli/compose/types"

	"longshore.containers/moduleutil/ansible"
)

// quotedValues match where the loader and its YAML parser quote a file's text, which may be a password. The groups are what stays.
var quotedValues = regexp.MustCompile(`(?s)` + strings.Join([]string{
	`(no variable name) on line '.*`,
	`(invalid utf8 bytes at line \d+): .*`,
	`(variable) '.*'( contains whitespaces)`,
	`(: "required variable .*)`,
	`: ".*"([;.] [Yy]ou may need to escape)`,
	`(unknown anchor) '.*'( referenced)`,
	`(invalid map key): .*`,
	"(cannot (?:decode|unmarshal) !!\\w+) `.*`",
}, "|"))

// withoutValues returns a message on one line, without the text that it quotes.
func withoutValues(message string) string {
	return strings.Join(strings.Fields(quotedValues.ReplaceAllString(message, "$1$2$3$4$5$6$7$8$9${10}")), " ")
}

// checkEnvFiles looks at every env_file before the loader does, which would read one of any size.
func checkEnvFiles(details types.ConfigDetails) error {
	for _, file := range details.ConfigFiles {
		services := mapping(file.Config["services"])
		for _, name := range slices.Sorted(maps.Keys(services)) {
			named := mapping(services[name])["env_file"]
			items, isList := named.([]any)
			if !isList {
				items = []any{named}
			}
			for _, item := range items {
				if err := checkEnvFile(item, details); err != nil {
					return fmt.Errorf("%s: services.%s.env_file: %w", file.Filename, name, err)
				}
			}
		}
	}
	return nil
}

func checkEnvFile(item any, details types.ConfigDetails) error {
	written, _ := item.(string)
	path, _ := template.Substitute(written, details.LookupEnv)
	if path == "" { // The loader says what is wrong, if anything is.
		return nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(details.WorkingDir, path)
	}
	text, err := ansible.ReadFile(path)
	if err != nil {
		return err
	}
	// The loader would take all the lines for the first variable's value.
	if strings.Contains(strings.ReplaceAll(strings.TrimRight(string(text), "\r"), "\r\n", ""), "\r") {
		return fmt.Errorf("%s has lines that end in CR alone; save it with LF or CRLF", path)
	}
	return nil
}
