package dockerswarmservice

import (
	"cmp"
	"fmt"
	"reflect"

	"longshore.containers/moduleutil/docker"
)

// flatOptions are the spellings of Ansible 2.7 and earlier.
type flatOptions struct {
	// Another spelling of `placement.constraints`.
	Constraints []string `arg:"constraints"`
	// Another spelling of `placement.preferences`.
	PlacementPreferences []map[string]string `arg:"placement_preferences"`
	// Another spelling of `logging.driver`.
	LogDriver *string `arg:"log_driver"`
	// Another spelling of `logging.options`.
	LogDriverOptions map[string]any `arg:"log_driver_options"`
	// Another spelling of `limits.cpus`.
	LimitCPU *float64 `arg:"limit_cpu"`
	// Another spelling of `limits.memory`.
	LimitMemory *string `arg:"limit_memory"`
	// Another spelling of `reservations.cpus`.
	ReserveCPU *float64 `arg:"reserve_cpu"`
	// Another spelling of `reservations.memory`.
	ReserveMemory *string `arg:"reserve_memory"`
	// Another spelling of `restart_config.condition`.
	RestartPolicy *string `arg:"restart_policy" choices:"none,on-failure,any"`
	// Another spelling of `restart_config.max_attempts`.
	RestartPolicyAttempts *uint64 `arg:"restart_policy_attempts"`
	// Another spelling of `restart_config.delay`.
	RestartPolicyDelay *string `arg:"restart_policy_delay"`
	// Another spelling of `restart_config.window`.
	RestartPolicyWindow *string `arg:"restart_policy_window"`
	// Another spelling of `update_config.delay`.
	UpdateDelay *string `arg:"update_delay"`
	// Another spelling of `update_config.parallelism`.
	UpdateParallelism *uint64 `arg:"update_parallelism"`
	// Another spelling of `update_config.failure_action`.
	UpdateFailureAction *string `arg:"update_failure_action" choices:"continue,pause,rollback"`
	// Another spelling of `update_config.monitor`.
	UpdateMonitor *string `arg:"update_monitor"`
	// Another spelling of `update_config.max_failure_ratio`.
	UpdateMaxFailureRatio *float64 `arg:"update_max_failure_ratio"`
	// Another spelling of `update_config.order`.
	UpdateOrder *string `arg:"update_order"`
}

// foldFlat moves each flat option into its nested one.
func (o *options) foldFlat() error {
	return cmp.Or(
		fold("constraints", o.Constraints, "placement.constraints", &o.Placement.Constraints, nil),
		fold("placement_preferences", o.PlacementPreferences, "placement.preferences", &o.Placement.Preferences, nil),
		fold("log_driver", o.LogDriver, "logging.driver", &o.Logging.Driver, nil),
		fold("log_driver_options", o.LogDriverOptions, "logging.options", &o.Logging.Options, asStrings),
		fold("limit_cpu", o.LimitCPU, "limits.cpus", &o.Limits.CPUs, nil),
		fold("limit_memory", o.LimitMemory, "limits.memory", &o.Limits.Memory, asSize),
		fold("reserve_cpu", o.ReserveCPU, "reservations.cpus", &o.Reservations.CPUs, nil),
		fold("reserve_memory", o.ReserveMemory, "reservations.memory", &o.Reservations.Memory, asSize),
		fold("restart_policy", o.RestartPolicy, "restart_config.condition", &o.RestartConfig.Condition, nil),
		fold("restart_policy_attempts", o.RestartPolicyAttempts, "restart_config.max_attempts", &o.RestartConfig.MaxAttempts, nil),
		fold("restart_policy_delay", o.RestartPolicyDelay, "restart_config.delay", &o.RestartConfig.Delay, asDuration),
		fold("restart_policy_window", o.RestartPolicyWindow, "restart_config.window", &o.RestartConfig.Window, asDuration),
		fold("update_delay", o.UpdateDelay, "update_config.delay", &o.UpdateConfig.Delay, asDuration),
		fold("update_parallelism", o.UpdateParallelism, "update_config.parallelism", &o.UpdateConfig.Parallelism, nil),
		fold("update_failure_action", o.UpdateFailureAction, "update_config.failure_action", &o.UpdateConfig.FailureAction, nil),
		fold("update_monitor", o.UpdateMonitor, "update_config.monitor", &o.UpdateConfig.Monitor, asDuration),
		fold("update_max_failure_ratio", o.UpdateMaxFailureRatio, "update_config.max_failure_ratio", &o.UpdateConfig.MaxFailureRatio, nil),
		fold("update_order", o.UpdateOrder, "update_config.order", &o.UpdateConfig.Order, nil),
	)
}

// fold takes meaning, if not nil, to tell whether two spellings agree.
func fold[T any](flatName string, flat T, nestedName string, nested *T, meaning func(T) any) error {
	switch {
	case !isGiven(flat):
	case !isGiven(*nested):
		*nested = flat
	case !reflect.DeepEqual(flat, *nested) && (meaning == nil || !reflect.DeepEqual(meaning(flat), meaning(*nested))):
		return fmt.Errorf("%s and %s are two spellings of one option, and their values differ", flatName, nestedName)
	}
	return nil
}

// isGiven reports whether an option, or any key of a nested one, is in the task.
func isGiven(option any) bool { return option != nil && !reflect.ValueOf(option).IsZero() }

func asStrings(values map[string]any) any { return docker.Strings(values) }

func asSize(text *string) any {
	if size, err := parseSize("", *text); err == nil {
		return size
	}
	return text
}

func asDuration(text *string) any {
	if duration, err := docker.Duration("", *text); err == nil {
		return duration
	}
	return text
}
