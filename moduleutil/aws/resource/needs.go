package resource

import (
	"context"
	"fmt"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/wait"
)

// lagPauses give something that an earlier task made a moment ago the time to show.
var lagPauses = []time.Duration{time.Second, 2 * time.Second, 3 * time.Second}

// Need returns a check for [ansible.Plan.Check] of something that a write names. look returns
// what is wrong with it as unmet, and a failed read as err. A denied read is no fault: the write may still be allowed.
func Need(task *ansible.Task, what string, look func(context.Context) (unmet, err error)) func(context.Context) error {
	return func(ctx context.Context) error {
		for try := 0; ; try++ {
			unmet, err := look(ctx)
			switch {
			case aws.IsDenied(err) && task.CheckMode():
				task.Warn("%s could not be checked: %v", what, err)
				return nil
			case aws.IsDenied(err):
				return nil
			case err != nil:
				return fmt.Errorf("reading %s: %w", what, err)
			case unmet == nil:
				return nil
			case task.CheckMode() || try == len(lagPauses):
				return task.Unmet(unmet)
			}
			if err := wait.Sleep(ctx, lagPauses[try]); err != nil {
				return err
			}
		}
	}
}

// Foresee is [Need] for a fault that AWS itself finds before anything is lost, so only check mode looks.
func Foresee(task *ansible.Task, what string, look func(context.Context) (unmet, err error)) func(context.Context) error {
	if !task.CheckMode() || task.Predicted(what) != "" {
		return func(context.Context) error { return nil }
	}
	return Need(task, what, look)
}

// PredictReady tells later tasks in check mode whether the resource that what names will be ready for use.
// They ask with [ansible.Task.Predicted]. A real run makes them forget.
func PredictReady(task *ansible.Task, what string, ready bool) {
	if ready {
		task.Predict(what, "ready")
	} else {
		task.Predict(what, "")
	}
}
