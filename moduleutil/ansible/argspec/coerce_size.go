package argspec

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

const sizeLetters = "BKMGTPEZY"

var (
	sizePrefixes = []string{"", "kilo", "mega", "giga", "tera", "peta", "exa", "zeta", "yotta"}
	sizePattern  = lazyPattern(`^([0-9]*\.?[0-9]+)\s*([A-Za-z]*)\s*`)
)

// toSize reads a size such as 1.5M in powers of 1024. The unit is "Byte" or "Bit".
func toSize(value any, unit string) (any, error) {
	text := pyvalue.Str(value)
	match := sizePattern().FindStringSubmatch(text)
	if match != nil && match[0] == text {
		number, _ := strconv.ParseFloat(match[1], 64)
		power, ok := sizePower(match[2], unit)
		if size := math.RoundToEven(math.Ldexp(number, 10*power)); ok && !math.IsInf(size, 0) {
			whole, _ := big.NewFloat(size).Int(nil)
			return whole, nil
		}
	}
	return nil, cannotConvert(value, "a "+unit+" value")
}

func sizePower(suffix, unit string) (power int, ok bool) {
	if suffix == "" {
		return 0, true
	}
	letter := strings.ToUpper(suffix[:1])
	if power = strings.Index(sizeLetters, letter); power < 0 {
		return 0, false
	}
	symbol := letter + "B"
	if unit == "Bit" {
		symbol = letter + "b"
	}
	word := sizePrefixes[power] + strings.ToLower(unit)
	return power, len(suffix) == 1 || power > 0 && suffix == symbol || strings.ToLower(suffix) == word
}
