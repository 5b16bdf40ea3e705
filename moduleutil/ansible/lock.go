package ansible

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"longshore.containers/moduleutil/wait"
)

// A turn is a lock that the copies of one binary on a machine share. Locking the
// binary itself needs no writable folder and leaves nothing behind. It only
// narrows a race, so where it cannot be had the task goes on without.
type turn struct{ file *os.File }

// try reports false if another copy holds the lock.
func (t *turn) try() bool {
	if t.file == nil {
		path, _ := os.Executable()
		t.file, _ = os.Open(path)
	}
	return t.file == nil || !errors.Is(syscall.Flock(int(t.file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func (t *turn) await(ctx context.Context) {
	_ = wait.Poll{Timeout: 2 * time.Minute, MaxPause: 200 * time.Millisecond}.Until(ctx, func(context.Context) (bool, error) {
		return t.try(), nil
	})
}

func (t *turn) release() {
	if t.file != nil {
		_ = t.file.Close()
		t.file = nil
	}
}

// planInTurn keeps the lock if the plan is [Plan.Exclusive]. Only such a plan ever waits for it.
func (m Module[O]) planInTurn(ctx context.Context, task *Task, options O, lock *turn) (*Plan, error) {
	held := task.checkMode || lock.try()
	plan, err := m.Plan(ctx, task, options)
	if err == nil && plan.Exclusive && !held {
		lock.await(ctx)
		plan, err = m.Plan(ctx, task, options)
	}
	if err != nil || !plan.Exclusive {
		lock.release()
	}
	return plan, err
}
