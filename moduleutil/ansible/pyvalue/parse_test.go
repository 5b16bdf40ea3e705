package pyvalue_test

import (
	"encoding/json"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

func TestParseJSONRefuses(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": 1,}`:                    "unexpected character at byte 9",
		`{"secret`:                     "unexpected end",
		`{1: 2}`:                       "unexpected character",
		`["\x"]`:                       "malformed string at byte 2",
		`01`:                           "unexpected character",
		strings.Repeat("[", 1<<20):     "nested more than 100 levels",
		"1" + strings.Repeat("0", 5e3): "more than 4300 digits",
	} {
		if _, err := pyvalue.ParseJSON(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzParse holds the parser to encoding/json, and both notations to a round trip.
func FuzzParse(f *testing.F) {
	f.Add(`{"b": [1, 1.0, -2e-7, null, true], "a": "é\ud83d\ude00\n'\""}`)
	f.Add(`[NaN, -Infinity]`)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = pyvalue.ParseLiteral(text)
		value, err := pyvalue.ParseJSON(text)
		plain := len(text) <= pyvalue.MaxDepth && !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity")
		if plain && json.Valid([]byte(text)) != (err == nil) {
			t.Fatalf("encoding/json disagrees about %q: %v", text, err)
		}
		if err != nil {
			return
		}
		written := pyvalue.JSON(value)
		if again, err := pyvalue.ParseJSON(written); err != nil || !strings.Contains(written, `\ufffd`) && pyvalue.JSON(again) != written {
			t.Fatalf("%s did not survive as JSON: %v", written, err)
		}
		if strings.Contains(written, "NaN") || strings.Contains(written, "Infinity") || strings.Contains(written, `\ufffd`) {
			return
		}
		if again, err := pyvalue.ParseLiteral(pyvalue.Repr(value)); err != nil || pyvalue.JSON(again) != written {
			t.Fatalf("%s did not survive as a literal: %v", written, err)
		}
	})
}
