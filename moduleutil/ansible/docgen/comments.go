package docgen

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
)

// comments reads the docs out of the source.
type comments struct {
	t        *testing.T
	packages map[string][]*ast.File
}

func (c *comments) files(dir string) []*ast.File {
	if c.packages == nil {
		c.packages = map[string][]*ast.File{}
	}
	if c.packages[dir] == nil {
		paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
			if err != nil {
				c.t.Fatal(err)
			}
			c.packages[dir] = append(c.packages[dir], file)
		}
	}
	return c.packages[dir]
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// ofPackage returns the first paragraph of the package comment, and the others.
func (c *comments) ofPackage() (summary string, description []string) {
	for _, file := range c.files(".") {
		if file.Doc != nil {
			for paragraph := range strings.SplitSeq(file.Doc.Text(), "\n\n") {
				description = append(description, oneLine(paragraph))
			}
			return description[0], description[1:]
		}
	}
	c.t.Fatal("the module has no package comment")
	return "", nil
}

func (c *comments) ofField(owner reflect.Type, name string) string {
	dir := "."
	if path, ok := strings.CutPrefix(owner.PkgPath(), ansible.Collection); ok {
		dir = filepath.Join(root, path)
	}
	var text string
	for _, file := range c.files(dir) {
		for node := range ast.Preorder(file) {
			if declared, ok := node.(*ast.TypeSpec); ok && declared.Name.Name == owner.Name() {
				for inner := range ast.Preorder(declared) {
					if field, ok := inner.(*ast.Field); ok && len(field.Names) > 0 && field.Names[0].Name == name {
						text = oneLine(field.Doc.Text())
					}
				}
			}
		}
	}
	if text == "" {
		c.t.Errorf("%s.%s has no comment to document it", owner, name)
	}
	return text
}

func (c *comments) options(spec *argspec.Spec) []optionDoc {
	var docs []optionDoc
	for _, option := range spec.Options {
		doc := optionDoc{Option: option, description: c.ofField(option.Owner, option.Field.Name)}
		if option.Env != nil {
			doc.description += " Falls back on `" + strings.Join(option.Env, "`, `") + "`."
		}
		if option.RemovedIn != "" {
			doc.description += " Deprecated; version " + option.RemovedIn + " will remove it."
		}
		if option.Nested != nil {
			doc.nested = c.options(option.Nested)
		}
		docs = append(docs, doc)
	}
	return docs
}

// returns describes a struct's JSON fields, and those of this project's structs inside it.
func (c *comments) returns(owner reflect.Type) []returnDoc {
	var docs []returnDoc
	for field := range owner.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		if field.Anonymous && name == "" {
			docs = append(docs, c.returns(inner)...)
			continue
		}
		if name == "" || name == "-" {
			continue
		}
		doc := returnDoc{
			name:          name,
			description:   c.ofField(owner, field.Name),
			returned:      cmp.Or(field.Tag.Get("returned"), "success"),
			keptOnFailure: field.Tag.Get("failure") == "keep",
			kind:          cmp.Or(argspec.Type(field.Tag.Get("type")), argspec.TypeOf(field.Type)),
		}
		if doc.kind == argspec.List {
			doc.elements = argspec.TypeOf(inner)
		}
		if path := inner.PkgPath(); inner.Kind() == reflect.Struct && strings.HasPrefix(path, ansible.Collection) {
			doc.nested = c.returns(inner)
		}
		docs = append(docs, doc)
	}
	return docs
}
