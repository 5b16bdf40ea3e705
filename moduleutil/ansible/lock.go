package ansible

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"longshore.containers/moduleutil/wait"
)

// A resourceLock is a lock that one user's tasks on a resource share on a machine. It
// only narrows a race, so where it cannot be had the task goes on without.
type resourceLock struct {
	path string
	held *os.File
}

// The folder is fixed, because TMPDIR differs between copies, and the file goes with the lock.
func lockFor(resource string) *resourceLock {
	return &resourceLock{path: filepath.Join("/tmp", fmt.Sprintf("longshore-%d-%s.lock", os.Geteuid(), digest(resource)))}
}

// try reports false if another copy holds the lock.
func (t *resourceLock) try() bool {
	if t.held != nil {
		return true
	}
	file, err := os.OpenFile(t.path, os.O_RDONLY|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return true
	}
	busy := errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	opened, _ := file.Stat()
	current, _ := os.Stat(t.path)
	if busy || !os.SameFile(opened, current) { // Its last holder may have removed it since.
		_ = file.Close()
		return false
	}
	t.held = file
	return true
}

func (t *resourceLock) await(ctx context.Context) {
	_ = wait.Poll{Timeout: 2 * time.Minute, MaxPause: 200 * time.Millisecond}.Until(ctx, func(context.Context) (bool, error) {
		return t.try(), nil
	})
}

func (t *resourceLock) release() {
	if t.held != nil {
		_ = os.Remove(t.path)
		_ = t.held.Close()
		t.held = nil
	}
}

// planUnderLock keeps the lock if the plan is [Plan.Exclusive]. Only such a plan, or one that has failed, ever waits for it.
func (m Module[O]) planUnderLock(ctx context.Context, task *Task, options O) (plan *Plan, release func(), err error) {
	lock := lockFor(task.place + "\n" + cmp.Or(task.resource, m.Name))
	held := task.checkMode || lock.try()
	plan, err = m.plan(ctx, task, options)
	release = lock.release
	if err == nil && plan.Serial && task.shared != nil && !task.checkMode {
		task.shared.serial.Lock()
		release = sync.OnceFunc(func() { lock.release(); task.shared.serial.Unlock() })
		plan, err = m.plan(ctx, task, options)
	}
	// The holder's writes may have come between the plan's reads, and shown it a state that never was.
	mayBeMisled := err != nil && task.resource != "" && !wait.IsOutage(err) && ctx.Err() == nil
	if !held && (mayBeMisled || err == nil && plan.Exclusive) {
		lock.await(ctx)
		plan, err = m.plan(ctx, task, options)
	}
	if err != nil || !plan.Exclusive {
		lock.release()
	}
	return plan, release, err
}
