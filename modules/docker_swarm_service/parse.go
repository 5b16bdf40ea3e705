package dockerswarmservice

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

func badParameters(err error) error {
	return ansible.WithPhrase(err, "Error parsing module parameters")
}

// flatSizes are the names that community.docker's messages give the sizes.
var flatSizes = map[string]string{"limits.memory": "limit_memory", "reservations.memory": "reserve_memory", "mounts.tmpfs_size": "tmpfs_size"}

func parseSize(option, text string) (int64, error) {
	size, err := argspec.Coerce(argspec.Bytes, strings.ToUpper(text))
	if err != nil {
		size, err = argspec.Coerce(argspec.Bytes, text)
	}
	if bytes, ok := size.(*big.Int); err == nil && ok && bytes.IsInt64() {
		return bytes.Int64(), nil
	}
	return 0, fmt.Errorf("Failed to convert %s to bytes: %s must be a size such as 512M, not %q", flatSizes[option], option, text)
}

// parsePorts reads a port or a range of them.
func parsePorts(option string, value any) (first, last uint32, err error) {
	text := pyvalue.Str(value)
	from, to, isRange := strings.Cut(strings.TrimSuffix(text, ".0"), "-")
	if !isRange {
		to = from
	}
	low, lowErr := strconv.ParseUint(strings.TrimSpace(from), 10, 16)
	high, highErr := strconv.ParseUint(strings.TrimSpace(to), 10, 16)
	if lowErr != nil || highErr != nil || low > high {
		return 0, 0, fmt.Errorf("%s must be a port up to 65535 or a range such as 8000-8009, not %s", option, text)
	}
	return uint32(low), uint32(high), nil
}

func parseCommand(value any) ([]string, error) {
	switch value := value.(type) {
	case nil:
		return nil, nil
	case string:
		return splitWords(value)
	case []any:
		words := []string{}
		for i, item := range value {
			word, ok := item.(string)
			if !ok {
				return nil, fmt.Errorf("item %d of command is %v. All items in a command list need to be strings. Check quoting.", i, item)
			}
			words = append(words, word)
		}
		return words, nil
	}
	return nil, fmt.Errorf("Invalid type for command %v. Only string or list allowed. Check quoting.", value)
}

// splitWords splits as Python's shlex does. Go's libraries differ on # and on
// backslashes in double quotes, which would change existing services' commands.
func splitWords(line string) ([]string, error) {
	words := []string{}
	var word strings.Builder
	var quote rune
	var inWord, escaped bool
	for _, char := range line {
		switch {
		case escaped:
			if quote == '"' && char != '"' && char != '\\' {
				word.WriteByte('\\')
			}
			word.WriteRune(char)
			escaped = false
		case char == '\\' && quote != '\'':
			escaped, inWord = true, true
		case quote != 0 && char == quote:
			quote = 0
		case quote == 0 && (char == '"' || char == '\''):
			quote, inWord = char, true
		case quote != 0 || !strings.ContainsRune(" \t\r\n", char):
			word.WriteRune(char)
			inWord = true
		case inWord:
			words, inWord = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 || escaped {
		return nil, ansible.WithPhrase(errors.New("command ends inside quotes or after a backslash"), "No closing quotation")
	}
	if inWord {
		words = append(words, word.String())
	}
	return words, nil
}

// parseEnv returns sorted NAME=value items, or nil if neither option is given.
// Its errors never quote a value, which may be a password.
func parseEnv(env any, files []string) ([]string, error) {
	if env == nil && files == nil {
		return nil, nil
	}
	values := map[string]string{}
	for _, path := range files {
		if err := readEnvFile(path, values); err != nil {
			return nil, fmt.Errorf("reading env_files: %w", err)
		}
	}
	var items []any
	switch env := env.(type) {
	case nil:
	case string:
		for item := range strings.FieldsFuncSeq(env, func(char rune) bool { return char == ',' }) {
			items = append(items, item)
		}
	case []any:
		items = env
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(env)) {
			value, ok := env[name].(string)
			if !ok {
				return nil, fmt.Errorf("Non-string value found for env option. Ambiguous env options must be wrapped in quotes. Key: %s", name)
			}
			values[name] = value
		}
	default:
		return nil, errors.New("Invalid type for env. Only list or dict allowed.")
	}
	for i, item := range items {
		text, _ := item.(string)
		name, value, ok := strings.Cut(text, "=")
		if !ok || name == "" {
			return nil, fmt.Errorf("item %d of env: Invalid environment variable found in list, needs to be in format KEY=VALUE.", i)
		}
		values[name] = value
	}
	list := []string{}
	for name, value := range values {
		list = append(list, name+"="+value)
	}
	slices.Sort(list)
	return list, nil
}

func readEnvFile(path string, values map[string]string) error {
	content, err := ansible.ReadText(path)
	if err != nil {
		return err
	}
	if !utf8.ValidString(content) || strings.ContainsRune(content, 0) {
		return fmt.Errorf("%s is not text in UTF-8, or in UTF-16 with a byte order mark", path)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, ok := strings.Cut(line, "=")
		if !ok || name == "" {
			return ansible.WithPhrase(fmt.Errorf("line %d of %s is not NAME=value", i+1, path), "Invalid line in environment file")
		}
		values[name] = value
	}
	return nil
}

// attachment is an item of networks.
type attachment struct {
	Name    string         `arg:"name,required"`
	Aliases []string       `arg:"aliases"`
	Options map[string]any `arg:"options"`
}

func parseNetworks(items []any) (attachments []attachment, err error) {
	for i, item := range items {
		var parsed attachment
		switch item := item.(type) {
		case string:
			parsed.Name = item
		case map[string]any:
			parsed, err = parseAttachment(item)
		default:
			err = errors.New("Only a list of strings or dictionaries are allowed to be passed as networks.")
		}
		if err != nil {
			return nil, fmt.Errorf("item %d of networks: %w", i, err)
		}
		attachments = append(attachments, parsed)
	}
	return attachments, nil
}

// parseAttachment refuses the types that Ansible would convert, since a list would become an alias such as "['a']".
func parseAttachment(item map[string]any) (attachment, error) {
	aliases, isList := item["aliases"].([]any)
	_, isDict := item["options"].(map[string]any)
	switch {
	case item["aliases"] != nil && !isList:
		return attachment{}, errors.New(`"aliases" network option is only allowed as a list`)
	case slices.ContainsFunc(aliases, func(alias any) bool { return reflect.TypeOf(alias) != reflect.TypeFor[string]() }):
		return attachment{}, errors.New("Only strings are allowed as network aliases.")
	case item["options"] != nil && !isDict:
		return attachment{}, errors.New("Only dict is allowed as network options.")
	}
	parsed, err := argspec.Decode[attachment]("docker_swarm_service", item)
	if item["name"] == nil {
		return parsed, ansible.WithPhrase(err, `"name" is required when networks are passed as dictionaries.`)
	}
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(item)), func(key string) bool { return key == "name" || key == "aliases" || key == "options" })
	if len(unknown) > 0 {
		return parsed, ansible.WithPhrase(err, "%s are not valid keys for the networks option", strings.Join(unknown, ", "))
	}
	return parsed, err
}
