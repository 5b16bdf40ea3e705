package document

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"longshore.containers/moduleutil/diff"
)

var wordBreaks = sync.OnceValue(func() [3]*regexp.Regexp {
	return [3]*regexp.Regexp{
		regexp.MustCompile(`[A-Z]{3,}s$`),
		regexp.MustCompile(`(.)([A-Z][a-z]+)`),
		regexp.MustCompile(`([a-z0-9])([A-Z])`),
	}
})

// SnakeCase returns a copy of doc with its keys spelt as Ansible's
// camel_dict_to_snake_dict spells them. The values under the keys in verbatim,
// at any depth, hold the user's own keys and are left alone.
func SnakeCase(doc Doc, verbatim ...string) Doc {
	return asDoc(snakeValue(diff.Plain(doc), verbatim))
}

func snakeValue(value any, verbatim []string) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = snakeValue(item, verbatim)
		}
	case map[string]any:
		renamed := make(map[string]any, len(value))
		for key, item := range value {
			if !slices.Contains(verbatim, key) {
				item = snakeValue(item, verbatim)
			}
			renamed[SnakeKey(key)] = item
		}
		return renamed
	}
	return value
}

// SnakeKey spells one key as [SnakeCase] does.
func SnakeKey(key string) string {
	breaks := wordBreaks()
	snake := breaks[0].ReplaceAllStringFunc(key, func(plural string) string { return "_" + strings.ToLower(plural) })
	if !strings.HasPrefix(key, "_") {
		snake = strings.TrimPrefix(snake, "_")
	}
	snake = breaks[1].ReplaceAllString(snake, "${1}_${2}")
	return strings.ToLower(breaks[2].ReplaceAllString(snake, "${1}_${2}"))
}
