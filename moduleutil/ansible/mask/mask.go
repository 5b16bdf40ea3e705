// Package mask hides secrets and environment variables in text and in documents. It is pure.
package mask

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

const (
	Whole   = "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER"
	Partial = "********"
	// shortestPart is the length from which a part of a secret, such as one line, is hidden on its own.
	shortestPart = 6
)

var urlPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^\s/:@"']*:)([^\s/"]+)@`) })

// A Masker hides secrets in values. Keys are left alone.
type Masker struct {
	// whole holds the secrets as they were given.
	whole map[string]bool
	// replacer is built on first use: most tasks have no text that needs it.
	replacer func() *strings.Replacer
	urls     bool
	// Variables are all that it was made from, secret or not.
	Variables []Variable
}

// Exact hides what Ansible's Python modules do: the secrets' own text, as it is or quoted.
func Exact(secrets []string) Masker {
	return newMasker(secrets, func() []string { return secrets })
}

// Thorough also hides every form that a secret may take, and the passwords in URLs.
func Thorough(secrets, variables []string) Masker {
	m := newMasker(secrets, func() (forms []string) {
		for _, secret := range slices.Concat(secrets, variables) {
			forms = append(forms, formsOf(secret)...)
		}
		return forms
	})
	m.urls = true
	return m
}

func newMasker(secrets []string, forms func() []string) Masker {
	m := Masker{whole: map[string]bool{}, replacer: sync.OnceValue(func() *strings.Replacer { return replacerOf(forms()) })}
	for _, secret := range secrets {
		m.whole[secret] = secret != ""
	}
	return m
}

func replacerOf(forms []string) *strings.Replacer {
	var spellings []string
	slices.Sort(forms)
	for _, form := range slices.Compact(forms) {
		if form != "" {
			spellings = append(spellings, quotings(form)...)
		}
	}
	// Longest first, or a secret that starts another would leave that one's tail showing.
	slices.SortStableFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	// Duplicates stay: for a single pair, NewReplacer takes quadratic time on a long, repetitive secret.
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, Partial)
	}
	return strings.NewReplacer(pairs...)
}

// quotings returns text as a message may quote it: as it is, or escaped by Go, Python or JSON.
func quotings(text string) []string {
	spellings := []string{text}
	sent, _ := json.Marshal(text) // As in a request to the engine, with <, > and & escaped.
	for _, quoted := range []string{strconv.Quote(text), pyvalue.Repr(text), pyvalue.JSON(text), string(sent)} {
		spellings = append(spellings, quoted[1:len(quoted)-1])
	}
	return spellings
}

// formsOf returns what a program that was given the secret might print.
func formsOf(secret string) []string {
	trimmed := strings.TrimSpace(secret)
	parts := partsOf(secret)
	for _, text := range []string{secret, trimmed} {
		parts = append(parts, base64.RawStdEncoding.EncodeToString([]byte(text)), url.QueryEscape(text), url.PathEscape(text))
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(secret), ""), "="))
	if err == nil && isText(decoded) {
		parts = append(parts, partsOf(string(decoded))...)
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestPart })
	return append(parts, secret, trimmed)
}

// partsOf returns a secret on one line, its lines, and the values in lines such as password=x or "key": "x".
func partsOf(secret string) []string {
	parts := append(passwordsIn(secret), strings.Join(strings.Fields(secret), " "))
	for line := range strings.Lines(secret) {
		parts = append(parts, strings.TrimSpace(line))
		if at := strings.IndexAny(line, "=:"); at >= 0 {
			parts = append(parts, strings.Trim(line[at+1:], " \t\r\n\"',;"))
		}
	}
	return parts
}

func isText(data []byte) bool {
	return utf8.Valid(data) && !strings.ContainsFunc(string(data), func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.IsSpace(r) })
}

func passwordsIn(text string) (passwords []string) {
	if strings.Contains(text, "://") {
		for _, match := range urlPassword().FindAllStringSubmatch(text, -1) {
			decoded, _ := url.PathUnescape(match[2])
			passwords = append(passwords, match[2], decoded)
		}
	}
	return passwords
}

func (m Masker) Text(Text string) string {
	if m.whole[Text] {
		return Whole
	}
	if m.urls && strings.Contains(Text, "://") {
		Text = urlPassword().ReplaceAllString(Text, "${1}"+Partial+"@")
	}
	return m.replacer().Replace(Text)
}

// Value masks in place, and returns its argument.
func (m Masker) Value(Value any) any {
	if len(m.whole) == 0 && !m.urls {
		return Value
	}
	return RewriteLeaves("", Value, func(_ string, leaf any) any {
		switch leaf := leaf.(type) {
		case string:
			return m.Text(leaf)
		case int64, float64:
			// As in Ansible. Under the thorough rules, a short secret would take exit codes and counts with it.
			if digits := pyvalue.Str(leaf); m.whole[digits] || !m.urls && m.Text(digits) != digits {
				return Whole
			}
		}
		return leaf
	})
}

// RewriteLeaves replaces, in place, what is neither list nor dict. A leaf's place is
// the keys that lead to it, with the name of each named item on the way.
func RewriteLeaves(place string, value any, rewrite func(place string, leaf any) any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = RewriteLeaves(place, item, rewrite)
		}
		return value
	case map[string]any:
		name, _ := value["name"].(string)
		for key, item := range value {
			value[key] = RewriteLeaves(place+"/"+name+"/"+key, item, rewrite)
		}
		return value
	}
	return rewrite(place, value)
}
