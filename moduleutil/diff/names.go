package diff

import (
	"strings"
)

// Respell returns a copy of wanted in which each of the rules' Names has the spelling that
// it has in current, if both mean one resource. Normalize cannot do so: two ARNs may end alike.
func (r Rules) Respell(wanted, current any) map[string]any {
	respelt, _ := Plain(wanted).(map[string]any)
	known := Plain(current)
	for _, path := range r.Names {
		keys := strings.Split(path, ".")
		eachText(known, keys, func(_ map[string]any, _, spelling string) {
			eachText(respelt, keys, func(holder map[string]any, key, given string) {
				if SameName(given, spelling) {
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

// SameName reports whether two names or ARNs mean one resource. Two ARNs must match in full.
func SameName(a, b string) bool {
	return a == b || isARN(a) != isARN(b) && ShortName(a) == ShortName(b)
}

// ShortName returns what follows the last slash of an ARN, or a name as it is.
func ShortName(nameOrARN string) string {
	return nameOrARN[strings.LastIndexByte(nameOrARN, '/')+1:]
}

func isARN(text string) bool { return strings.HasPrefix(text, "arn:") && strings.Count(text, ":") >= 5 }
