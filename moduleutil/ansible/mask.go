package ansible

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"longshore.containers/moduleutil/pyvalue"
)

const (
	wholeMask   = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"
	partialMask = "********"
)

// A masker hides secrets in values as Ansible's Python modules do. Keys are left alone.
type masker struct {
	secrets  map[string]bool
	replacer *strings.Replacer
}

func newMasker(lists ...[]string) masker {
	m := masker{secrets: map[string]bool{}}
	var forms []string
	for _, secret := range slices.Concat(lists...) {
		if secret == "" || m.secrets[secret] {
			continue
		}
		m.secrets[secret] = true
		// A message may quote a secret, escaped by Go or as Python would.
		for _, quoted := range []string{`"` + secret + `"`, strconv.Quote(secret), pyvalue.Repr(secret)} {
			forms = append(forms, quoted[1:len(quoted)-1])
		}
	}
	// Longest first, or a secret that starts another would leave that one's tail showing.
	slices.SortStableFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	// Duplicates stay: for a single pair, NewReplacer takes quadratic time on a long, repetitive secret.
	for _, form := range forms {
		pairs = append(pairs, form, partialMask)
	}
	m.replacer = strings.NewReplacer(pairs...)
	return m
}

func (m masker) text(text string) string {
	if m.secrets[text] {
		return wholeMask
	}
	return m.replacer.Replace(text)
}

// object masks in place, and returns its argument.
func (m masker) object(object map[string]any) map[string]any {
	if len(m.secrets) > 0 {
		for key, item := range object {
			object[key] = m.value(item)
		}
	}
	return object
}

func (m masker) value(value any) any {
	switch value := value.(type) {
	case string:
		return m.text(value)
	case int64, float64:
		if digits := pyvalue.Str(value); m.text(digits) != digits {
			return wholeMask
		}
	case []any:
		for i, item := range value {
			value[i] = m.value(item)
		}
	case map[string]any:
		return m.object(value)
	}
	return value
}
