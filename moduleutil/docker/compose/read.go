package compose

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/docker/cli/cli/compose/loader"
	"github.com/docker/cli/cli/compose/types"
	"go.yaml.in/yaml/v3"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// file is an item of the compose option, parsed and as written.
type file struct {
	types.ConfigFile
	// document keeps the tags !reset and !override.
	document yaml.Node
}

// read parses one item of the compose option. position names an item that is no path.
func read(item any, position string) (file file, err error) {
	var text []byte
	file.Filename = position
	switch item := item.(type) {
	case string:
		if item == "" || strings.Contains(item, "\n") {
			return file, errors.New("must be a path or a dictionary; pass YAML text through from_yaml")
		}
		file.Filename = item
		text, err = ansible.ReadFile(item)
		if failed := (*fs.PathError)(nil); errors.As(err, &failed) {
			err = failed.Err
		}
	case map[string]any:
		text, err = yaml.Marshal(item)
	case []any: // It may hold variables.
		err = errors.New("compose element '[...]' must be a string or a dictionary")
	default:
		err = fmt.Errorf("compose element '%s' must be a string or a dictionary", pyvalue.Str(item))
	}
	if err != nil {
		return file, err
	}
	if file.Config, err = loader.ParseYAML(text); err != nil {
		return file, errors.New(withoutValues(err.Error()))
	}
	if err := checkOneDocument(text); err != nil {
		return file, err
	}
	// Every file is read as the newest 3.x, which holds all the others. The Specification has no versions.
	delete(file.Config, "version")
	err = yaml.Unmarshal(text, &file.document)
	return file, err
}

// readNamed parses a file that another includes or extends, which may be empty.
func readNamed(path string) (file file, err error) {
	file.Filename = path
	text, err := ansible.ReadFile(path)
	if err != nil {
		return file, err
	}
	if err = cmp.Or(yaml.Unmarshal(text, &file.document), checkOneDocument(text), yaml.Unmarshal(text, &file.Config)); err != nil {
		return file, fmt.Errorf("%s: %s", path, withoutValues(err.Error()))
	}
	return file, nil
}

// checkOneDocument refuses what the loader would skip: with prune, the services in it would be removed.
func checkOneDocument(text []byte) error {
	if !bytes.Contains(text, []byte("\n---")) {
		return nil
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for count := 0; ; count++ {
		var document any
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errors.New(withoutValues(err.Error()))
		case count > 0 && document != nil:
			return errors.New("it holds more than one YAML document; remove the --- between them, or list them as separate files")
		}
	}
}
