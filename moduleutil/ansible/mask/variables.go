package mask

import (
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// variable is an environment variable of a container.
type variable struct{ name, value string }

// isEnvironment reports whether a key holds variables, in the options, a Compose file or a reply of AWS or Docker.
func isEnvironment(key string) bool {
	return strings.EqualFold(key, "env") || strings.EqualFold(key, "environment")
}

// eachEnvironment calls visit with every dict and key under which a document has variables.
func eachEnvironment(document any, visit func(holder map[string]any, key string)) {
	switch document := document.(type) {
	case []any:
		for _, item := range document {
			eachEnvironment(item, visit)
		}
	case map[string]any:
		for key, item := range document {
			eachEnvironment(item, visit) // A service may be named env.
			text, isText := item.(string)
			isLabel := isText && !strings.Contains(text, "=") // As in the tag env: prod.
			if isEnvironment(key) && !isLabel {
				visit(document, key)
			}
		}
	}
}

// rewriteVariables replaces, in place, the value of each variable in a document.
func rewriteVariables(document any, rewrite func(variable) string) {
	eachEnvironment(document, func(holder map[string]any, key string) {
		byName, isDict := holder[key].(map[string]any)
		if !isDict {
			holder[key] = rewriteEntries(holder[key], rewrite)
		}
		for name := range byName {
			rewriteValue(byName, name, name, rewrite)
		}
	})
}

// rewriteEntries takes NAME=value, a dict with a name and a value, or a list of those.
func rewriteEntries(entries any, rewrite func(variable) string) any {
	switch entries := entries.(type) {
	case []any:
		for i, entry := range entries {
			entries[i] = rewriteEntries(entry, rewrite)
		}
	case string:
		if name, value, hasValue := strings.Cut(entries, "="); hasValue {
			return name + "=" + rewrite(variable{name, value})
		}
	case map[string]any:
		name, named := entries["name"]
		for key := range entries {
			switch {
			case !named:
				rewriteValue(entries, key, key, rewrite)
			case key != "name":
				rewriteValue(entries, key, pyvalue.Str(name), rewrite)
			}
		}
	}
	return entries
}

func rewriteValue(holder map[string]any, key, name string, rewrite func(variable) string) {
	if holder[key] == nil {
		return
	}
	value, isText := holder[key].(string)
	if !isText {
		value = pyvalue.JSON(holder[key])
	}
	if rewritten := rewrite(variable{name, value}); rewritten != value {
		holder[key] = rewritten
	}
}

// echoReplacer hides the ways in which an error quotes a variable. The
// bare value stays, since it may well be the name of something that the message is about.
func echoReplacer(variables []variable) func(string) string {
	masked := map[string]string{}
	for _, v := range variables {
		if len(v.value) < ShortestPart {
			continue
		}
		for _, value := range quotings(v.value) {
			for _, around := range [][2]string{{v.name + "=", ""}, {`"`, `"`}, {`'`, `'`}, {`\"`, `\"`}} {
				masked[around[0]+value+around[1]] = around[0] + partial + around[1]
			}
		}
	}
	echoes := newSearcher(slices.Collect(maps.Keys(masked)))
	return func(text string) string {
		return echoes.replace(text, func(echo string) string { return masked[echo] })
	}
}
