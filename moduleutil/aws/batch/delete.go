package batch

import (
	"context"
	"fmt"

	"longshore.containers/moduleutil/ansible"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
)

// Delete adds the steps that disable and delete the resource, as far as they are still needed.
// If it cannot be deleted, it is enabled again.
// lastCheck, if not nil, can stop the deletion once the resource is disabled and takes no new work.
func (r *Resource) Delete(lastCheck func(context.Context) error) {
	if r.Exists() {
		r.Together(func() { r.disableAndDelete(lastCheck) })
		r.Rescue(r.enableAgain)
	}
	if r.Current != nil && r.waiting.Wait {
		r.await("waiting for the deletion of "+r.What, (*transition).gone)
	}
}

func (r *Resource) disableAndDelete(lastCheck func(context.Context) error) {
	isDisabled := func(record document.Doc) bool { return record.String("state") == "DISABLED" }
	if !isDisabled(r.Current) {
		r.update(r.kind.failed.remove, "disabling ", document.Doc{"state": "DISABLED"}, isDisabled)
	}
	if r.Changes() || inTransition(r.Current) {
		r.await("waiting for "+r.What+" to be disabled", (*transition).atRest)
	}
	if lastCheck != nil && r.Changes() {
		r.Await("deleting "+r.What, lastCheck)
	}
	r.Do("deleting "+r.What, ansible.StepWithPhrase(r.kind.failed.remove, func(ctx context.Context) error {
		r.pending = transition{from: r.latest}
		err := r.write(ctx, r.kind.delete, document.Doc{})
		if r.IsMissing(err) {
			return nil
		}
		return err
	}))
}

// enableAgain tries once: what kept the deletion waiting would keep this waiting as long.
func (r *Resource) enableAgain(ctx context.Context, cause error) error {
	if !r.acted { // It was not this task that disabled it.
		return cause
	}
	r.acted = false
	_, err := r.kind.update(ctx, document.Doc{r.kind.key: r.name, "state": "ENABLED"})
	if err != nil {
		return fmt.Errorf("%w; it stays DISABLED, since enabling it again failed: %w", cause, err)
	}
	*r.response = Response(diff.Overlay(r.latest, document.Doc{"state": "ENABLED"}))
	return fmt.Errorf("%w; it was enabled again", cause)
}
