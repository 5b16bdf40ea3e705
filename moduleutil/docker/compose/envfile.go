package compose

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/compose-spec/compose-go/v2/dotenv"
	"github.com/compose-spec/compose-go/v2/types"

	"longshore.containers/moduleutil/ansible"
)

// An assignment is NAME=value, or a name alone, in an env file.
type assignment struct {
	line     int
	name     string
	hasValue bool
	// literal is the rest of the line after the =, which is what `docker stack deploy` takes for the value.
	literal string
	// text is the whole assignment, with the further lines of a quoted value.
	text     string
	isQuoted bool
	// isComposeOnly marks a form that `docker stack deploy` refuses: export, or a space before the =.
	isComposeOnly bool
}

// readAssignments splits an env file. Under raw, quotes mean nothing.
func (l *loader) readAssignments(path string, raw bool) (found []assignment, err error) {
	data, err := l.Read(path)
	if err != nil {
		return nil, err
	}
	text := strings.ReplaceAll(ansible.Text(data), "\r\n", "\n")
	switch {
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as that", path)
	case strings.Contains(strings.TrimRight(text, "\r"), "\r"):
		return nil, fmt.Errorf("%s has lines that end in CR alone; save it with LF or CRLF", path)
	}
	for number := 1; text != "" && l.spend(1); number++ {
		line, _, _ := strings.Cut(text, "\n")
		a := assignment{line: number, text: line}
		if start := strings.TrimSpace(line); start != "" && start[0] != '#' {
			a.parse(text, raw)
			found, number = append(found, a), number+strings.Count(a.text, "\n")
			l.spend(valueBytes)
		}
		l.spend(len(a.text))
		text = text[min(len(a.text)+1, len(text)):]
	}
	return found, nil
}

// parse reads the assignment whose first line is a.text, which rest starts with.
func (a *assignment) parse(rest string, raw bool) {
	left, literal, hasValue := strings.Cut(a.text, "=")
	a.literal, a.hasValue = strings.TrimSuffix(literal, "\r"), hasValue
	left = strings.TrimLeft(left, " \t")
	a.name = strings.TrimSpace(strings.TrimPrefix(left, "export "))
	a.isComposeOnly = a.name != left
	value := strings.TrimLeft(literal, " \t")
	if raw || !strings.HasPrefix(value, `"`) && !strings.HasPrefix(value, `'`) {
		return
	}
	for at := len(a.text) - len(value) + 1; at < len(rest); at++ {
		switch rest[at] {
		case '\\':
			at++
		case value[0]:
			after, _, _ := strings.Cut(rest[at+1:], "\n")
			if end := strings.TrimSpace(after); end == "" || end[0] == '#' {
				a.text, a.isQuoted = rest[:at+1+len(after)], true
			}
			return
		}
	}
}

// asCompose returns what Compose makes of an assignment.
func (l *loader) asCompose(text string, lookup dotenv.LookupFn) (read map[string]string, ok bool) {
	if !l.spend(strings.Count(text, "${") * len(text)) { // Its parser goes through the line once for each.
		return nil, false
	}
	read, err := dotenv.UnmarshalWithLookup(text+"\n", lookup)
	return read, err == nil
}

// withEnvFiles adds the variables of some files in the format of .env to those given, which win.
func (l *loader) withEnvFiles(given map[string]string, paths []string) (map[string]string, error) {
	values := maps.Clone(given)
	for _, path := range paths {
		assignments, err := l.readAssignments(path, false)
		if err != nil {
			return nil, err
		}
		for _, a := range assignments {
			read, ok := l.asCompose(a.text, l.lookupIn(path, a, values))
			if l.left < 0 {
				return nil, fmt.Errorf("%s: %w", path, errTooLarge)
			}
			if _, nameless := read[""]; !ok || nameless || !a.hasValue && strings.ContainsAny(a.name, " \t") && len(read) == 0 {
				return nil, fmt.Errorf("%s is not a list of NAME=value: line %d", path, a.line)
			}
			for name, value := range read {
				l.NoteValue(path, value)
				if _, isGiven := given[name]; !isGiven {
					values[name] = value
				}
			}
		}
	}
	return values, nil
}

// lookupIn returns the variables for an env file's own values, from the first of some sets that has each.
func (l *loader) lookupIn(path string, a assignment, sets ...map[string]string) dotenv.LookupFn {
	return func(name string) (string, bool) {
		for _, variables := range sets {
			if _, isSet := variables[name]; isSet {
				return l.lookUp(name, variables)
			}
		}
		if len(l.Warnings) < maxWarnings { // The name may be the end of a password.
			l.warn("%s: the value in line %d uses a variable that is not set; put a value whose $ is text in single quotes", path, a.line)
		}
		return "", false
	}
}

