package compose

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// anchorName is where the YAML parser quotes the file: a password that starts with * is taken for an alias.
var anchorName = regexp.MustCompile(`(unknown anchor) '.*`)

// Errorf returns an error about a key, such as services.web.image, that names the files which define the entry.
func (p *Project) Errorf(section, name, key, format string, args ...any) error {
	files := p.files
	if known := p.origins[entry{section, name}]; known != nil {
		files = known.files
	}
	where := strings.Join(files, ", ") + ": " + strings.TrimSuffix(section+"."+name+"."+key, ".")
	return fmt.Errorf("%s: %w", strings.TrimPrefix(where, ": "), fmt.Errorf(format, args...))
}

// fail notes a fault that keeps the files from making a project.
func (l *loader) fail(file, key string, err error) {
	l.faults = append(l.faults, fmt.Errorf("%s: %w", strings.TrimSuffix(file+": "+key, ": "), err))
}

// inFile puts a file's name before an error, unless the reader of the file has done so.
func inFile(name string, err error) error {
	if message := err.Error(); strings.HasPrefix(message, name+": ") || strings.HasPrefix(message, name+" ") {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// decodingCause takes the decoder's preamble off its message.
func decodingCause(err error) string {
	return strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "decoding failed due to the following error(s):")), " ")
}

// fault is an error under another message.
type fault struct {
	message string
	// isMissingFile is set if nothing but missing files is wrong, which an earlier task may mend.
	isMissingFile bool
}

func (f fault) Error() string        { return f.message }
func (f fault) Is(target error) bool { return f.isMissingFile && target == fs.ErrNotExist }

// withoutValues puts ${NAME} where a message quotes a variable's value, which may be a password.
func (l *loader) withoutValues(err error) error {
	const shortest, mostFaults = 4, 50 // A shorter value would match the message's own words.
	names := sortedKeys(l.Variables)
	slices.SortStableFunc(names, func(a, b string) int { return len(l.Variables[b]) - len(l.Variables[a]) })
	parts := []error{err}
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined {
		parts = joined.Unwrap()
	}
	isOther := func(part error) bool { return !errors.Is(part, fs.ErrNotExist) }
	message := errors.Join(parts[:min(len(parts), mostFaults)]...).Error()
	var pairs []string
	for _, name := range names {
		if value := l.Variables[name]; len(value) >= shortest && strings.Contains(message, value) {
			pairs = append(pairs, value, "${"+name+"}")
		}
	}
	return fault{strings.NewReplacer(pairs...).Replace(message), !slices.ContainsFunc(parts, isOther)}
}
