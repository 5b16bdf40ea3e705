package argspec

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// For returns the spec that the struct type T declares.
// It panics on a malformed declaration, which is a bug in the module.
func For[T any]() *Spec { return specOf(reflect.TypeFor[T]()) }

func specOf(owner reflect.Type) *Spec {
	spec := &Spec{}
	if ruled, ok := reflect.New(owner).Interface().(Ruled); ok {
		spec.Rules = ruled.Rules()
	}
	for field := range owner.Fields() {
		if !field.Anonymous && !field.IsExported() { // It holds what the module has parsed.
			continue
		}
		if !field.Anonymous {
			spec.Options = append(spec.Options, optionOf(owner, field))
			continue
		}
		embedded := specOf(field.Type)
		for _, option := range embedded.Options {
			option.Field.Index = slices.Concat(field.Index, option.Field.Index)
			spec.Options = append(spec.Options, option)
		}
		spec.Rules.add(embedded.Rules)
	}
	return spec
}

func (r *Rules) add(more Rules) {
	r.MutuallyExclusive = union(r.MutuallyExclusive, more.MutuallyExclusive)
	r.RequiredTogether = union(r.RequiredTogether, more.RequiredTogether)
	r.RequiredOneOf = union(r.RequiredOneOf, more.RequiredOneOf)
	r.RequiredIf = union(r.RequiredIf, more.RequiredIf)
	r.RequiredBy = union(r.RequiredBy, more.RequiredBy)
}

// union skips repeats, which arise when Go promotes an embedded Rules method.
func union[T any](rules, more []T) []T {
	for _, rule := range more {
		if !slices.ContainsFunc(rules, func(known T) bool { return reflect.DeepEqual(known, rule) }) {
			rules = append(rules, rule)
		}
	}
	return rules
}

func optionOf(owner reflect.Type, field reflect.StructField) Option {
	must := func(value any, err error) any {
		if err != nil {
			panic(fmt.Sprintf("argspec: %s.%s: %v", owner, field.Name, err))
		}
		return value
	}
	option := Option{
		Type:      cmp.Or(Type(field.Tag.Get("type")), TypeOf(field.Type)),
		Aliases:   tagList(field, "aliases"),
		Env:       tagList(field, "env"),
		RemovedIn: field.Tag.Get("removed_in"),
		Owner:     owner,
		Field:     field,
	}
	must(nil, option.setNameAndFlags(tagList(field, "arg")))

	inner := indirect(field.Type)
	if option.Type == List {
		inner = indirect(inner.Elem())
		option.Elements = cmp.Or(Type(field.Tag.Get("elements")), TypeOf(inner))
	}
	if inner.Kind() == reflect.Struct {
		option.Nested = specOf(inner)
	}
	for _, choice := range tagList(field, "choices") {
		option.Choices = append(option.Choices, must(Coerce(cmp.Or(option.Elements, option.Type), choice)))
	}
	if text, ok := field.Tag.Lookup("default"); ok {
		option.Default = must(parseDefault(option.Type, text))
	}
	for _, entry := range tagList(field, "deprecated_aliases") {
		if option.DeprecatedAliases == nil {
			option.DeprecatedAliases = map[string]string{}
		}
		alias, version, _ := strings.Cut(entry, "=")
		option.DeprecatedAliases[alias] = version
		option.Aliases = append(option.Aliases, alias)
	}
	return option
}

func (o *Option) setNameAndFlags(words []string) error {
	if len(words) == 0 {
		return errors.New("no arg tag")
	}
	o.Name = words[0]
	for _, flag := range words[1:] {
		switch flag {
		case "required":
			o.Required = true
		case "no_log":
			o.NoLog = true
		case "not_secret":
			o.NotSecret = true
		case "apply_defaults":
			o.ApplyDefaults = true
		default:
			return fmt.Errorf("unknown flag %q", flag)
		}
	}
	return nil
}

func parseDefault(kind Type, text string) (any, error) {
	switch kind {
	case List, Dict:
		return pyvalue.ParseJSON(text)
	case Bool, Int, Float:
		return Coerce(kind, text)
	default: // A path is expanded when the module runs, not in its docs.
		return text, nil
	}
}

func tagList(field reflect.StructField, key string) []string {
	if text := field.Tag.Get(key); text != "" {
		return strings.Split(text, ",")
	}
	return nil
}

func indirect(goType reflect.Type) reflect.Type {
	if goType.Kind() == reflect.Pointer {
		return goType.Elem()
	}
	return goType
}

// TypeOf returns the type that an option gets from its Go type.
func TypeOf(goType reflect.Type) Type {
	switch indirect(goType).Kind() {
	case reflect.String:
		return Str
	case reflect.Bool:
		return Bool
	case reflect.Float32, reflect.Float64:
		return Float
	case reflect.Slice:
		return List
	case reflect.Map, reflect.Struct:
		return Dict
	case reflect.Interface:
		return Raw
	default:
		return Int
	}
}
