package ansible

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"longshore.containers/moduleutil/wait"
)

// lockExecutable waits until no other copy of this binary holds the lock.
// Locking the binary itself needs no writable folder and leaves nothing behind.
// It only narrows a race, so where it cannot be had the task goes on without.
func lockExecutable(ctx context.Context) (unlock func()) {
	path, _ := os.Executable()
	file, err := os.Open(path)
	if err != nil {
		return func() {}
	}
	_ = wait.Poll{Timeout: 2 * time.Minute, MaxPause: 200 * time.Millisecond}.Until(ctx, func(context.Context) (bool, error) {
		return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK), nil
	})
	return func() { _ = file.Close() }
}
