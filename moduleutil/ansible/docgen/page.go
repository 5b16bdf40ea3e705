package docgen

import (
	"fmt"
	"strings"

	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// page returns the module's reference page in Markdown.
func (d moduleDoc) page() string {
	var out strings.Builder
	fmt.Fprintf(&out, "<!-- %s -->\n# %s\n\n%s\n\n", generated, d.name, strings.Join(append([]string{d.summary}, d.description...), "\n\n"))
	if d.oldNames != nil {
		fmt.Fprintf(&out, "Also known as %s.\n\n", codeList(d.oldNames))
	}
	fmt.Fprintf(&out, "## Examples\n\n```yaml\n%s```\n\n## Options\n\n| Option | Type | Meaning |\n|---|---|---|\n", d.examples)
	writeOptions(&out, "", d.options)
	out.WriteString("\n## Return values\n\n| Key | Type | Returned | Meaning |\n|---|---|---|---|\n")
	writeReturns(&out, "", d.returns)
	return out.String()
}

func codeList[T any](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = "`" + pyvalue.Str(item) + "`"
	}
	return strings.Join(words, ", ")
}

func typeName(kind, elements argspec.Type) string {
	if elements != "" {
		return fmt.Sprintf("list of %s", elements)
	}
	return string(kind)
}

func writeOptions(out *strings.Builder, prefix string, options []optionDoc) {
	for _, option := range options {
		meaning := option.description
		if option.Required {
			meaning = "**Required.** " + meaning
		}
		if option.Choices != nil {
			meaning += " Choices: " + codeList(option.Choices) + "."
		}
		if option.Default != nil {
			meaning += " Default: `" + strings.Trim(pyvalue.JSON(option.Default), `"`) + "`."
		}
		if option.Aliases != nil {
			meaning += " Aliases: " + codeList(option.Aliases) + "."
		}
		fmt.Fprintf(out, "| `%s%s` | %s | %s |\n", prefix, option.Name, typeName(option.Type, option.Elements), strings.ReplaceAll(meaning, "|", `\|`))
		writeOptions(out, prefix+option.Name+".", option.nested)
	}
}

// when says when a value is returned.
func (r returnDoc) when() string {
	if r.keptOnFailure {
		return r.returned + "; a failure keeps it"
	}
	return r.returned
}

func writeReturns(out *strings.Builder, prefix string, returns []returnDoc) {
	for _, value := range returns {
		fmt.Fprintf(out, "| `%s%s` | %s | %s | %s |\n", prefix, value.name, typeName(value.kind, value.elements), value.when(), value.description)
		writeReturns(out, prefix+value.name+".", value.nested)
	}
}
