package compose

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/compose-spec/compose-go/v2/loader"
	"github.com/compose-spec/compose-go/v2/template"
	"github.com/compose-spec/compose-go/v2/types"
	stack "github.com/docker/cli/cli/compose/loader"
	"go.yaml.in/yaml/v3"
)

// standsAlone reports whether a file needs no other.
func (f file) standsAlone() bool {
	for _, service := range mapping(f.Config["services"]) {
		if mapping(service)["extends"] != nil {
			return false
		}
	}
	return f.Config["include"] == nil && !hasMergeTags(&f.document)
}

func hasMergeTags(node *yaml.Node) bool {
	return node.Tag == "!reset" || node.Tag == "!override" || slices.ContainsFunc(node.Content, hasMergeTags)
}

// pinScalars makes each value read the same once it is written out: folded text would gain
// lines, an empty value become a text, and a date get a time of day.
func pinScalars(node *yaml.Node) {
	switch {
	case node.Tag == "!!timestamp":
		node.Tag, node.Style = "!!str", yaml.DoubleQuotedStyle
	case node.Tag == "!!null":
		node.Value = "null"
	case node.Style&(yaml.FoldedStyle|yaml.LiteralStyle) != 0:
		node.Style = node.Style&yaml.TaggedStyle | yaml.DoubleQuotedStyle
	}
	for _, part := range node.Content {
		pinScalars(part)
	}
}

// combine makes one file of several by the Specification's rules, with what they include and extend, and its variables replaced.
func (p *Project) combine(files []types.ConfigFile, copies loader.ResourceLoader) (config map[string]any, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the files cannot be combined: %v", value)
		}
	}()
	details := types.ConfigDetails{WorkingDir: p.folder, Environment: p.variables, ConfigFiles: files}
	model, err := loader.LoadModelWithContext(context.Background(), details, func(options *loader.Options) {
		options.SetProjectName("stack", true)
		options.ResourceLoaders = []loader.ResourceLoader{copies}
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
	text, err := json.Marshal(model) // Docker's loader knows only the types that its own parser makes.
	if err != nil {
		return nil, err
	}
	config, err = stack.ParseYAML(text)
	for name, service := range mapping(config["services"]) {
		dropOverridden(mapping(service))
		p.respellTargets(name, sequence(mapping(service)["volumes"]))
	}
	return config, err
}

// dropOverridden leaves the last of the entries that differ only in spelling, which compose-go takes for distinct.
func dropOverridden(service map[string]any) {
	file := func(folder string) func(map[string]any) string {
		return func(used map[string]any) string {
			target := fmt.Sprint(cmp.Or(used["target"], used["source"]))
			if path.IsAbs(target) {
				return target
			}
			return path.Join(folder, target)
		}
	}
	port := func(port map[string]any) string {
		return fmt.Sprintf("%v:%v/%v", port["published"], port["target"], cmp.Or(port["protocol"], any("tcp")))
	}
	for key, identity := range map[string]func(map[string]any) string{"ports": port, "secrets": file("/run/secrets"), "configs": file("/")} {
		var kept []any
		for _, entry := range sequence(service[key]) {
			kept = slices.DeleteFunc(kept, func(earlier any) bool {
				return mapping(entry) != nil && identity(mapping(earlier)) == identity(mapping(entry))
			})
			kept = append(kept, entry)
		}
		if kept != nil {
			service[key] = kept
		}
	}
}

// respellTargets gives mounts their targets as written. compose-go cleans them, and to Swarm /data/ is not /data.
func (p *Project) respellTargets(service string, mounts []any) {
	for _, file := range p.files {
		for _, volume := range sequence(mapping(mapping(file.Config["services"])[service])["volumes"]) {
			written, _ := mapping(volume)["target"].(string)
			written, _ = p.expand(written, lookupIn(p.variables))
			if short, isShort := volume.(string); isShort {
				short, _ = p.expand(short, lookupIn(p.variables))
				parsed, _ := stack.ParseVolume(short)
				written = parsed.Target
			}
			for _, mount := range mounts {
				if target, _ := mapping(mount)["target"].(string); target != "" && path.Clean(target) == path.Clean(written) {
					mapping(mount)["target"] = written
				}
			}
		}
	}
}
