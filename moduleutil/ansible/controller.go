package ansible

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"syscall"

	"longshore.containers/moduleutil/ansible/mask"
	"longshore.containers/moduleutil/ansible/pyvalue"
)

// A task may read files on the controller, and only the module knows which ones its project names. So the action
// plugin first runs it there with listFilesKey: the module stops after Validate and returns what it read, under
// filesResultKey. The plugin decrypts and renders the files that are marked as pending, and asks again until
// none is. It then gives them all to the real run, under filesKey.
const (
	filesKey       = "_ansible_longshore_files"
	listFilesKey   = "_ansible_longshore_list_files"
	filesResultKey = "longshore_files"
)

// controllerFiles are shared by all the items of a for_each.
type controllerFiles struct {
	// given has, by path, a dict with "content" in Base64 and "vaulted", or with "errno" or "error".
	given *pyvalue.Dict
	// listing is set on the controller, where a file that is not given is read from the disk.
	listing bool

	mu   sync.Mutex
	read map[string]any
}

func controllerFilesOf(args *pyvalue.Dict) *controllerFiles {
	given, _ := args.Get(filesKey).(*pyvalue.Dict)
	return &controllerFiles{given: given, listing: args.Get(listFilesKey) == true, read: map[string]any{}}
}

// ReadControllerFile is [ReadFile] for an absolute path on the controller. The file is decrypted, and rendered if it ends in .j2.
// Call it in [Module.Validate]. A binary that runs without the action plugin reads its own disk.
func (t *Task) ReadControllerFile(path string) ([]byte, error) {
	if t.files.given == nil {
		return readPlainFile(path)
	}
	sent, isSent := t.files.given.Get(path).(*pyvalue.Dict)
	switch {
	case !isSent && t.files.listing:
		return t.files.list(path)
	case !isSent:
		return nil, fmt.Errorf("%s was not sent from the controller; does its path come from a variable that only this host sets?", path)
	case sent.Has("error"):
		return nil, errors.New(pyvalue.Str(sent.Get("error")))
	case sent.Has("errno"):
		return nil, &fs.PathError{Op: "open", Path: path, Err: fileErrors[pyvalue.Str(sent.Get("errno"))]}
	}
	content, err := base64.StdEncoding.DecodeString(pyvalue.Str(sent.Get("content")))
	if sent.Get("vaulted") == true {
		t.HideVaulted(string(content))
	}
	return content, err
}

// HideIfVaulted hides a value that a parser has read from a file on the controller, if that file is under Ansible Vault.
// Quotes, escapes and flow style keep such a value from being found in the file's text.
func (t *Task) HideIfVaulted(path, value string) {
	if t.files.given == nil || len(value) < mask.ShortestPart {
		return
	}
	if sent, isSent := t.files.given.Get(path).(*pyvalue.Dict); isSent && sent.Get("vaulted") == true {
		t.HideVaulted(value)
	}
}

// fileErrors are those that a caller tells apart. Their numbers may differ between the controller and the host.
var fileErrors = map[string]error{"missing": syscall.ENOENT, "folder": syscall.EISDIR}

var errPending = errors.New("it is a template or under Ansible Vault, which only a task that Ansible runs can read")

func readPlainFile(path string) ([]byte, error) {
	content, err := ReadFile(path)
	if err == nil && (strings.HasSuffix(path, ".j2") || bytes.HasPrefix(content, []byte("$ANSIBLE_VAULT;"))) {
		return nil, fmt.Errorf("%s: %w", path, errPending)
	}
	return content, err
}

func (f *controllerFiles) list(path string) ([]byte, error) {
	content, err := readPlainFile(path)
	entry := map[string]any{"content": base64.StdEncoding.EncodeToString(content)}
	if err != nil {
		entry = map[string]any{"error": err.Error(), "pending": errors.Is(err, errPending)}
	}
	for name, known := range fileErrors {
		if errors.Is(err, known) {
			entry = map[string]any{"errno": name}
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.read[path] = entry
	return content, err
}
