package taskdef

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/schemas"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// Edits are the options that change single values of a definition.
type Edits struct {
	// Images to set, by the name of the container. An unknown container is an error.
	Images map[string]any `arg:"images"`
	// Environment variables to set, by the name of the container and then of the
	// variable: `{web: {RELEASE: "42", DEBUG: null}}`. Null removes one; the others stay.
	Variables map[string]any `arg:"variables"`
}

// Given reports whether the task edits anything.
func (e Edits) Given() bool { return len(e.Images)+len(e.Variables) > 0 }

// Note has the runner mask the variables.
func (e Edits) Note(task *ansible.Task) {
	for _, variables := range e.Variables {
		task.NoteVariables(map[string]any{"environment": variables})
	}
}

// Faults returns what is wrong with the edits whatever the definition.
func (e Edits) Faults() error {
	var faults document.Faults
	for _, name := range slices.Sorted(maps.Keys(e.Images)) {
		faults = append(faults, checkImageOption(e.Images[name], "images."+withoutValue(name)))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Variables)) {
		faults = append(faults, checkVariables(e.Variables[name], "variables."+withoutValue(name)))
	}
	return faults.Err()
}

// withoutValue cuts a container's name at "=": it may be a variable in the wrong place.
func withoutValue(name string) string {
	name, _, _ = strings.Cut(name, "=")
	return name
}

// Apply edits a definition in place, and returns the faults that [Edits.Faults] cannot see.
func (e Edits) Apply(definition document.Doc) error {
	var faults document.Faults
	each := func(option string, byContainer map[string]any, edit func(container document.Doc, value any, path string) error) {
		for _, name := range slices.Sorted(maps.Keys(byContainer)) {
			container, err := findContainer(definition, option, name)
			if err == nil {
				err = edit(container, byContainer[name], option+"."+name)
			}
			faults = append(faults, err)
		}
	}
	each("images", e.Images, setImage)
	each("variables", e.Variables, setVariables)
	return faults.Err()
}

// findContainer returns the container that an option names.
func findContainer(definition document.Doc, option, name string) (document.Doc, error) {
	var names []string
	for _, container := range definition.Docs("containerDefinitions") {
		if container.String("name") == name {
			return container, nil
		}
		names = append(names, container.String("name"))
	}
	return nil, fmt.Errorf("%s names container %s, but ECS task definition %s has only: %s", option, withoutValue(name), definition.String("family"), strings.Join(names, ", "))
}

// MainContainer returns the container that is named or, if that is "", the only essential one.
func MainContainer(definition document.Doc, named string) (string, error) {
	if named != "" {
		_, err := findContainer(definition, "container", named)
		return named, err
	}
	var essential []string
	for _, container := range definition.Docs("containerDefinitions") {
		if container["essential"] != false {
			essential = append(essential, container.String("name"))
		}
	}
	if len(essential) != 1 {
		return "", fmt.Errorf("ECS task definition %s has several essential containers, so give container to say which runs the command: %s",
			definition.String("family"), strings.Join(essential, ", "))
	}
	return essential[0], nil
}

func setImage(container document.Doc, value any, _ string) error {
	container["image"], _ = value.(string)
	return nil
}

func checkImageOption(value any, path string) error {
	image, isText := value.(string)
	switch {
	case value == nil || image == "" && isText:
		return fmt.Errorf("%s must not be empty", path)
	case !isText:
		return fmt.Errorf("%s must be the name of an image, such as registry.example.com/app:42", path)
	}

	return nil
}

func checkVariables(value any, path string) error {
	variables, isDict := value.(map[string]any)
	if !isDict {
		return fmt.Errorf("%s must be a dict of variables and their values", path)
	}
	var faults document.Faults
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		faults.If(name == "" && variables[name] != nil, "%s has a variable without a name", path)
		_, err := variable(path, name, variables[name])
		faults = append(faults, err)
	}
	return faults.Err()
}

func variable(path, name string, value any) (document.Doc, error) {
	return document.Conform(schemas.KeyValuePair, path+"."+name, document.Doc{"name": name, "value": value})
}

func setVariables(container document.Doc, value any, path string) error {
	variables, _ := value.(map[string]any)
	var faults document.Faults
	environment := container.Docs("environment")
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		environment = slices.DeleteFunc(environment, func(entry document.Doc) bool { return entry.String("name") == name })
		if variables[name] == nil {
			continue
		}
		if entry, err := variable(path, name, variables[name]); err == nil {
			environment = append(environment, entry)
		}
		faults.If(named(container.Docs("secrets"), name) != nil, "%s.%s is also one of the container's secrets, which ECS refuses", path, name)
	}
	container["environment"] = append([]document.Doc{}, environment...)
	return faults.Err()
}
