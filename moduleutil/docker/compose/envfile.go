package compose

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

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
	`(unterminated quoted value|unexpected character) .*`,
}, "|"))

// withoutValues returns a message on one line, without the text that it quotes.
func withoutValues(message string) string {
	return strings.Join(strings.Fields(quotedValues.ReplaceAllString(message, "$1$2$3$4$5$6$7$8$9${10}${11}")), " ")
}

// checkEnvFiles looks at every env_file before the loader does, which would read one of any size, and drops those at fault.
func (p *Project) checkEnvFiles(config map[string]any) (faults []error) {
	services := mapping(config["services"])
	for _, name := range slices.Sorted(maps.Keys(services)) {
		named := mapping(services[name])["env_file"]
		for _, item := range append([]any{named}, sequence(named)...) {
			path, _ := item.(string)
			if path == "" { // The loader says what is wrong, if anything is.
				continue
			}
			text, err := ansible.ReadFile(resolve(p.folder, path))
			if err = cmp.Or(err, checkLineEnds(path, text)); err != nil {
				faults = append(faults, fmt.Errorf("services.%s.env_file: %w", name, err))
				delete(mapping(services[name]), "env_file")
			}
		}
	}
	return faults
}

// checkLineEnds refuses a file of which a parser would take all the lines for the first variable's value.
func checkLineEnds(path string, text []byte) error {
	if strings.Contains(strings.ReplaceAll(strings.TrimRight(string(text), "\r"), "\r\n", ""), "\r") {
		return fmt.Errorf("%s has lines that end in CR alone; save it with LF or CRLF", path)
	}
	return nil
}
