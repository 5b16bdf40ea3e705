package ansible

import (
	"sync"

	"longshore.containers/moduleutil/wait"
)

// sharedState is what the items of a for_each share.
type sharedState struct {
	values      sync.Map
	pacer       *wait.Pacer
	concurrency int
	// rollsBackTogether is the option rollback_together.
	rollsBackTogether bool
	// serial is held by the item whose plan is [Plan.Serial].
	serial sync.Mutex
}

// Shared returns what build returns, and calls it once for all the items of a for_each
// that give the same key. A package keeps its keys apart by giving them a type of its own.
func Shared[T any](task *Task, key any, build func() (T, error)) (T, error) {
	if task.shared == nil {
		return build()
	}
	once, _ := task.shared.values.LoadOrStore(key, sync.OnceValues(build))
	return once.(func() (T, error))()
}

// IsItem reports whether the task is an item of a for_each.
func (t *Task) IsItem() bool { return t.shared != nil }

// Pacer returns the rate limit that the items of a for_each share. For a task of its own it is nil.
func (t *Task) Pacer() *wait.Pacer {
	if t.shared == nil {
		return nil
	}
	return t.shared.pacer
}

// Concurrency returns how many items run at a time. For a task of its own it is 1.
func (t *Task) Concurrency() int {
	if t.shared == nil {
		return 1
	}
	return t.shared.concurrency
}
