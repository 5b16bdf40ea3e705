package pyvalue

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Str is Python's str(). It also takes what Plain returns.
func Str(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return Repr(value)
}

// Repr is Python's repr(). It also takes what Plain returns.
func Repr(value any) string { return python.format(value) }

// JSON is Python's json.dumps(): one line, all ASCII. It also takes what Plain returns.
func JSON(value any) string { return json.format(value) }

// A notation is one way to write values down.
type notation struct {
	null, yes, no, infinity, nan string
	quote                        func(*strings.Builder, string)
}

var (
	python = notation{"None", "True", "False", "inf", "nan", quotePython}
	json   = notation{"null", "true", "false", "Infinity", "NaN", quoteJSON}
)

func (n notation) format(value any) string {
	var out strings.Builder
	n.write(&out, value)
	return out.String()
}

func (n notation) write(out *strings.Builder, value any) {
	switch value := value.(type) {
	case nil:
		out.WriteString(n.null)
	case bool:
		if value {
			out.WriteString(n.yes)
		} else {
			out.WriteString(n.no)
		}
	case string:
		n.quote(out, value)
	case float64:
		out.WriteString(n.float(value))
	case []any:
		out.WriteByte('[')
		for i, item := range value {
			if i > 0 {
				out.WriteString(", ")
			}
			n.write(out, item)
		}
		out.WriteByte(']')
	case map[string]any:
		n.write(out, &Dict{keys: slices.Sorted(maps.Keys(value)), values: value})
	case *Dict:
		out.WriteByte('{')
		for i, key := range value.keys {
			if i > 0 {
				out.WriteString(", ")
			}
			n.quote(out, key)
			out.WriteString(": ")
			n.write(out, value.values[key])
		}
		out.WriteByte('}')
	default:
		fmt.Fprint(out, value)
	}
}

func (n notation) float(number float64) string {
	switch size := math.Abs(number); {
	case math.IsNaN(number):
		return n.nan
	case math.IsInf(number, 1):
		return n.infinity
	case math.IsInf(number, -1):
		return "-" + n.infinity
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(number, 'e', -1, 64)
	case number == math.Trunc(number):
		return strconv.FormatFloat(number, 'f', 1, 64)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func quotePython(out *strings.Builder, text string) {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	out.WriteRune(quote)
	for _, r := range text {
		switch control := strings.IndexRune("\n\r\t", r); {
		case r == quote || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case control >= 0:
			out.WriteByte('\\')
			out.WriteByte("nrt"[control])
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xff:
			fmt.Fprintf(out, `\x%02x`, r)
		case r <= 0xffff:
			fmt.Fprintf(out, `\u%04x`, r)
		default:
			fmt.Fprintf(out, `\U%08x`, r)
		}
	}
	out.WriteRune(quote)
}

func quoteJSON(out *strings.Builder, text string) {
	out.WriteByte('"')
	for _, r := range text {
		switch short := strings.IndexRune("\"\\\n\r\t\b\f", r); {
		case short >= 0:
			out.WriteByte('\\')
			out.WriteByte(`"\nrtbf`[short])
		case r >= ' ' && r <= '~':
			out.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(out, `\u%04x`, unit)
			}
		}
	}
	out.WriteByte('"')
}
