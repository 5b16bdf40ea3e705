package compose

import (
	"context"
	"errors"
	"fmt"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/template"
	"github.com/compose-spec/compose-go/v2/types"
	stack "github.com/docker/cli/cli/compose/loader"
	"go.yaml.in/yaml/v3"
)

// standsAlone reports whether a file needs no other.
func standsAlone(config map[string]any) bool {
	for _, service := range mapping(config["services"]) {
		if mapping(service)["extends"] != nil {
			return false
		}
	}
	return config["include"] == nil
}

// quoteDates keeps 2024-01-01 as it is written, as Docker's loader does; compose-go would add a time of day.
func quoteDates(node *yaml.Node) {
	if node.Tag == "!!timestamp" {
		node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
	}
	for _, part := range node.Content {
		quoteDates(part)
	}
}

// combine makes one file of several by the Specification's rules, with what they include and extend, and its variables replaced.
func (p *Project) combine() (config map[string]any, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the files cannot be combined: %v", value)
		}
	}()
	details := types.ConfigDetails{WorkingDir: p.folder, Environment: p.variables}
	for _, file := range p.files {
		var document yaml.Node // Unlike the parsed file, it has the tags !reset and !override.
		if err := yaml.Unmarshal(file.text, &document); err != nil {
			return nil, err
		}
		quoteDates(&document)
		text, err := yaml.Marshal(&document)
		if err != nil {
			return nil, err
		}
		details.ConfigFiles = append(details.ConfigFiles, types.ConfigFile{Filename: file.Filename, Content: text})
	}
	model, err := loader.LoadModelWithContext(context.Background(), details, func(options *loader.Options) {
		options.SetProjectName("stack", true)
		// What a stack may hold, and its defaults, are for Docker's loader to say.
		options.SkipValidation, options.SkipNormalization, options.SkipDefaultValues = true, true, true
		options.Interpolate.TypeCastMapping = nil
		options.Interpolate.Substitute = func(text string, lookup template.Mapping) (string, error) {
			expanded, err := p.expand(text, lookup)
			if err != nil {
				return "", errors.New(explainTemplate(err))
			}
			return expanded, nil
		}
	})
	if err != nil {
		return nil, err
	}
	delete(model, "version")
	text, err := yaml.Marshal(model) // Docker's loader knows only the types that its own parser makes.
	if err != nil {
		return nil, err
	}
	return stack.ParseYAML(text)
}
