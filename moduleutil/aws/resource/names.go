// Package resource holds what ECS and Batch resources share: names and ARNs, tags and revisions.
package resource

import (
	"fmt"
	"strconv"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
)

// NamePaths are the dotted paths in a document whose values may be a name or an ARN.
type NamePaths []string

// Respell returns a copy of wanted in which the value at each path has the spelling that
// it has in current, if both mean one resource. [diff.Rules] cannot do so: two ARNs may end alike.
func (paths NamePaths) Respell(wanted, current any) map[string]any {
	respelt, _ := diff.Plain(wanted).(map[string]any)
	known := diff.Plain(current)
	for _, path := range paths {
		keys := strings.Split(path, ".")
		eachText(known, keys, func(_ map[string]any, _, spelling string) {
			eachText(respelt, keys, func(holder map[string]any, key, given string) {
				if SameResource(given, spelling) {
					holder[key] = spelling
				}
			})
		})
	}
	return respelt
}

// eachText visits the strings at a path that are not empty.
func eachText(value any, keys []string, visit func(holder map[string]any, key, text string)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachText(item, keys, visit)
		}
	case map[string]any:
		text, _ := value[keys[0]].(string)
		if len(keys) > 1 {
			eachText(value[keys[0]], keys[1:], visit)
		} else if text != "" {
			visit(value, keys[0], text)
		}
	}
}

// SameResource reports whether two names or ARNs mean one resource. Two ARNs must match in full.
func SameResource(a, b string) bool {
	return a == b || isARN(a) != isARN(b) && ShortName(a) == ShortName(b)
}

// ShortName returns what follows the last slash of an ARN, or a name as it is.
func ShortName(nameOrARN string) string {
	return nameOrARN[strings.LastIndexByte(nameOrARN, '/')+1:]
}

func isARN(text string) bool { return strings.HasPrefix(text, "arn:") && strings.Count(text, ":") >= 5 }

// SplitRevision takes apart the name or ARN of a task definition or job definition. A bare family has revision 0.
func SplitRevision(nameOrARN string) (family string, revision int) {
	family, number, _ := strings.Cut(ShortName(nameOrARN), ":")
	revision, _ = strconv.Atoi(number)
	return family, revision
}

// RefuseEmpty fails if the task gives an option as the empty string, which is
// what an unset variable looks like and must not pass for an omitted option.
func RefuseEmpty(task *ansible.Task, option, value string) error {
	if value == "" && task.Given(option) {
		return fmt.Errorf("%s must not be empty", option)
	}
	return nil
}
