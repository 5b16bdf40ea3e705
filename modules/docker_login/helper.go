package dockerlogin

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

// helper is the name of a credential helper's program.
type helper string

type command struct{ *exec.Cmd }

func (c command) Input(in io.Reader) { c.Stdin = in }

func (h helper) run(ctx context.Context, call func(client.ProgramFunc) error) error {
	ctx, cancel := context.WithTimeout(ctx, helperTimeout)
	defer cancel()
	err := call(func(args ...string) client.Program {
		program := exec.CommandContext(ctx, string(h), args...)
		program.WaitDelay = time.Second
		return command{program}
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not answer: %w", h, context.Cause(ctx))
	}
	return fmt.Errorf("%s: %w", h, err)
}

func (h helper) get(ctx context.Context, server string) (found *login, err error) {
	err = h.run(ctx, func(program client.ProgramFunc) error {
		stored, err := client.Get(program, server)
		if credentials.IsErrCredentialsNotFound(err) {
			return nil
		}
		if err == nil && stored.Username+stored.Secret != "" { // Some helpers answer with empty fields instead.
			found = &login{stored.Username, stored.Secret}
		}
		return err
	})
	return found, err
}

func (h helper) put(ctx context.Context, server string, wanted login) error {
	return h.write(ctx, func(program client.ProgramFunc) error {
		return client.Store(program, &credentials.Credentials{ServerURL: server, Username: wanted.username, Secret: wanted.password})
	})
}

func (h helper) erase(ctx context.Context, server string) error {
	return h.write(ctx, func(program client.ProgramFunc) error { return client.Erase(program, server) })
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

func (helper) checkWritable() error { return nil }
