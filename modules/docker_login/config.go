package dockerlogin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/docker/cli/cli/config/credentials"
	"github.com/docker/cli/cli/config/types"

	"longshore.containers/moduleutil/ansible"
)

type login struct{ username, password string }

func (l login) encoded() string {
	return base64.StdEncoding.EncodeToString([]byte(l.username + ":" + l.password))
}

// store is where the credentials of a registry are kept.
type store interface {
	// get returns nil if there are none.
	get(ctx context.Context, server string) (*login, error)
	put(ctx context.Context, server string, wanted login) error
	erase(ctx context.Context, server string) error
	checkWritable() error
}

// configFile is a Docker configuration. Docker's own type would drop the keys that it does not know.
type configFile struct {
	path    string
	members map[string]json.RawMessage

	Auths       map[string]json.RawMessage
	CredsStore  string
	CredHelpers map[string]string
}

func readConfig(path string) (*configFile, error) {
	file := &configFile{path: path}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		file.path = target
	}
	text, err := ansible.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if len(text) > 0 {
		if err := cmp.Or(json.Unmarshal(text, &file.members), json.Unmarshal(text, file)); err != nil {
			return nil, fmt.Errorf("it is not the JSON, in UTF-8, that Docker expects: %w", err)
		}
	}
	if file.members == nil {
		file.members = map[string]json.RawMessage{}
	}
	if file.Auths == nil {
		file.Auths = map[string]json.RawMessage{}
	}
	return file, nil
}

func (f *configFile) storeFor(server string) store {
	for _, key := range []string{server, credentials.ConvertToHostname(server)} {
		if name, isNamed := f.CredHelpers[key]; isNamed {
			return f.storeNamed(name)
		}
	}
	return f.storeNamed(f.CredsStore)
}

func (f *configFile) storeNamed(name string) store {
	if name == "" {
		return f
	}
	return helper("docker-credential-" + name)
}

func (f *configFile) has(server string) bool { return f.Auths[server] != nil }

func (f *configFile) get(_ context.Context, server string) (*login, error) {
	if !f.has(server) {
		return nil, nil
	}
	var entry types.AuthConfig
	if err := json.Unmarshal(f.Auths[server], &entry); err != nil {
		return nil, err
	}
	decoded, _ := base64.StdEncoding.DecodeString(entry.Auth) // A damaged entry differs, and so is replaced.
	username, password, _ := strings.Cut(string(decoded), ":")
	return &login{cmp.Or(username, entry.Username), cmp.Or(password, entry.Password)}, nil
}

func (f *configFile) put(ctx context.Context, server string, wanted login) error {
	entry, _ := json.Marshal(types.AuthConfig{Auth: wanted.encoded()})
	return f.edit(ctx, func(auths map[string]json.RawMessage) { auths[server] = entry })
}

func (f *configFile) erase(ctx context.Context, server string) error {
	return f.edit(ctx, func(auths map[string]json.RawMessage) { delete(auths, server) })
}

// edit reads the file again, since a registry can be slow and `docker login` takes no lock.
func (f *configFile) edit(ctx context.Context, change func(auths map[string]json.RawMessage)) error {
	fresh, err := readConfig(f.path)
	if err != nil {
		return fmt.Errorf("reading %s: %w", f.path, err)
	}
	change(fresh.Auths)
	fresh.members["auths"], _ = json.Marshal(fresh.Auths)
	text, _ := json.MarshalIndent(fresh.members, "", "\t")
	if err := replaceFile(f.path, append(text, '\n')); err != nil {
		return fmt.Errorf("writing %s: %w", f.path, err)
	}
	ansible.Wrote(ctx)
	return nil
}

func (f *configFile) checkWritable() error {
	const writeAndEnter = 0o3
	for folder := filepath.Dir(f.path); ; folder = filepath.Dir(folder) {
		err := syscall.Access(folder, writeAndEnter)
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			return fmt.Errorf("config_path: cannot write in %s: %w", folder, err)
		}
	}
}

// replaceFile writes a file whole or not at all. It keeps its owner and mode; a new one is private.
func replaceFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if old, err := os.Stat(path); err == nil {
		owner := old.Sys().(*syscall.Stat_t)
		mode := old.Mode().Perm()
		if draft.Chown(int(owner.Uid), int(owner.Gid)) != nil {
			mode &= 0o700 // Another group must not inherit the access.
		}
		if err := draft.Chmod(mode); err != nil {
			return err
		}
	}
	if _, err := draft.Write(content); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
