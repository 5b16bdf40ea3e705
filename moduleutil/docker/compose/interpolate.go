package compose

import (
	"errors"
	"fmt"
	"strings"
)

// The messages leave out the text, which may be a password.
var (
	errBadVariable = errors.New("invalid interpolation format; you may need to escape any $ with another $")
	errDeepDefault = fmt.Errorf("variables are nested deeper than the limit of %d levels", maxDepth)
)

// interpolate replaces the variables in a text as the Specification says. compose-go's
// function takes quadratic time on a long line, and cannot be stopped at a size.
func (p parser) interpolate(text string, at place) (string, error) {
	if !strings.Contains(text, "$") {
		return text, nil
	}
	in := interpolation{parser: p, at: at}
	err := in.write(text, 0)
	return in.out.String(), err
}

type interpolation struct {
	parser
	at  place
	out strings.Builder
}

func (in *interpolation) write(text string, depth int) (err error) {
	if depth > maxDepth {
		return errDeepDefault
	}
	for err == nil && in.left >= 0 {
		plain, rest, found := strings.Cut(text, "$")
		if in.out.WriteString(plain); !found {
			break
		}
		switch name := leadingName(rest); {
		case name != "":
			text = rest[len(name):]
			in.writePlain(name, name == strings.ToUpper(name))
		case strings.HasPrefix(rest, "{"):
			text, err = in.writeBraced(rest, depth)
		default: // $$ is one $, and so is a $ that starts no variable.
			in.out.WriteByte('$')
			text = strings.TrimPrefix(rest, "$")
		}
	}
	return err
}

func leadingName(text string) string {
	for i, r := range text {
		if r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (i == 0 || r < '0' || r > '9') {
			return text[:i]
		}
	}
	return text
}

// writeBraced takes text that starts with {NAME}, or {NAME:-word} and the like, and returns what follows that.
func (in *interpolation) writeBraced(text string, depth int) (rest string, err error) {
	end := closingBrace(text)
	if end < 0 {
		in.spend(len(text)) // It has been searched to its end.
		end = strings.Index(text, "}")
	}
	name := leadingName(text[1:])
	if end < 0 || name == "" {
		return "", errBadVariable
	}
	inside := text[1+len(name) : end]
	for _, operator := range []string{":-", "-", ":?", "?", ":+", "+"} {
		if word, found := strings.CutPrefix(inside, operator); found {
			return text[end+1:], in.writeVariable(name, operator, word, depth)
		}
	}
	if inside != "" {
		return "", errBadVariable
	}
	in.writePlain(name, true)
	return text[end+1:], nil
}

func closingBrace(text string) int {
	open := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i
			}
		}
	}
	return -1
}

// writePlain writes a variable that has no operator. Without braces or capitals the name may be the end of a password, so it is not shown.
func (in *interpolation) writePlain(name string, mayShowName bool) {
	value, isSet := in.lookUp(name, in.variables)
	switch in.out.WriteString(value); {
	case isSet || len(in.Warnings) >= maxWarnings:
	case mayShowName:
		in.warn("the variable %s is not set, so it is taken as empty", name)
	default:
		in.warn("%s: %s: the word after a $ is a variable that is not set, so it is taken as empty; write $$ for a $ that is text",
			in.name, strings.Join(in.at.keys, "."))
	}
}

func (in *interpolation) writeVariable(name, operator, word string, depth int) error {
	value, isSet := in.lookUp(name, in.variables)
	counts := isSet && (value != "" || !strings.HasPrefix(operator, ":"))
	switch strings.TrimPrefix(operator, ":") {
	case "-":
		if !counts && !isPlainText(word) {
			return in.write(word, depth+1)
		}
		if !counts {
			value = word
		}
	case "+":
		if counts {
			return in.write(word, depth+1)
		}
		return nil
	case "?":
		if !counts {
			return errors.New(strings.TrimSuffix(fmt.Sprintf("required variable %s is missing a value: %s", name, word), ": "))
		}
		if _, afterHyphen, _ := strings.Cut(word, "-"); afterHyphen != "" && afterHyphen != value {
			in.misread[afterHyphen] = name
		}
	}
	in.out.WriteString(value)
	return nil
}

// isPlainText reports whether the first $ of a default is mere text, as in the hash $2y$05$salt.
// `docker stack deploy` takes such a default as it stands, and nobody means a variable by the rest of it.
func isPlainText(word string) bool {
	_, rest, _ := strings.Cut(word, "$")
	return leadingName(rest) == "" && !strings.Contains(word, "${") && !strings.HasPrefix(rest, "$")
}

// lookUp returns a variable's value, and notes that the files use it. Past the limit on size every value is empty.
func (l *loader) lookUp(name string, variables map[string]string) (value string, isSet bool) {
	if value, isSet = variables[name]; isSet {
		l.Variables[name] = value
	} else {
		l.unset[name] = true
	}
	if !l.spend(len(value)) {
		return "", isSet
	}
	return value, isSet
}
