package ansible

import (
	"crypto/sha256"
	"fmt"

	"longshore.containers/moduleutil/ansible/pyvalue"
)

// predictionsKey carries predictions back to the action plugin, which takes it out of the result.
const predictionsKey = "longshore_predictions"

// predictions is what earlier tasks of this run predicted in check mode. The action plugin keeps it.
type predictions struct {
	// known is nil when nobody keeps it.
	known *pyvalue.Dict
	// added is what this task adds; nil takes an entry out.
	added map[string]any
}

// Placed is an options struct that says which account or engine it reaches. The connection options do.
type Placed interface {
	Place() string
}

// Targeted is an options struct that names the resource which the task writes, such as
// "ECS service web in cluster prod". Two tasks on one resource must give one name.
type Targeted interface {
	Resource() string
}

func (t *Task) identify(options any) {
	if placed, ok := options.(Placed); ok {
		t.place = placed.Place()
	}
	if targeted, ok := options.(Targeted); ok {
		t.resource = targeted.Resource()
	}
}

func digest(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// Predict tells the later tasks of a run what this one would have written, if it is in check mode.
// A real run makes them forget it. The value must hold no secret.
func (t *Task) Predict(subject, value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := digest(t.place + "\n" + subject)
	switch {
	case t.predictions.known == nil:
	case t.checkMode:
		t.predictions.added[key] = value
	case t.predictions.known.Has(key):
		t.predictions.added[key] = nil
	}
}

// Predicted returns what an earlier task gave to [Task.Predict]. In a real run it is always empty.
func (t *Task) Predicted(subject string) string {
	if !t.checkMode || t.predictions.known == nil {
		return ""
	}
	value, _ := t.predictions.known.Get(digest(t.place + "\n" + subject)).(string)
	return value
}

// warnOfPredictedChange warns when check mode finds nothing to do only because an earlier task's change was not made.
func (t *Task) warnOfPredictedChange(plan *Plan) {
	if t.resource == "" || t.predictions.known == nil {
		return
	}
	subject, asked := "a change of "+t.resource, digest(pyvalue.JSON(pyvalue.Plain(t.given)))
	if earlier := t.Predicted(subject); earlier != "" && earlier != asked && !plan.Changes() {
		t.Warn("an earlier task would have changed %s, which check mode cannot see; a real run may find something to do here", t.resource)
	}
	if plan.Changes() || !t.checkMode {
		t.Predict(subject, asked)
	}
}