// checkUnreadVariables refuses to pass over a .env that sets what the files use: Compose reads it, and `docker stack deploy` does not.
func (l *loader) checkUnreadVariables(folder string) {
	if l.Src != "" || l.EnvFiles != nil || len(l.unset) == 0 {
		return
	}
	if _, isPath := l.Items[0].(string); !isPath {
		return
	}
	path := filepath.Join(folder, ".env")
	assignments, _ := l.readAssignments(path, false) // What cannot be read sets nothing.
	names := map[string]bool{}
	for _, a := range assignments {
		if a.hasValue && l.unset[a.name] {
			names[a.name] = true
		}
	}
	if len(names) > 0 {
		l.fail(path, "", fmt.Errorf("it sets %s, which the files use and nothing else sets; name it in env_files to read it, or give env_files: [] to pass it over",
			strings.Join(sortedKeys(names), ", ")))
	}
}

// A Doubt is a variable from an env_file that Compose and `docker stack deploy` read differently.
type Doubt struct {
	Name string
	// Literal is the value to `docker stack deploy`, which the service may be running with.
	Literal string
	// File is where it stands.
	File string
	// IsAmbiguous marks a value without quotes. The spec has the literal, which only a service that runs with it may keep.
	IsAmbiguous bool
}

// readEnvFiles returns a service's variables from its env files.
func (l *loader) readEnvFiles(files []types.EnvFile, variables map[string]string) (map[string]string, map[string]Doubt, error) {
	values, doubts := map[string]string{}, map[string]Doubt{}
	var faults []error
	for _, file := range files {
		if file.Format != "" && file.Format != "raw" {
			return nil, nil, fmt.Errorf("format must be raw or left out, not %q", file.Format)
		}
		assignments, err := l.readAssignments(file.Path, file.Format == "raw")
		if bool(file.Required) || !errors.Is(err, fs.ErrNotExist) {
			faults = append(faults, err)
		}
		for _, a := range assignments {
			if a.name == "" || strings.ContainsAny(a.name, " \t") {
				faults = append(faults, fmt.Errorf("invalid env file %s: line %d is not NAME=value", file.Path, a.line))
				break
			}
			delete(doubts, a.name)
			if doubt := l.assign(values, a, file, variables); doubt != nil {
				doubts[a.name] = *doubt
			}
		}
	}
	return values, doubts, errors.Join(faults...)
}

func (l *loader) assign(values map[string]string, a assignment, file types.EnvFile, variables map[string]string) *Doubt {
	if !a.hasValue {
		if value, isSet := l.lookUp(a.name, variables); isSet {
			values[a.name] = value
		}
		return nil
	}
	value, isAmbiguous := a.literal, false
	if a.isComposeOnly && file.Format != "raw" {
		value = strings.TrimSpace(value)
	}
	_, written, _ := strings.Cut(a.text, "=")
	switch {
	case file.Format == "raw":
	case a.isQuoted:
		read, ok := l.asCompose("V="+written, l.lookupIn(file.Path, a, variables, values))
		if isAmbiguous = !ok; ok {
			value = read["V"]
		}
	case strings.ContainsAny(value, "$#\"' \t"):
		read, ok := l.asCompose("V="+written, func(string) (string, bool) { return "\x00", true })
		isAmbiguous = !ok || read["V"] != value
	}
	l.NoteValue(file.Path, value)
	if values[a.name] = value; value == a.literal && !isAmbiguous {
		return nil
	}
	return &Doubt{Name: a.name, Literal: a.literal, File: file.Path, IsAmbiguous: isAmbiguous}
}

// readLabelFiles returns a service's labels from its label files, which only Compose has.
func (l *loader) readLabelFiles(paths []string, variables map[string]string) (map[string]string, error) {
	labels := map[string]string{}
	for _, path := range paths {
		assignments, err := l.readAssignments(path, false)
		for _, a := range assignments {
			_, written, _ := strings.Cut(a.text, "=")
			read, ok := l.asCompose("V="+written, l.lookupIn(path, a, variables))
			l.NoteValue(path, read["V"])
			if labels[a.name] = read["V"]; !ok || a.name == "" {
				err = cmp.Or(err, fmt.Errorf("%s is not a list of NAME=value: line %d", path, a.line))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return labels, nil
}
