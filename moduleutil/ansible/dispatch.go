package ansible

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

const moduleKey = "_ansible_longshore_module"

// Dispatch is the main function of a program that holds many modules. It runs the one that the arguments name.
func Dispatch(mains map[string]func()) {
	data, err := readLimited("the input", openInput)
	var name string
	if err == nil {
		name, err = moduleNamed(string(data))
	}
	if err == nil && mains[name] == nil {
		err = fmt.Errorf("%s must be one of %s, not %q", moduleKey, strings.Join(slices.Sorted(maps.Keys(mains)), ", "), name)
	}
	if err != nil {
		exit(Payload{"failed": true, "changed": false, "msg": err.Error()})
	}
	openInput = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	mains[name]()
}

func moduleNamed(input string) (string, error) {
	args, err := parseArgs(input)
	if err != nil {
		return "", err
	}
	name, _ := args.Get(moduleKey).(string)
	return name, nil
}
