package mask

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// Variable is an environment variable of a container.
type Variable struct{ name, Value string }

// LooksSecret goes by the name. A name such as DB_PASSWORD_FILE only says where a secret is.
func (v Variable) LooksSecret() bool {
	name := strings.ToLower(v.name)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 || slices.Contains([]string{"file", "path", "dir"}, words[len(words)-1]) {
		return false
	}
	for _, part := range []string{"password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "accesskey", "privatekey"} {
		if strings.Contains(name, part) {
			return true
		}
	}
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"pass", "pwd", "pw", "key", "keys", "auth", "authorization", "creds", "dsn", "salt", "pat", "cookie"}, word)
	})
}

// Secrets returns what must be hidden wherever it shows. A flag or a small number, as in TOKEN_TTL=60, would only garble other text.
func (v Variable) Secrets() []string {
	found := slices.DeleteFunc(passwordsIn(v.Value), func(password string) bool { return len(password) < 4 })
	_, notFlag := strconv.ParseBool(v.Value)
	if v.LooksSecret() && len(v.Value) >= 4 && notFlag != nil {
		found = append(found, v.Value)
	}
	return found
}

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

// RewriteVariables replaces, in place, the value of each variable in a document.
func RewriteVariables(document any, rewrite func(Variable) string) {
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
func rewriteEntries(entries any, rewrite func(Variable) string) any {
	switch entries := entries.(type) {
	case []any:
		for i, entry := range entries {
			entries[i] = rewriteEntries(entry, rewrite)
		}
	case string:
		if name, value, hasValue := strings.Cut(entries, "="); hasValue {
			return name + "=" + rewrite(Variable{name, value})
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

func rewriteValue(holder map[string]any, key, name string, rewrite func(Variable) string) {
	if holder[key] == nil {
		return
	}
	value, isText := holder[key].(string)
	if !isText {
		value = pyvalue.JSON(holder[key])
	}
	if rewritten := rewrite(Variable{name, value}); rewritten != value {
		holder[key] = rewritten
	}
}

func VariablesIn(documents []any) (found []Variable) {
	for _, document := range documents {
		RewriteVariables(diff.Plain(document), func(v Variable) string {
			found = append(found, v)
			return v.Value
		})
	}
	return found
}

// WithoutVariables removes every environment from a document, in place.
func WithoutVariables(document any) any {
	eachEnvironment(document, func(holder map[string]any, key string) { delete(holder, key) })
	return document
}

// Echoes returns a replacer for the ways in which an error quotes a variable. The
// bare value stays, since it may well be the name of something that the message is about.
func Echoes(variables []Variable) *strings.Replacer {
	slices.SortFunc(variables, func(a, b Variable) int { return len(b.Value) - len(a.Value) })
	var pairs []string
	for _, v := range variables {
		if len(v.Value) < shortestPart {
			continue
		}
		for _, value := range quotings(v.Value) {
			for _, around := range [][2]string{{v.name + "=", ""}, {`"`, `"`}, {`'`, `'`}, {`\"`, `\"`}} {
				pairs = append(pairs, around[0]+value+around[1], around[0]+Partial+around[1])
			}
		}
	}
	return strings.NewReplacer(pairs...)
}
