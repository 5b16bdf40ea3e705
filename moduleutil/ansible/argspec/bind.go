package argspec

import (
	"fmt"
	"math/big"
	"reflect"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// Bind fills a T from the values that the spec of T has validated.
// It fails only on a number that its field cannot hold.
func Bind[T any](spec *Spec, values *pyvalue.Dict) (T, error) {
	var options T
	err := bindStruct(reflect.ValueOf(&options).Elem(), spec, values)
	return options, err
}

// Decode validates and binds the content of a free-form option, which holds what [pyvalue.Plain] returns.
func Decode[T any](module string, content map[string]any) (options T, err error) {
	args, err := pyvalue.ParseJSON(pyvalue.JSON(content))
	if err != nil {
		return options, err
	}
	spec := For[T]()
	result, err := spec.Validate(args.(*pyvalue.Dict), Caller{Module: module})
	if err != nil {
		return options, err
	}
	return Bind[T](spec, result.Values)
}

func bindStruct(target reflect.Value, spec *Spec, values *pyvalue.Dict) error {
	for i := range spec.Options {
		option := &spec.Options[i]
		if err := bind(target.FieldByIndex(option.Field.Index), option, values.Get(option.Name)); err != nil {
			return err
		}
	}
	return nil
}

func bind(target reflect.Value, option *Option, value any) error {
	if value == nil {
		return nil
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return bind(target.Elem(), option, value)
	case reflect.Struct:
		return bindStruct(target, option.Nested, value.(*pyvalue.Dict))
	case reflect.Slice:
		return bindSlice(target, option, value.([]any))
	case reflect.Map:
		return bindMap(target, option, value.(*pyvalue.Dict))
	case reflect.Interface:
		target.Set(reflect.ValueOf(pyvalue.Plain(value)))
	case reflect.String:
		target.SetString(pyvalue.Str(value))
	case reflect.Bool:
		target.SetBool(value.(bool))
	case reflect.Float32, reflect.Float64:
		target.SetFloat(value.(float64))
	default:
		return bindInteger(target, option, value)
	}
	return nil
}

func bindSlice(target reflect.Value, option *Option, items []any) error {
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := bind(target.Index(i), option, item); err != nil {
			return err
		}
	}
	return nil
}

// bindMap fills a map[string]any, or a map[string]string with Python's spelling of each value.
func bindMap(target reflect.Value, option *Option, dict *pyvalue.Dict) error {
	target.Set(reflect.MakeMapWithSize(target.Type(), dict.Len()))
	for key, item := range dict.All() {
		element := reflect.New(target.Type().Elem()).Elem()
		if err := bind(element, option, item); err != nil {
			return err
		}
		target.SetMapIndex(reflect.ValueOf(key), element)
	}
	return nil
}

func bindInteger(target reflect.Value, option *Option, value any) error {
	number, ok := value.(*big.Int)
	if !ok { // Ansible lets a bool through as an int.
		zeroOrOne, _ := pyvalue.Float(value)
		number = big.NewInt(int64(zeroOrOne))
	}
	switch {
	case target.CanInt() && number.IsInt64() && !target.OverflowInt(number.Int64()):
		target.SetInt(number.Int64())
	case target.CanUint() && number.IsUint64() && !target.OverflowUint(number.Uint64()):
		target.SetUint(number.Uint64())
	default:
		return fmt.Errorf("value of %s is out of range: %s", option.Name, number)
	}
	return nil
}
