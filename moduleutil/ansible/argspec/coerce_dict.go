package argspec

import (
	"errors"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

func toDict(value any) (any, error) {
	if dict, ok := value.(*pyvalue.Dict); ok {
		return dict, nil
	}
	text, ok := value.(string)
	switch {
	case !ok:
		return nil, cannotConvert(value, "a dict")
	case strings.HasPrefix(text, "{"):
		if dict, err := pyvalue.ParseJSON(text); err == nil {
			return dict, nil
		}
		if dict, err := pyvalue.ParseLiteral(text); err == nil {
			return dict, nil
		}
		return nil, errors.New("unable to evaluate string as dictionary")
	case strings.Contains(text, "="):
		return parsePairs(text)
	}
	return nil, errors.New("dictionary requested, could not parse JSON or key=value")
}

func parsePairs(text string) (any, error) {
	dict := &pyvalue.Dict{}
	for _, pair := range splitPairs(strings.TrimSpace(text)) {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, errors.New(`unable to evaluate string in the "key=value" format as dictionary`)
		}
		dict.Set(key, value)
	}
	return dict, nil
}

// splitPairs cuts at commas and spaces that are neither quoted nor escaped.
func splitPairs(text string) []string {
	var (
		pairs   []string
		pair    strings.Builder
		quote   rune
		escaped bool
	)
	flush := func() {
		if pair.Len() > 0 {
			pairs = append(pairs, pair.String())
		}
		pair.Reset()
	}
	for _, r := range text {
		switch {
		case escaped:
			pair.WriteRune(r)
			escaped = false
		case r == '\\':
			escaped = true
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == ',' || r == ' '):
			flush()
		default:
			pair.WriteRune(r)
		}
	}
	flush()
	return pairs
}
