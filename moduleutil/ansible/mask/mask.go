// Package mask hides secrets and environment variables in text and in documents. It is pure.
//
// A document is a value as [diff.Plain] gives it. Keys are left alone.
package mask

import (
	"slices"
	"strings"
	"sync"

	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/diff"
)

// What stands for a value that is a secret, and for a secret inside a text. Both are Ansible's.
const (
	whole   = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"
	partial = "********"
)

// A Masker hides a set of secrets.
type Masker struct {
	// given holds the secrets as they were given.
	given map[string]bool
	// forms and echoes are built on first use: most tasks have no text that needs them.
	forms    func() *searcher
	echoes   func() func(string) string
	thorough bool
}

// Exact hides what Ansible's Python modules do: the secrets' own text, as it is or quoted.
func Exact(secrets []string) *Masker {
	return newMasker(secrets, func() []string { return secrets })
}

// Sources are what a [Thorough] masker learns from.
type Sources struct {
	Secrets []string
	// Documents, such as specs, are searched for secret-looking variables and for passwords in free text.
	Documents []any
	// Changes are pairs of states. What stood where a secret stands now was a secret too.
	Changes [][2]any
}

// Add adds other's sources.
func (s *Sources) Add(other Sources) {
	s.Secrets, s.Documents, s.Changes = append(s.Secrets, other.Secrets...), append(s.Documents, other.Documents...), append(s.Changes, other.Changes...)
}

// Thorough hides every form that a secret may take, and whatever looks like a password in any text.
func Thorough(from Sources) *Masker {
	var variables []variable
	secrets := slices.Clone(from.Secrets)
	for _, document := range from.Documents {
		plain := diff.Plain(document)
		secrets = append(secrets, passwordsInDocument("", plain)...)
		rewriteVariables(plain, func(v variable) string {
			if variables = append(variables, v); isSecretName(v.name) && isWorthHiding(v.value) {
				secrets = append(secrets, v.value)
			}
			secrets = append(secrets, passwordsIn(v.value)...) // Some forms are known only at a text's start, which NAME= hides.
			return v.value
		})
	}
	build := func(secrets []string) *Masker {
		m := newMasker(from.Secrets, func() (forms []string) {
			for _, secret := range slices.Compact(slices.Sorted(slices.Values(secrets))) {
				forms = append(forms, formsOf(secret)...)
			}
			return forms
		})
		m.thorough, m.echoes = true, sync.OnceValue(func() func(string) string { return echoReplacer(variables) })
		return m
	}
	m := build(secrets)
	if len(secrets) == 0 {
		return m
	}
	var replaced []string
	for _, change := range from.Changes {
		replaced = append(replaced, m.counterparts(diff.Fields(change[0], change[1]))...)
	}
	if len(replaced) == 0 {
		return m
	}
	return build(slices.Concat(secrets, replaced))
}

func newMasker(secrets []string, forms func() []string) *Masker {
	m := &Masker{given: map[string]bool{}, forms: sync.OnceValue(func() *searcher {
		var spellings []string
		for _, form := range slices.Compact(slices.Sorted(slices.Values(forms()))) {
			spellings = append(spellings, quotings(form)...)
		}
		return newSearcher(spellings)
	})}
	for _, secret := range secrets {
		m.given[secret] = secret != ""
	}
	return m
}

func hidden(string) string { return partial }

// Text returns a text without the secrets.
func (m *Masker) Text(text string) string {
	if m.given[text] {
		return whole
	}
	text = m.forms().replace(text, hidden)
	if m.thorough {
		text = rewritePasswords(text, hidden)
	}
	return text
}

// TextsWithSecrets returns the texts of a document that hold one of the secrets, and what they hold of it, sorted.
func (m *Masker) TextsWithSecrets(document any) (texts []string) {
	note := func(found string) string {
		if len(found) >= ShortestPart {
			texts = append(texts, found)
		}
		return hidden(found)
	}
	rewriteLeaves("", document, func(_ string, leaf any) any {
		if text, isText := leaf.(string); isText && m.forms().replace(text, note) != text {
			texts = append(texts, text)
		}
		return leaf
	})
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

// Value masks a document in place, and returns it.
func (m *Masker) Value(value any) any {
	if len(m.given) == 0 && !m.thorough {
		return value
	}
	return rewriteLeaves("", value, func(_ string, leaf any) any {
		switch leaf := leaf.(type) {
		case string:
			return m.Text(leaf)
		case int64, float64:
			// As in Ansible. Under the thorough rules, a short secret would take exit codes and counts with it.
			if digits := pyvalue.Str(leaf); m.given[digits] || !m.thorough && m.Text(digits) != digits {
				return whole
			}
		}
		return leaf
	})
}

// Failure takes secrets and all variables out of a failed result, in place. Ansible prints one in full.
func (m *Masker) Failure(result map[string]any) {
	eachEnvironment(result, func(holder map[string]any, key string) { delete(holder, key) })
	m.Value(result)
	rewriteLeaves("", result, func(place string, leaf any) any {
		if text, isText := leaf.(string); isText && !strings.HasSuffix(place, "/logs") {
			return m.echoes()(text)
		}
		return leaf
	})
}

// HasContent reports whether a document holds anything but flags and nulls.
func HasContent(document any) (found bool) {
	rewriteLeaves("", document, func(_ string, leaf any) any {
		_, isFlag := leaf.(bool)
		found = found || leaf != nil && !isFlag
		return leaf
	})
	return found
}

// rewriteLeaves replaces, in place, what is neither list nor dict. A leaf's place is
// the keys that lead to it, with the name of each named item on the way.
func rewriteLeaves(place string, value any, rewrite func(place string, leaf any) any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = rewriteLeaves(place, item, rewrite)
		}
		return value
	case map[string]any:
		name, _ := value["name"].(string)
		for key, item := range value {
			value[key] = rewriteLeaves(place+"/"+name+"/"+key, item, rewrite)
		}
		return value
	}
	return rewrite(place, value)
}
