package registry

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/docker/docker-credential-helpers/client"
	"github.com/docker/docker-credential-helpers/credentials"

	"longshore.containers/moduleutil/ansible"
)

// A helper may wait for a passphrase that nobody is there to type.
const helperTimeout = time.Minute

// helper is the name of a credential helper, such as "pass".
type helper string

func (h helper) program() string { return "docker-credential-" + string(h) }

type command struct{ *exec.Cmd }

func (c command) Input(in io.Reader) { c.Stdin = in }

func (h helper) run(ctx context.Context, call func(client.ProgramFunc) error) error {
	ctx, cancel := context.WithTimeout(ctx, helperTimeout)
	defer cancel()
	err := call(func(args ...string) client.Program {
		program := exec.CommandContext(ctx, h.program(), args...)
		program.WaitDelay = time.Second
		return command{program}
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not answer: %w", h.program(), context.Cause(ctx))
	}
	return fmt.Errorf("%s: %w", h.program(), err)
}

func (h helper) get(ctx context.Context, server string) (found *Credentials, err error) {
	err = h.run(ctx, func(program client.ProgramFunc) error {
		stored, err := client.Get(program, server)
		if credentials.IsErrCredentialsNotFound(err) {
			return nil
		}
		if err == nil && stored.Username+stored.Secret != "" { // Some helpers answer with empty fields instead.
			found = &Credentials{Username: stored.Username, Password: stored.Secret}
			if stored.Username == "<token>" {
				found = &Credentials{IdentityToken: stored.Secret}
			}
		}
		return err
	})
	return found, err
}

func (h helper) put(ctx context.Context, server string, wanted Credentials) error {
	return h.write(ctx, func(program client.ProgramFunc) error {
		return client.Store(program, &credentials.Credentials{ServerURL: server, Username: wanted.Username, Secret: wanted.Password})
	})
}

// erase asks before each removal, since some helpers take several spellings for one.
func (h helper) erase(ctx context.Context, servers []string) error {
	for _, server := range servers {
		found, err := h.get(ctx, server)
		if found != nil {
			err = h.write(ctx, func(program client.ProgramFunc) error { return client.Erase(program, server) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h helper) write(ctx context.Context, call func(client.ProgramFunc) error) error {
	ctx, cancel := ansible.WithGracePeriod(ctx)
	defer cancel()
	err := h.run(ctx, call)
	if err == nil {
		ansible.Wrote(ctx)
	}
	return err
}
