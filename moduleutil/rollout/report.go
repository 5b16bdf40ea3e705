package rollout

import "fmt"

// State is how a rollout stands.
type State string

// A rollout is InProgress until it ends in one of the other states.
const (
	InProgress State = "in_progress"
	Completed  State = "completed"
	Failed     State = "failed"
	// RolledBack is a rollback by the platform itself, which is a failure.
	RolledBack State = "rolled_back"
	TimedOut   State = "timed_out"
)

// Report is the `rollout` return value.
type Report struct {
	// How the wait ended: `completed`, `failed`, `rolled_back` (by the platform) or `timed_out`.
	State State `json:"state"`
	// Seconds spent waiting.
	Duration float64 `json:"duration"`
	// Why it did not complete, in one line.
	Cause string `json:"cause,omitempty" returned:"on failure"`
	// The tasks that failed, newest first.
	FailedTasks []FailedTask `json:"failed_tasks"`
	// The platform's recent events, oldest first.
	Events []string `json:"events"`
	// The exit code of a job or one-off task that succeeded.
	ExitCode *int `json:"exit_code,omitempty" returned:"when a job or one-off task succeeded"`
	// The last lines that the newest failed container logged, or else a job or one-off task that succeeded.
	Logs []string `json:"logs"`
	// The task that `exit_code` and `logs` are from.
	LogsFrom *FailedTask `json:"logs_from,omitempty" returned:"with exit_code or logs"`
	// Why `logs` could not be read.
	LogsError string `json:"logs_error,omitempty" returned:"when the log cannot be read"`
	// How the return to the previous version ended: a value of `state`.
	Rollback State `json:"rollback,omitempty" returned:"after a failure with on_failure=rollback"`
}

// FailedTask is a task, or an attempt of a job, that ended badly.
type FailedTask struct {
	// The task's id or ARN.
	ID string `json:"id"`
	// The service that it belongs to.
	Service string `json:"service,omitempty" returned:"on Swarm"`
	// The container that failed.
	Container string `json:"container,omitempty" returned:"when known"`
	// The platform's reason.
	Reason string `json:"reason"`
	// The container's exit code.
	ExitCode *int `json:"exit_code,omitempty" returned:"when the container ran"`
}

// WithEndOfLog adds the last line of a log to a cause, for someone who reads nothing else.
func WithEndOfLog(cause string, logs []string) string {
	if len(logs) == 0 {
		return cause
	}
	return fmt.Sprintf("%s; its log ends with: %.200s", cause, logs[len(logs)-1])
}
