package pyvalue

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

const (
	// MaxDepth is how deeply lists and dicts may nest.
	MaxDepth = 100
	// MaxDigits is how long a number may be. It is Python's own limit.
	MaxDigits = 4300
)

// ParseJSON is Python's json.loads(), which also takes NaN and Infinity.
// An error gives a position and never quotes the text, which may hold secrets.
func ParseJSON(text string) (any, error) {
	return (&parser{text: text, notation: json}).document()
}

// ParseLiteral reads Python source such as {'a': (1, True)}.
// Tuples become lists, and keys become strings.
func ParseLiteral(text string) (any, error) {
	return (&parser{text: text, notation: python, literal: true}).document()
}

// One parser serves both notations: encoding/json loses key order and refuses
// Infinity, and gjson forgives malformed text.
type parser struct {
	notation
	literal bool
	text    string
	at      int
	depth   int
}

func (p *parser) document() (any, error) {
	value, err := p.value()
	if p.skipSpace(); err == nil && p.at < len(p.text) {
		return nil, p.unexpected()
	}
	return value, err
}

func (p *parser) unexpected() error {
	if p.at >= len(p.text) {
		return fmt.Errorf("unexpected end after %d bytes", len(p.text))
	}
	return fmt.Errorf("unexpected character at byte %d", p.at+1)
}

func (p *parser) skipSpace() {
	for p.at < len(p.text) && strings.IndexByte(" \t\r\n", p.text[p.at]) >= 0 {
		p.at++
	}
}

func (p *parser) take(token string) bool {
	p.skipSpace()
	found := strings.HasPrefix(p.text[p.at:], token)
	if found {
		p.at += len(token)
	}
	return found
}

func (p *parser) value() (any, error) {
	switch {
	case p.take("{"):
		return p.dict()
	case p.take("["):
		return p.list("]")
	case p.literal && p.take("("):
		return p.list(")")
	case p.take(`"`), p.literal && p.take("'"), p.literal && p.take("u'"):
		return p.string()
	case p.take(p.null):
		return nil, nil
	case p.take(p.yes):
		return true, nil
	case p.take(p.no):
		return false, nil
	case !p.literal && p.take(p.nan):
		return math.NaN(), nil
	case !p.literal && p.take(p.infinity):
		return math.Inf(1), nil
	case !p.literal && p.take("-"+p.infinity):
		return math.Inf(-1), nil
	}
	return p.number()
}

// items calls read for each comma-separated item up to the closing bracket.
func (p *parser) items(closing string, read func() error) error {
	if p.depth++; p.depth > MaxDepth {
		return fmt.Errorf("nested more than %d levels deep", MaxDepth)
	}
	defer func() { p.depth-- }()
	for first := true; ; first = false {
		if (first || p.literal) && p.take(closing) {
			return nil
		}
		if err := read(); err != nil {
			return err
		}
		if p.take(closing) {
			return nil
		}
		if !p.take(",") {
			return p.unexpected()
		}
	}
}

func (p *parser) list(closing string) (any, error) {
	list := []any{}
	err := p.items(closing, func() error {
		item, err := p.value()
		list = append(list, item)
		return err
	})
	return list, err
}

func (p *parser) dict() (any, error) {
	dict := &Dict{}
	err := p.items("}", func() error {
		key, err := p.value()
		if err != nil {
			return err
		}
		if _, isText := key.(string); !isText && !p.literal || !p.take(":") {
			return p.unexpected()
		}
		item, err := p.value()
		dict.Set(Str(key), item)
		return err
	})
	return dict, err
}

// string reads the rest of a string whose opening quote has been taken.
func (p *parser) string() (any, error) {
	start := p.at - 1
	for ; p.at < len(p.text) && p.text[p.at] != p.text[start]; p.at++ {
		if p.text[p.at] == '\\' {
			p.at++
		}
	}
	if p.at >= len(p.text) {
		return nil, p.unexpected()
	}
	p.at++
	quoted := p.text[start:p.at]
	if p.literal {
		return unescapePython(quoted[1 : len(quoted)-1]), nil
	}
	if !gjson.Valid(quoted) {
		return nil, fmt.Errorf("malformed string at byte %d", start+1)
	}
	return gjson.Parse(quoted).Str, nil
}

func unescapePython(text string) string {
	var out strings.Builder
	for text != "" {
		r, _, rest, err := strconv.UnquoteChar(text, 0)
		switch {
		case strings.HasPrefix(text, `\'`), strings.HasPrefix(text, `\"`):
			r, rest = rune(text[1]), text[2:]
		case err != nil: // Python keeps an escape that it does not know.
			r, rest = rune(text[0]), text[1:]
		}
		out.WriteRune(r)
		text = rest
	}
	return out.String()
}

var literalNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?(0+|[1-9]\d*|(\d+\.\d*|\.\d+)([eE][-+]?\d+)?|\d+[eE][-+]?\d+)$`)
})

func (p *parser) number() (any, error) {
	rest := p.text[p.at:]
	token := rest[:len(rest)-len(strings.TrimLeft(rest, "+-.0123456789eE"))]
	if len(token) > MaxDigits {
		return nil, fmt.Errorf("number of more than %d digits at byte %d", MaxDigits, p.at+1)
	}
	if !gjson.Valid(token) && (!p.literal || !literalNumber().MatchString(token)) {
		return nil, p.unexpected()
	}
	p.at += len(token)
	if whole, ok := new(big.Int).SetString(token, 10); ok {
		return whole, nil
	}
	number, _ := strconv.ParseFloat(token, 64) // Out of range gives infinity, as in Python.
	return number, nil
}
