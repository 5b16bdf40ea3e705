package compose

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// maxExpandedBytes limits a project once its aliases, variables, includes, extends and port ranges are expanded.
	maxExpandedBytes = 32 << 20
	// valueBytes is what each value counts beside its text.
	valueBytes = 64
	maxDepth   = 100
)

var errTooLarge = fmt.Errorf("expanded, with its aliases, variables and port ranges, the project is larger than the limit of %d MiB", maxExpandedBytes>>20)

// spend counts bytes against the limit, and reports whether the work may go on.
func (l *loader) spend(bytes int) bool {
	l.left -= bytes
	return l.left >= 0
}

// A file is parsed, with its variables replaced. Every value has the type that the Specification gives it.
type file struct {
	name string
	tree tree
	// resets are the paths that !reset and !override remove from the files before this one.
	resets [][]string
}

type parser struct {
	*loader
	*file
	scope
}

// A place is where in a file a value stands.
type place struct {
	// keys lead to it, and pattern is the same with * for each key that the user names.
	keys    []string
	pattern string
	inList  bool
	// item counts from 1 if the value is itself an item of a list.
	item int
}

func (at place) under(key, general string) place {
	return place{keys: append(slices.Clip(at.keys), key), pattern: strings.TrimPrefix(at.pattern+"."+general, "."), inList: at.inList}
}

func (l *loader) parse(name string, document *yaml.Node, at scope) *file {
	p := parser{l, &file{name: name}, at}
	if document != nil && document.Kind != yaml.MappingNode {
		l.fail(name, "", errors.New("top-level object must be a mapping"))
	} else if document != nil {
		parsed, _ := p.value(document, specification(), place{})
		p.tree = mapping(parsed)
	}
	if p.tree == nil {
		p.tree = tree{}
	}
	p.toLongForm()
	p.noteValues(p.tree, false)
	return p.file
}

// freeTextKeys hold what the user passes to a program. The other keys name parts of the stack, which messages must be able to show.
var freeTextKeys = []string{"environment", "labels", "command", "entrypoint", "test", "options", "driver_opts", "content"}

// noteValues passes on the free text in a part of the file, apart from the names of its services.
func (p parser) noteValues(part any, isFreeText bool) {
	switch part := part.(type) {
	case string:
		if isFreeText && mapping(p.tree["services"])[part] == nil {
			p.NoteValue(p.name, part)
		}
	case []any:
		for _, item := range part {
			p.noteValues(item, isFreeText)
		}
	case tree:
		for key, value := range part {
			p.noteValues(value, isFreeText || slices.Contains(freeTextKeys, key))
		}
	}
}

func (p parser) refuse(at place, format string, args ...any) {
	p.faults = append(p.faults, fmt.Errorf("%s: %s%s", p.name, strings.Join(at.keys, "."), fmt.Sprintf(format, args...)))
}

// value returns what a node stands for, and false if that is nothing or is at fault.
func (p parser) value(node *yaml.Node, form *shape, at place) (any, bool) {
	for node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if !p.spend(valueBytes + len(node.Value)) {
		return nil, false
	}
	if (node.Tag == "!reset" || node.Tag == "!override") && !at.inList {
		p.resets = append(p.resets, at.keys)
	}
	switch {
	case node.Tag == "!reset":
		return nil, false
	case node.Tag == "!vault":
		p.refuse(at, ": a single !vault value cannot be decrypted here; encrypt the whole file, or pass the value in variables")
		return nil, false
	case hasUnknownTag(node):
		p.refuse(at, " starts with !, which YAML takes for a tag and not for text; put it in quotes")
		return nil, false
	case node.Kind == yaml.MappingNode && form.as("object") != nil:
		return p.mapping(node, form.as("object"), at)
	case node.Kind == yaml.SequenceNode && form.as("array") != nil:
		return p.sequence(node, form, at), true
	case node.Kind == yaml.ScalarNode && tagOf(node) == "!!null":
		return nil, true
	case node.Kind == yaml.ScalarNode && form.as("string", "integer", "number", "boolean") != nil:
		return p.scalar(node, form, at)
	}
	switch {
	case node.Kind == yaml.MappingNode && len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode:
		p.refuse(at, ": invalid map key; a {{ template }} needs a file that ends in .j2 under src, or quotes if it is Swarm's")
	case at.item > 0:
		p.refuse(at, ": item %d must be %s", at.item, form.expected())
	default:
		p.refuse(at, " must be %s", form.expected())
	}
	return nil, false
}

