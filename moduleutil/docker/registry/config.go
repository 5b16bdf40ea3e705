package registry

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/docker/cli/cli/config/credentials"
	"github.com/docker/cli/cli/config/types"

	"longshore.containers/moduleutil/ansible"
)

// Credentials are a stored login.
type Credentials struct {
	Username, Password string
	// Docker stores a token in place of the password if a registry hands one out.
	IdentityToken, RegistryToken string
}

// encoded returns the login as the configuration file holds it.
func (c Credentials) encoded() string {
	return base64.StdEncoding.EncodeToString([]byte(c.Username + ":" + c.Password))
}

// Hide keeps the login out of a task's messages.
func (c Credentials) Hide(task *ansible.Task) {
	task.Hide(c.Password, c.IdentityToken, c.RegistryToken, c.encoded())
}

// Config is a Docker configuration file, with the helpers that it names. Docker's own type would drop the keys that it does not know.
type Config struct {
	path    string
	members map[string]json.RawMessage
	known   struct {
		Auths       map[string]json.RawMessage
		CredsStore  string
		CredHelpers map[string]string
	}
	// detected is the platform's helper, which Docker takes if it is installed and the file says nothing of logins.
	detected string
}

// ReadConfig reads a configuration file. One that does not exist is empty.
func ReadConfig(path string) (*Config, error) {
	text, err := ansible.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the Docker configuration: %w", err)
	}
	config, err := parseConfig(text)
	if err != nil {
		return nil, fmt.Errorf("reading the Docker configuration %s: %w", path, err)
	}
	config.path = path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		config.path = target
	}
	if known := config.known; known.CredsStore == "" && len(known.Auths)+len(known.CredHelpers) == 0 {
		config.detected = credentials.DetectDefaultStore("")
	}
	return config, nil
}

func parseConfig(text string) (*Config, error) {
	config := &Config{}
	if strings.TrimSpace(text) != "" {
		if err := cmp.Or(json.Unmarshal([]byte(text), &config.members), json.Unmarshal([]byte(text), &config.known)); err != nil {
			return nil, fmt.Errorf("it is not the JSON that Docker expects: %w", err)
		}
	}
	if config.members == nil {
		config.members = map[string]json.RawMessage{}
	}
	if config.known.Auths == nil {
		config.known.Auths = map[string]json.RawMessage{}
	}
	return config, nil
}

// helperFor returns "" if the file itself keeps a registry's login.
func (c *Config) helperFor(address string) helper {
	for _, key := range []string{Key(address), address} {
		if name, isNamed := c.known.CredHelpers[key]; isNamed {
			return helper(name)
		}
	}
	return helper(cmp.Or(c.known.CredsStore, c.detected))
}

// Find returns the login that Docker would use for a registry, or nil.
func (c *Config) Find(ctx context.Context, address string) (*Credentials, error) {
	if keeper := c.helperFor(address); keeper != "" {
		return keeper.get(ctx, Key(address))
	}
	for _, key := range append([]string{Key(address)}, slices.Sorted(maps.Keys(c.known.Auths))...) {
		if c.known.Auths[key] != nil && Key(key) == Key(address) {
			return c.entry(key)
		}
	}
	return nil, nil
}

func (c *Config) entry(key string) (*Credentials, error) {
	var entry types.AuthConfig
	if err := json.Unmarshal(c.known.Auths[key], &entry); err != nil {
		return nil, err
	}
	decoded, _ := base64.StdEncoding.DecodeString(entry.Auth) // A damaged entry differs, and so is replaced.
	username, password, _ := strings.Cut(string(decoded), ":")
	return &Credentials{cmp.Or(username, entry.Username), cmp.Or(password, entry.Password), entry.IdentityToken, entry.RegistryToken}, nil
}

// entries returns the file's keys for a registry, under every spelling.
func (c *Config) entries(address string) []string {
	return slices.DeleteFunc(spellings(address), func(key string) bool { return c.known.Auths[key] == nil })
}

// Strays returns the file's keys that hold a login for a registry where Docker would not have put it:
// under another spelling, or in the clear although a helper keeps it.
func (c *Config) Strays(address string) []string {
	return slices.DeleteFunc(c.entries(address), func(key string) bool {
		if c.helperFor(address) == "" {
			return key == Key(address)
		}
		entry, err := c.entry(key)
		return err == nil && *entry == Credentials{} // Docker leaves an empty entry for what a helper has.
	})
}

// Holds reports whether [Config.Erase] has anything to do.
func (c *Config) Holds(ctx context.Context, address string) (bool, error) {
	keeper := c.helperFor(address)
	if keeper == "" || len(c.Strays(address)) > 0 {
		return len(c.entries(address)) > 0, nil
	}
	for _, key := range spellings(address) {
		if found, err := keeper.get(ctx, key); found != nil || err != nil {
			return found != nil, err
		}
	}
	return false, nil
}

// Store files a login where Docker looks for it, and removes its [Config.Strays].
func (c *Config) Store(ctx context.Context, address string, login Credentials) error {
	keeper, strays := c.helperFor(address), c.Strays(address)
	if keeper != "" {
		if err := keeper.put(ctx, Key(address), login); err != nil || !c.editsFile(address) {
			return err
		}
	}
	return c.edit(ctx, strays, func(fresh *Config) {
		if keeper == "" {
			fresh.known.Auths[Key(address)], _ = json.Marshal(types.AuthConfig{Auth: login.encoded()})
		} else if c.detected != "" {
			fresh.members["credsStore"], _ = json.Marshal(c.detected)
		}
	})
}

// Erase removes a registry's login under every spelling, from its helper and from the file.
func (c *Config) Erase(ctx context.Context, address string) error {
	if keeper := c.helperFor(address); keeper != "" {
		if err := keeper.erase(ctx, spellings(address)); err != nil || len(c.Strays(address)) == 0 {
			return err
		}
	}
	return c.edit(ctx, c.entries(address), func(*Config) {})
}

func (c *Config) editsFile(address string) bool {
	return c.helperFor(address) == "" || c.detected != "" || len(c.Strays(address)) > 0
}

// edit reads the file again, since a registry can be slow and `docker login` takes no lock.
func (c *Config) edit(ctx context.Context, dropped []string, change func(fresh *Config)) error {
	fresh, err := ReadConfig(c.path)
	if err != nil {
		return err
	}
	for _, key := range dropped {
		delete(fresh.known.Auths, key)
	}
	change(fresh)
	fresh.members["auths"], _ = json.Marshal(fresh.known.Auths)
	text, _ := json.MarshalIndent(fresh.members, "", "\t")
	if err := writeFile(c.path, append(text, '\n')); err != nil {
		return fmt.Errorf("writing %s: %w", c.path, err)
	}
	ansible.Wrote(ctx)
	return nil
}

// CheckWritable fails if a change of a registry's login would have to write the file, and could not.
func (c *Config) CheckWritable(address string) error {
	const write, writeAndEnter = 0o2, 0o3
	if !c.editsFile(address) || syscall.Access(c.path, write) == nil {
		return nil
	}
	for folder := filepath.Dir(c.path); ; folder = filepath.Dir(folder) {
		err := syscall.Access(folder, writeAndEnter)
		if err == nil {
			return nil
		}
		if !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			return fmt.Errorf("cannot write in %s: %w", folder, err)
		}
	}
}

// writeFile replaces a file. One that cannot be replaced, because it is a mount or its folder is closed, is written in place.
func writeFile(path string, content []byte) error {
	err := replaceFile(path, content)
	if !errors.Is(err, syscall.EBUSY) && !errors.Is(err, syscall.EROFS) && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(content))), file.Sync())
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
