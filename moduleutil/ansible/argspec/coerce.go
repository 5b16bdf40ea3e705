package argspec

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"os"
	"os/user"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

var (
	trueWords  = []string{"y", "yes", "on", "1", "true", "t"}
	falseWords = []string{"n", "no", "off", "0", "false", "f"}

	decimalPattern  = lazyPattern(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)
	floatPattern    = lazyPattern(`(?i)^[-+]?((\d(_?\d)*(\.(\d(_?\d)*)?)?|\.\d(_?\d)*)(e[-+]?\d(_?\d)*)?|inf|infinity|nan)$`)
	variablePattern = lazyPattern(`\$(\w+|\{[^}]*\})`)
)

// lazyPattern keeps compilation out of the start-up of tasks that never need the pattern.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Coerce converts a [pyvalue] value as Ansible would for an option of that type.
func Coerce(kind Type, value any) (any, error) {
	switch kind {
	case Str:
		return toStr(value), nil
	case Bool:
		return toBool(value)
	case Int:
		return toInt(value)
	case Float:
		return toFloat(value)
	case List:
		return toList(value)
	case Dict:
		return toDict(value)
	case Path:
		return expandHome(expandVariables(toStr(value))), nil
	case JSON, JSONArg:
		return toJSON(value)
	case Bytes:
		return toSize(value, "Byte")
	case Bits:
		return toSize(value, "Bit")
	case Raw:
		return value, nil
	}
	return nil, fmt.Errorf("unknown type %q", kind)
}

func cannotConvert(value any, target string) error {
	return fmt.Errorf("<class '%s'> cannot be converted to %s", pyvalue.TypeName(value), target)
}

func toStr(value any) string {
	if value == nil {
		return ""
	}
	return pyvalue.Str(value)
}

func toBool(value any) (any, error) {
	text, isText := value.(string)
	number, isNumber := pyvalue.Float(value)
	word := strings.ToLower(strings.TrimSpace(text))
	switch {
	case !isText && !isNumber:
		return nil, cannotConvert(value, "a bool")
	case slices.Contains(trueWords, word), isNumber && number == 1:
		return true, nil
	case slices.Contains(falseWords, word), isNumber && number == 0:
		return false, nil
	}
	return nil, fmt.Errorf("The value '%s' is not a valid boolean. Valid booleans include: %s",
		pyvalue.Str(value), strings.Join(slices.Concat(trueWords, falseWords), ", "))
}

func toInt(value any) (any, error) {
	exact := new(big.Rat)
	switch value := value.(type) {
	case bool, *big.Int:
		return value, nil
	case float64:
		if exact.SetFloat64(value) != nil && exact.IsInt() {
			return exact.Num(), nil
		}
	case string:
		text := strings.ReplaceAll(strings.TrimSpace(value), "_", "")
		if len(text) <= pyvalue.MaxDigits && decimalPattern().MatchString(text) {
			if _, ok := exact.SetString(text); ok && exact.IsInt() {
				return exact.Num(), nil
			}
		}
	}
	return nil, fmt.Errorf(`"%s" cannot be converted to an int`, pyvalue.Repr(value))
}

func toFloat(value any) (any, error) {
	if number, ok := pyvalue.Float(value); ok {
		return number, nil
	}
	text, _ := value.(string)
	if text = strings.TrimSpace(text); !floatPattern().MatchString(text) {
		return nil, cannotConvert(value, "a float")
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if errors.Is(err, strconv.ErrSyntax) { // Only a signed NaN gets here.
		return math.NaN(), nil
	}
	return number, nil
}

func toList(value any) (any, error) {
	switch value := value.(type) {
	case []any:
		return value, nil
	case string:
		var list []any
		for item := range strings.SplitSeq(value, ",") {
			list = append(list, item)
		}
		return list, nil
	case bool, *big.Int, float64:
		return []any{pyvalue.Str(value)}, nil
	}
	return nil, cannotConvert(value, "a list")
}

func toJSON(value any) (any, error) {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value), nil
	case []any, *pyvalue.Dict:
		return pyvalue.JSON(value), nil
	}
	return nil, cannotConvert(value, "a json string")
}

// expandVariables differs from os.ExpandEnv in leaving unset variables as they are.
func expandVariables(path string) string {
	if !strings.Contains(path, "$") {
		return path
	}
	return variablePattern().ReplaceAllStringFunc(path, func(reference string) string {
		if value, ok := os.LookupEnv(strings.Trim(reference, "${}")); ok {
			return value
		}
		return reference
	})
}

func expandHome(path string) string {
	first, _, _ := strings.Cut(path, "/")
	name, ok := strings.CutPrefix(first, "~")
	if !ok {
		return path
	}
	home, ok := os.LookupEnv("HOME")
	if name != "" || !ok {
		account, err := user.Current()
		if name != "" {
			account, err = user.Lookup(name)
		}
		if err != nil {
			return path
		}
		home = account.HomeDir
	}
	if expanded := strings.TrimRight(home, "/") + path[len(first):]; expanded != "" {
		return expanded
	}
	return "/"
}
