package release

import (
	"encoding/json"
	"os"

	"longshore.containers/moduleutil/docker/judge"
	"longshore.containers/moduleutil/rollout"
)

// traceVariable names a file to which the looks that matter are appended, for the judge's tests to replay. It gets whole specs.
const traceVariable = "LONGSHORE_TRACE"

// A tracer writes the last look before each change of verdict or progress, and the one that ends a rollout.
type tracer struct{ previous *judge.Judgement }

func (t *tracer) note(now judge.Judgement) {
	if os.Getenv(traceVariable) == "" {
		return
	}
	if was := t.previous; was != nil && was.State == rollout.InProgress && (was.Rule != now.Rule || was.Progress != now.Progress) {
		trace(*was)
	}
	if t.previous = &now; now.State != rollout.InProgress {
		trace(now)
	}
}

func trace(look judge.Judgement) {
	line, _ := json.Marshal(map[string]any{"Goal": look.Goal, "Seen": look.Observation, "State": look.State, "Next": look.Next})
	if file, err := os.OpenFile(os.Getenv(traceVariable), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.Write(append(line, '\n'))
		_ = file.Close()
	}
}
