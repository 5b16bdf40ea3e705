package mask

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

const (
	// ShortestPart is the length from which a part of a secret, such as one line, is hidden on its own.
	ShortestPart = 6
	// longestInURL is the length up to which a secret is also looked for as it would stand in a URL.
	longestInURL = 4 << 10
)

// quotings returns text as a message may quote it: as it is, or escaped by Go, Python or JSON.
func quotings(text string) []string {
	spellings := []string{text}
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"'\<>&`, r) }
	if !strings.ContainsFunc(text, needsEscape) {
		return spellings
	}
	// A long file is found line by line, quoted or not. Escaped as a whole, it would take many times its size.
	if len(text) > longestInURL && strings.Contains(strings.TrimSpace(text), "\n") {
		return spellings
	}
	sent, _ := json.Marshal(text) // As in a request to the engine, with <, > and & escaped.
	for _, quoted := range []string{strconv.Quote(text), pyvalue.Repr(text), pyvalue.JSON(text), string(sent)} {
		if spelling := quoted[1 : len(quoted)-1]; !slices.Contains(spellings, spelling) {
			spellings = append(spellings, spelling)
		}
	}
	return spellings
}

// formsOf returns what a program that was given the secret might print.
func formsOf(secret string) []string {
	whole := slices.Compact([]string{secret, strings.TrimSpace(secret)})
	var parts []string
	if utf8.ValidString(secret) || len(secret) <= longestInURL {
		parts = partsOf(secret)
	}
	for _, text := range whole {
		parts = append(parts, base64.RawStdEncoding.EncodeToString([]byte(text)))
		if len(text) <= longestInURL {
			parts = append(parts, url.QueryEscape(text), url.PathEscape(text))
		}
	}
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(secret), ""), "="))
	if err == nil && isText(decoded) {
		parts = append(parts, partsOf(string(decoded))...)
	}
	return append(slices.DeleteFunc(parts, func(part string) bool { return len(part) < ShortestPart }), whole...)
}

// partsOf returns a secret on one line, its lines, and the values in lines such as password=x or "key": "x".
func partsOf(secret string) []string {
	parts := append(passwordsIn(secret), strings.Join(strings.Fields(secret), " "))
	for line := range strings.Lines(secret) {
		parts = append(parts, strings.TrimSpace(line))
		if at := strings.IndexAny(line, "=:"); at >= 0 {
			parts = append(parts, strings.Trim(line[at+1:], " \t\r\n\"',;"))
			parts = append(parts, valueIn(line[at+1:]))
		}
	}
	return parts
}

// valueIn returns what an env or YAML file means by the rest of a line: no comment, quotes or escapes.
func valueIn(written string) string {
	written = strings.TrimSpace(written)
	if written == "" || written[0] != '"' && written[0] != '\'' {
		value, _, _ := strings.Cut(written, " #")
		return strings.TrimSpace(value)
	}
	var value strings.Builder
	for quote, at := written[0], 1; at < len(written) && written[at] != quote; at++ {
		next := written[min(at+1, len(written)-1)]
		isEscape := written[at] == '\\' && (next == quote || quote == '"' && (next == '$' || next == '\\'))
		if isEscape || quote == '"' && written[at] == '$' && next == '$' {
			at = min(at+1, len(written)-1)
		}
		value.WriteByte(written[at])
	}
	return value.String()
}

func isText(data []byte) bool {
	return utf8.Valid(data) && !strings.ContainsFunc(string(data), func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.IsSpace(r) })
}
