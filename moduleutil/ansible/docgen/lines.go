package docgen

import (
	"maps"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// longestLine is what ansible-test allows.
const longestLine = 160

// foldYAML breaks long lines at a space. YAML reads a deeper line as more of the same text.
func foldYAML(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		indent := strings.Repeat(" ", len(line)-len(strings.TrimLeft(line, " "))+2)
		for len(line) > longestLine {
			at := strings.LastIndex(line[:longestLine], " ")
			if at <= len(indent) {
				break
			}
			out.WriteString(line[:at] + "\n")
			line = indent + line[at+1:]
		}
		out.WriteString(line)
	}
	return out.String()
}

// pythonItem returns the lines of an argument or of an item of a literal. If it is too long, each of its own items gets a line.
func pythonItem(indent, prefix string, value any) string {
	whole := indent + prefix + pyvalue.Repr(value) + ",\n"
	if len(whole) <= longestLine {
		return whole
	}
	var items strings.Builder
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items.WriteString(pythonItem(indent+"    ", pyvalue.Repr(key)+": ", value[key]))
		}
		return indent + prefix + "{\n" + items.String() + indent + "},\n"
	case []any:
		for _, item := range value {
			items.WriteString(pythonItem(indent+"    ", "", item))
		}
		return indent + prefix + "[\n" + items.String() + indent + "],\n"
	}
	return whole
}
