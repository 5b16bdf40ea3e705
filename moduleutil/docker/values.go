package docker

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// Labels converts a dict of labels to text. It refuses booleans and floats,
// since YAML has lost how they were written. Nil stays nil.
func Labels(option string, values map[string]any) (map[string]string, error) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values[key].(type) {
		case bool, float64, []any, map[string]any:
			return nil, fmt.Errorf("The value %s for '%s' of %s is not a string or something than can be safely converted to a string! To keep it as written, put it in quotes.",
				pyvalue.Str(value), key, option)
		}
	}
	return Strings(values), nil
}

// CheckScalars refuses a list or a dict among values that the engine takes as text.
func CheckScalars(option string, values map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch values[key].(type) {
		case []any, map[string]any:
			return fmt.Errorf("the value for '%s' of %s must be a string, not a list or a dict", key, option)
		}
	}
	return nil
}

// Strings converts a dict of a driver's options to text, with booleans as the engine spells them. Nil stays nil.
func Strings(values map[string]any) map[string]string {
	if values == nil {
		return nil
	}
	texts := map[string]string{}
	for key, value := range values {
		if flag, ok := value.(bool); ok {
			texts[key] = strconv.FormatBool(flag)
		} else {
			texts[key] = pyvalue.Str(value)
		}
	}
	return texts
}

// Duration reads a duration such as 1m30s. A bare number is nanoseconds.
func Duration(option, text string) (time.Duration, error) {
	spelt := strings.TrimSpace(text)
	if strings.Trim(spelt, "0123456789") == "" {
		spelt = "0" + spelt + "ns"
	}
	duration, err := time.ParseDuration(spelt)
	if err != nil || duration < 0 {
		return 0, fmt.Errorf("%s: Invalid time duration - %s; write it like 1m30s, with the units h, m, s, ms and us", option, text)
	}
	return duration, nil
}

// NotEmpty refuses an option that is empty.
func NotEmpty(option, value string) error {
	if value == "" {
		return fmt.Errorf("%s must not be empty", option)
	}
	return nil
}

// Merged returns the entries of base, overridden by those of given. It is never nil.
func Merged(base, given map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	maps.Copy(merged, given)
	return merged
}
