package resource

import (
	"cmp"
	"context"
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

// Registration is a new revision of a task definition or a job definition.
// AWS would register the same content twice, and has no token against it.
type Registration struct {
	// What names the family, as the module's Resource does.
	What string
	// Latest is the number of the newest revision that is known to be another one.
	Latest int
	// Recent reads the active revisions among which a new one would be.
	Recent func(context.Context) ([]document.Doc, error)
	// Same reports whether a revision has the content that is being registered.
	Same func(document.Doc) bool
	// Send is [aws.CreateOnce] for the request. It returns the revision.
	Send func(ctx context.Context, find func(context.Context) (document.Doc, error)) (document.Doc, error)
}

// Register registers the revision once, even if a reply is lost.
func (r Registration) Register(ctx context.Context) (document.Doc, error) {
	revision, err := r.Send(ctx, func(ctx context.Context) (document.Doc, error) {
		recent, err := r.Recent(ctx)
		for _, revision := range recent {
			if revision.Int("revision") > r.Latest && r.Same(revision) {
				return revision, nil
			}
		}
		return nil, err
	})
	if aws.Is(err, "ClientException", "Too many concurrent attempts") {
		return nil, ansible.Conflict(err)
	}
	return revision, err
}

// Plan adds the step, which gives the revision to report, and tells later tasks the predicted ARN.
// phrase is as for [ansible.StepWithPhrase].
func (r Registration) Plan(task *ansible.Task, plan *ansible.Plan, predictedARN, phrase string, report func(document.Doc)) {
	task.Predict(r.What, predictedARN)
	plan.Exclusive = true
	plan.Do("registering "+r.What, ansible.StepWithPhrase(phrase, func(ctx context.Context) error {
		revision, err := r.Register(ctx)
		if err == nil {
			report(revision)
		}
		return err
	}))
}

// PredictedRevision returns the ARN of the revision that an earlier task would have
// registered in the family that what names, if reference means it. Otherwise it returns "".
func PredictedRevision(task *ansible.Task, what, reference string) string {
	predicted := task.Predicted(what)
	_, next := SplitRevision(predicted)
	_, named := SplitRevision(reference)
	if named != 0 && named != next {
		return ""
	}
	return predicted
}

// ForgetRevision ends an earlier prediction once a real run has seen to the family.
func ForgetRevision(task *ansible.Task, what string) {
	if !task.CheckMode() {
		task.Predict(what, "")
	}
}

// UnusableRevision says why nothing new can start from the revision that reference names, or returns nil.
// kind is such as "ECS task definition", and revision is nil if there is none.
func UnusableRevision(kind, reference string, revision document.Doc) error {
	_, number := SplitRevision(reference)
	status := cmp.Or(revision.String("status"), "ACTIVE")
	switch {
	case revision != nil && status == "ACTIVE":
		return nil
	case number == 0:
		return fmt.Errorf("%s %s has no active revision", kind, reference)
	case revision == nil:
		return fmt.Errorf("%s %s does not exist", kind, reference)
	}
	return fmt.Errorf("%s %s is %s", kind, reference, status)
}