// hasUnknownTag finds text such as the password !abc, of which YAML would leave nothing. Ansible's !unsafe means plain text.
func hasUnknownTag(node *yaml.Node) bool {
	isLocal := strings.HasPrefix(node.Tag, "!") && !strings.HasPrefix(node.Tag, "!!")
	return node.Kind == yaml.ScalarNode && isLocal && node.Tag != "!override" && node.Tag != "!unsafe"
}

// tagOf returns the type that YAML gives a scalar, whatever !override stands before it.
func tagOf(node *yaml.Node) string {
	if node.Tag != "!override" {
		return node.ShortTag()
	}
	return (&yaml.Node{Kind: yaml.ScalarNode, Value: node.Value, Style: node.Style &^ yaml.TaggedStyle}).ShortTag()
}

func (p parser) sequence(node *yaml.Node, form *shape, at place) any {
	items := []any{}
	at.inList, at.item = true, 0
	for _, item := range node.Content {
		at.item++
		switch value, ok := p.value(item, form.as("array").Items, at); {
		case ok && value == nil:
			p.refuse(at, " has an empty item")
		case ok:
			items = append(items, value)
		}
	}
	if form.name != "list_or_dict" {
		return items
	}
	byName := tree{} // So that a later file finds one name whichever form each uses.
	for _, item := range items {
		name, value, hasValue := strings.Cut(item.(string), "=")
		if byName[name] = value; !hasValue {
			byName[name] = nil
		}
	}
	return byName
}

func (p parser) mapping(node *yaml.Node, form *shape, at place) (any, bool) {
	entries, faults := tree{}, len(p.faults)
	p.eachPair(node, at, 0, map[string]bool{}, func(key string, value *yaml.Node) {
		if form.Properties == nil {
			if parsed, ok := p.value(value, form.member(key), at.under(key, "*")); ok {
				entries[key] = parsed
			}
			return
		}
		p.property(entries, key, value, form, at)
	})
	for _, key := range form.Required {
		if entries[key] == nil && at.inList && len(p.faults) == faults {
			p.refuse(at, ": %s is required", key)
		}
	}
	return entries, !at.inList || len(p.faults) == faults
}

// property adds a key that the Specification names.
func (p parser) property(entries tree, key string, value *yaml.Node, form *shape, at place) {
	inner := at.under(key, key)
	switch member := form.member(key); {
	case strings.HasPrefix(key, "x-"), inner.pattern == "version":
	case inner.pattern == "services.*.volumes_from":
		p.refuse(inner, " is not supported in a stack; give the services a named volume to share")
	case isIgnored(inner.pattern), member == nil && takesAnyKey(at.pattern):
		if value.Tag == "!reset" {
			p.resets = append(p.resets, at.under(ignoredMark+key, "").keys)
		} else if value.Tag != "!!null" && (inner.pattern != "name" || value.Value != p.Stack) {
			entries[ignoredMark+key] = p.name
		}
	case member == nil:
		p.refuse(inner, ": Additional property %s is not allowed", key)
	default: // Null is as good as left out, except that it puts back the image's own command.
		if parsed, ok := p.value(value, member, inner); ok && (parsed != nil || key == "command" || key == "entrypoint") {
			entries[key] = parsed
		}
	}
}

