package compose

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/compose-spec/compose-go/v2/format"
	"github.com/compose-spec/compose-go/v2/types"
	"github.com/google/shlex"
)

var sections = []string{"services", "networks", "volumes", "secrets", "configs"}

// toLongForm gives each value that has a short form its long one, and makes paths absolute, so that files can be merged.
// compose-go's own step would clean a mount's target, and to Swarm /data/ is not /data: tasks would restart.
func (p parser) toLongForm() {
	for _, section := range sections {
		entries := mapping(p.tree[section])
		for _, key := range sortedKeys(entries) {
			if entries[key] == nil {
				entries[key] = tree{}
			}
			p.noteOrigin(entry{section, key})
			fields := mapping(entries[key])
			for _, field := range sortedKeys(fields) {
				long, err := p.longForm(section, field, fields)
				if fields[field] = long; err != nil {
					p.fail(p.name, section+"."+key+"."+field, err)
					delete(fields, field)
				}
			}
		}
	}
}

func (p parser) noteOrigin(defined entry) {
	if p.origins[defined] == nil {
		p.origins[defined] = &origin{variables: p.variables}
	}
	if known := p.origins[defined]; !slices.Contains(known.files, p.name) {
		known.files = append(known.files, p.name)
	}
}

func (p parser) longForm(section, field string, fields tree) (any, error) {
	value := fields[field]
	text, isText := value.(string)
	switch {
	case field == "external" && mapping(value) != nil:
		return true, moveExternalName(fields)
	case field == "file" && text != "":
		return resolve(p.folder, text, p.variables), nil
	case section != "services":
		return value, nil
	case isText && (field == "command" || field == "entrypoint"):
		return splitCommand(text)
	case isText && field == "extends":
		return tree{"service": text}, nil
	}
	if hosts := sequence(value); hosts != nil && field == "extra_hosts" {
		return slices.DeleteFunc(hosts, func(host any) bool {
			hasNoAddress := !strings.ContainsAny(host.(string), "=:")
			if hasNoAddress { // `docker stack deploy` lets it pass.
				p.warn("%s: a stack ignores an entry of extra_hosts that has no address", p.name)
			}
			return hasNoAddress
		}), nil
	}
	convert := map[string]func(any) ([]any, error){
		"ports": p.longPort, "volumes": p.longMount, "secrets": longReference, "configs": longReference, "env_file": p.longEnvFile,
		"label_file": func(path any) ([]any, error) { return []any{resolve(p.folder, path.(string), p.variables)}, nil },
		"dns":        withoutEmpty, "dns_search": withoutEmpty, "tmpfs": withoutEmpty,
	}[field]
	if convert != nil {
		return eachItem(value, convert)
	}
	if names := sequence(value); names != nil && (field == "networks" || field == "depends_on") {
		byName := tree{}
		for _, name := range names {
			byName[name.(string)] = nil
		}
		value = byName
	}
	if field == "depends_on" {
		for name, dependency := range mapping(value) {
			if dependency == nil {
				mapping(value)[name] = tree{}
			}
		}
	}
	return value, nil
}

// eachItem converts the items of a list, or a value that stands for a list of one.
func eachItem(value any, convert func(any) ([]any, error)) ([]any, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	all := []any{}
	for _, item := range items {
		converted, err := convert(item)
		if err != nil {
			return nil, err
		}
		all = append(all, converted...)
	}
	return all, nil
}

func withoutEmpty(item any) ([]any, error) {
	if item == "" {
		return nil, nil
	}
	return []any{item}, nil
}

// moveExternalName takes the older form external: {name: x}.
func moveExternalName(fields tree) error {
	for key, value := range mapping(fields["external"]) {
		if other := fields[key]; key == "name" && other != nil && other != value {
			return errors.New("external.name and name conflict; only use name")
		}
		fields[key] = value
	}
	return nil
}

// hashWord matches a # that starts an argument such as #ops, and neither a remark nor an option that is commented out.
var hashWord = regexp.MustCompile(`(\S[ \t]+)#([^\s#-])`)

// splitCommand splits as `docker stack deploy` does. compose-go would drop all that follows && or ; in silence.
func splitCommand(text string) ([]any, error) {
	words, err := shlex.Split(text)
	if asText, _ := shlex.Split(hashWord.ReplaceAllString(text, "${1}_${2}")); len(asText) > len(words) {
		return nil, errors.New("a word starts with #, which is text to Compose and a comment to docker stack deploy; put the word in quotes, or take it out")
	}
	list := make([]any, len(words))
	for i, word := range words {
		list[i] = word
	}
	return list, err
}

func longReference(item any) ([]any, error) {
	if source, isShort := item.(string); isShort {
		item = tree{"source": source}
	}
	return []any{item}, nil
}

func (p parser) longEnvFile(item any) ([]any, error) {
	if path, isShort := item.(string); isShort {
		item = tree{"path": path}
	}
	file := mapping(item)
	file["path"] = resolve(p.folder, file["path"].(string), p.variables)
	if file["required"] == nil {
		file["required"] = true
	}
	return []any{file}, nil
}

func (p parser) longPort(item any) (ports []any, err error) {
	short, isShort := item.(string)
	if !isShort || p.left < 0 {
		return []any{item}, nil
	}
	parsed, err := types.ParsePortConfig(short)
	p.spend(len(parsed) * 4 * valueBytes)
	for _, port := range parsed {
		ports = append(ports, port)
	}
	return ports, err
}

func (p parser) longMount(item any) (_ []any, err error) {
	short, isShort := item.(string)
	if !isShort {
		if long := mapping(item); long["type"] == types.VolumeTypeBind && long["source"] != nil {
			long["source"], err = p.bindSource(long["source"].(string))
		}
		return []any{item}, err
	}
	name, rest, _ := strings.Cut(short, ":")
	if _, isVolume := mapping(p.tree["volumes"])[name]; isVolume && len(name) == 1 && rest != "" { // The parser would take it for a Windows drive.
		mount, err := format.ParseVolume("_" + short)
		mount.Source = name
		return []any{mount}, err
	}
	mount, err := format.ParseVolume(short)
	if err == nil && mount.Type == types.VolumeTypeBind {
		mount.Source, err = p.bindSource(mount.Source)
	}
	return []any{mount}, err
}

// bindSource leaves a relative path of a project on the controller as it is: it is refused if its service is deployed.
func (p parser) bindSource(source string) (string, error) {
	switch {
	case source == "":
		return "", errors.New(`invalid mount config for type "bind": field Source must not be empty`)
	case strings.HasPrefix(source, "~") && p.variables["HOME"] == "":
		return "", fmt.Errorf("%s cannot be expanded, because HOME is not set", source)
	case strings.HasPrefix(source, "~"):
		return p.variables["HOME"] + source[1:], nil
	case isAbsolute(source), p.Src != "":
		return source, nil
	}
	return filepath.Join(p.folder, source), nil
}

// isAbsolute knows the paths of Windows nodes too.
func isAbsolute(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\\`) || len(path) > 2 && (path[1:3] == `:\` || path[1:3] == ":/")
}
