package mask

import (
	"slices"
	"strings"
)

// Sides masks both sides of a diff in place: secrets and, if the task failed, every variable's value. A hidden value that changes says so.
func (m *Masker) Sides(before, after map[string]any, failed bool) {
	// Each value is first wrapped rather than hidden, so that one pass can tell which have changed.
	const fence = "\x00hidden\x00"
	for _, side := range []map[string]any{before, after} {
		rewriteVariables(side, func(v variable) string {
			if v.value != "" && (failed || isSecretName(v.name)) {
				return fence + v.value
			}
			return v.value
		})
	}
	hide := func(text string) string {
		if name, _, isFenced := strings.Cut(text, fence); isFenced {
			return m.Text(name) + partial
		}
		return m.Text(text)
	}
	was := map[string][]string{}
	rewriteLeaves("", before, func(place string, leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return m.Value(leaf)
		}
		masked := hide(text)
		was[place+masked] = append(was[place+masked], text)
		return masked
	})
	rewriteLeaves("", after, func(place string, leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return m.Value(leaf)
		}
		masked := hide(text)
		if old := was[place+masked]; len(old) > 0 && !slices.Contains(old, text) {
			return masked + " (changed)"
		}
		return masked
	})
}

// counterparts returns what stands on one side of a change where the other side has a secret. When ${PASSWORD}
// in a command is rotated, only its new value is known, and the old one is still the live password.
// It changes its arguments.
func (m *Masker) counterparts(before, after map[string]any) (found []string) {
	was, now := textsByPlace(before), textsByPlace(after)
	for place := range now {
		found = slices.Concat(found, m.replacedBy(was[place], now[place]), m.replacedBy(now[place], was[place]))
	}
	return slices.DeleteFunc(found, func(text string) bool { return !isWorthHiding(text) })
}

// textsByPlace leaves out secret-looking variables, which are masked by their names.
func textsByPlace(side map[string]any) map[string][]string {
	rewriteVariables(side, func(v variable) string {
		if isSecretName(v.name) {
			return ""
		}
		return v.value
	})
	texts := map[string][]string{}
	rewriteLeaves("", side, func(place string, leaf any) any {
		text, _ := leaf.(string)
		if name, _, hasValue := strings.Cut(text, "="); hasValue && isEnvironment(place[strings.LastIndex(place, "/")+1:]) {
			place += "/" + name
		}
		texts[place] = append(texts[place], text)
		return leaf
	})
	return texts
}

// replacedBy returns what the texts in old have in the place of the secrets in updated.
func (m *Masker) replacedBy(old, updated []string) (found []string) {
	gone := slices.DeleteFunc(slices.Clone(old), func(text string) bool { return slices.Contains(updated, text) || m.Text(text) != text && len(old) > 1 })
	for i, text := range updated {
		masked := m.forms().replace(text, hidden)
		if masked == text || slices.Contains(old, text) {
			continue
		}
		candidates := gone
		if i > 0 && masked == partial { // A whole argument: its counterpart follows the same flag.
			if at := slices.Index(old, updated[i-1]); at >= 0 && at+1 < len(old) && slices.Contains(gone, old[at+1]) {
				candidates = old[at+1 : at+2]
			} else if isFlag(updated[i-1]) { // The flag is gone, or has another name.
				candidates = slices.DeleteFunc(slices.Clone(gone), func(word string) bool {
					at := slices.Index(old, word)
					return at == 0 && len(old) > 1 || strings.HasPrefix(word, "--") && !strings.Contains(word, "=")
				})
			}
		}
		for _, candidate := range candidates {
			found = append(found, m.between(masked, candidate)...)
		}
	}
	return found
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// between returns the parts of text that stand where masked has its masks, found by the words around each.
func (m *Masker) between(masked, text string) (found []string) {
	const contextLength = 12
	around := strings.Split(masked, partial)
	for i, before := range around[:len(around)-1] {
		before = before[strings.LastIndex(before, "\n")+1:]
		if strings.Contains(masked, "\n") && before == "" { // Nothing tells which line of a file it was.
			continue
		}
		_, line, isThere := strings.Cut(text, before[max(0, len(before)-contextLength):])
		if !isThere {
			continue
		}
		line, _, _ = strings.Cut(line, "\n")
		if after := around[i+1]; after != "" {
			if end := strings.Index(line, after[:min(len(after), contextLength)]); end >= 0 {
				line = line[:end]
			} else {
				line, _, _ = strings.Cut(line, after[:1])
			}
		}
		if m.Text(line) == line {
			found = append(found, line)
		}
	}
	return found
}