// eachPair visits a mapping's own keys, and then those that << brings in and that are not taken.
func (p parser) eachPair(node *yaml.Node, at place, depth int, taken map[string]bool, visit func(string, *yaml.Node)) {
	if depth > maxDepth {
		p.refuse(at, ": << is nested deeper than the limit of %d levels", maxDepth)
		p.left = min(p.left, 1<<10) // What is left of it may branch without end.
		return
	}
	var merged []*yaml.Node
	own := map[string]bool{}
	for i := 0; i < len(node.Content) && p.spend(valueBytes+len(node.Content[i].Value)); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			p.refuse(at, ": invalid map key")
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case own[key.Value]:
			p.refuse(at.under(key.Value, ""), " is given twice, the second time in line %d", key.Line)
		case !taken[key.Value]:
			own[key.Value], taken[key.Value] = true, true
			visit(key.Value, value)
		}
	}
	for _, source := range merged {
		p.mergeIn(source, at, depth+1, taken, visit)
	}
}

func (p parser) mergeIn(source *yaml.Node, at place, depth int, taken map[string]bool, visit func(string, *yaml.Node)) {
	sources := []*yaml.Node{source}
	if source.Kind == yaml.SequenceNode {
		sources = source.Content
	}
	for _, source := range sources {
		if source.Kind == yaml.AliasNode {
			source = source.Alias
		}
		if !p.spend(valueBytes) {
			return
		}
		if source.Kind == yaml.MappingNode {
			p.eachPair(source, at, depth, taken, visit)
		} else {
			p.refuse(at, ": << takes a mapping or a list of mappings")
		}
	}
}

var booleans = map[string]bool{"true": true, "yes": true, "y": true, "on": true, "false": false, "no": false, "n": false, "off": false}

// scalar returns text as it is written, unless the Specification wants a number or a boolean there.
func (p parser) scalar(node *yaml.Node, form *shape, at place) (any, bool) {
	text, err := p.interpolate(node.Value, at)
	if err != nil {
		p.refuse(at, ": %v", err)
		return nil, false
	}
	key := at.keys[len(at.keys)-1]
	switch {
	case staysText(at.pattern):
		return text, true
	case form.as("boolean") != nil:
		on, known := booleans[strings.ToLower(text)]
		if !known {
			p.refuse(at, " must be true or false, not %q", text)
		}
		return on, known
	case form.as("integer", "number") != nil:
		return p.number(text, tagOf(node) == "!!int", key, at)
	case len(form.Enum) > 0 && !slices.Contains(form.Enum, text):
		p.refuse(at, " must be one of %s, not %q", strings.Join(form.Enum, ", "), text)
		return nil, false
	}
	return text, true
}

// staysText reports whether a value that may be written as a number is one that a container or a parser gets as text.
func staysText(pattern string) bool {
	key := pattern[strings.LastIndex(pattern, ".")+1:]
	return key == "*" && pattern != "services.*.ulimits.*" ||
		slices.Contains([]string{"ports", "published", "group_add", "cpus", "mem_limit", "mem_reservation", "shm_size", "size"}, key)
}

func (p parser) number(text string, isYAMLInteger bool, key string, at place) (any, bool) {
	base, digits := 10, text
	switch {
	case isYAMLInteger: // 0440 is octal.
		base = 0
	case key == "mode": // Compose reads any mode in quotes as octal.
		base, digits = 8, strings.TrimPrefix(text, "0o")
	case key == "max_failure_ratio":
		if ratio, err := strconv.ParseFloat(text, 64); err == nil {
			return ratio, true
		}
	}
	number, err := strconv.ParseInt(digits, base, 0)
	switch {
	case err != nil && base == 8:
		p.refuse(at, " must be an octal number such as 0440, not %q", text)
	case err != nil:
		p.refuse(at, " must be a number, not %q", text)
	}
	return int(number), err == nil
}
