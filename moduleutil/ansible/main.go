package ansible

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
)

const moduleKey = "_ansible_longshore_module"

// Runner is a [Module], whatever its options.
type Runner interface {
	Run(ctx context.Context, open func() (io.ReadCloser, error)) Payload
	name() string
}

func (m Module[O]) name() string { return m.Name }

// Main is the main function of a program. It runs a module on the args file that the command line
// names, or else on stdin, prints one payload and exits. Of several modules, the arguments name the one to run.
func Main(modules ...Runner) {
	putOffFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	ctx, finished := watchController(ctx, os.Stdout)
	payload := dispatch(ctx, modules)
	finished()
	stop()
	// The first newline parts the payload from anything a login script printed.
	if _, err := fmt.Printf("\n%s\n", payload); err != nil || payload.Failed() {
		os.Exit(1)
	}
}

// putOffFirstCollection lets the heap reach 16 MB and not 4 before garbage is first collected, which few tasks then need.
func putOffFirstCollection() {
	const percent = 400
	runtime.AddCleanup(new(*int), func(usual int) {
		if since := debug.SetGCPercent(usual); since != percent { // A module has chosen its own.
			debug.SetGCPercent(since)
		}
	}, debug.SetGCPercent(percent))
}

func openInput() (io.ReadCloser, error) {
	if len(os.Args) > 1 {
		return os.Open(os.Args[1])
	}
	return os.Stdin, nil
}

func dispatch(ctx context.Context, modules []Runner) Payload {
	if len(modules) == 1 {
		return modules[0].Run(ctx, openInput)
	}
	data, err := runUntilCancelled(ctx, func() ([]byte, error) { return readLimited("the input", openInput) })
	var module Runner
	if err == nil {
		module, err = choose(modules, data)
	}
	if err != nil {
		return Payload{"failed": true, "changed": false, "msg": err.Error()}
	}
	return module.Run(ctx, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil })
}

func choose(modules []Runner, input []byte) (Runner, error) {
	args, err := parseArgs(input)
	if err != nil {
		return nil, err
	}
	name, _ := args.Get(moduleKey).(string)
	var names []string
	for _, module := range modules {
		if module.name() == name {
			return module, nil
		}
		names = append(names, module.name())
	}
	return nil, fmt.Errorf("%s must be one of %s, not %q", moduleKey, strings.Join(names, ", "), name)
}
