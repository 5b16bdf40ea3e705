package batch

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

// Waiting holds the options that control the waits for an environment or a queue.
type Waiting struct {
	// Whether to wait until the resource is `VALID`, or gone, and to fail with
	// Batch's reason if it is `INVALID`. The waits that Batch demands between two
	// calls, such as disabling and deleting, happen either way.
	Wait bool `arg:"wait" default:"true"`
	// Seconds that each wait may last.
	WaitTimeout int `arg:"wait_timeout" default:"1200"`
}

// Resource plans the changes to one compute environment or job queue.
type Resource struct {
	ansible.Plan
	// What is what messages call it: "Batch job queue nightly".
	What string
	// Current is the record that the plan starts from, or nil.
	Current document.Doc

	kind     Kind
	name     string
	task     *ansible.Task
	waiting  Waiting
	response *document.Doc
	// latest is the record as last read, and pending the write that it may not show yet.
	latest  document.Doc
	pending transition
	// isPredicted is whether *response is a record that Batch has not shown, and acted whether a write has lasted.
	isPredicted, acted bool
	awaitsOld          bool
	tags               resource.TagChange
}

// Open reads a resource, given by name or ARN. From then on *response follows
// its record: first as read, then as predicted, then as the steps find it.
func (k Kind) Open(ctx context.Context, task *ansible.Task, name string, waiting Waiting, response *document.Doc) (*Resource, error) {
	r := &Resource{What: "Batch " + k.noun + " " + name, kind: k, name: name, task: task, waiting: waiting, response: response}
	r.Failed = r.dropPrediction
	var err error
	if r.Current, err = r.refresh(ctx); err != nil {
		return nil, fmt.Errorf("reading %s: %w", r.What, err)
	}
	return r, nil
}

func (r *Resource) dropPrediction(error) {
	if r.isPredicted {
		*r.response = Response(r.latest)
	}
}

// ReportAction has a failure set *action to "none" unless the task did create, change or delete the resource.
func (r *Resource) ReportAction(action *string) {
	r.Failed = func(cause error) {
		r.dropPrediction(cause)
		retagged := r.tags.Reached != nil && !maps.Equal(r.tags.Reached, Tags(r.Current))
		if !r.acted && !retagged {
			*action = "none"
		}
	}
}

func (r *Resource) refresh(ctx context.Context) (document.Doc, error) {
	found, err := r.kind.find(ctx, []string{r.name})
	if err != nil {
		return nil, err
	}
	r.latest = nil
	if len(found) > 0 {
		r.latest, *r.response = found[0], Response(found[0])
		r.isPredicted = false
	}
	return r.latest, nil
}

// Exists reports whether the resource is there and not on its way out.
func (r *Resource) Exists() bool { return r.Current != nil && r.Current.String("status") != "DELETING" }

// Predict sets the record that check mode reports.
func (r *Resource) Predict(record document.Doc) {
	resource := strings.ReplaceAll(r.kind.noun, " ", "-") + "/" + r.name
	identity := document.Doc{r.kind.key + "Name": r.name, r.kind.key + "Arn": r.kind.client.Session.PredictARN("batch", resource)}
	predicted := diff.Overlay(identity, record)
	predicted["status"] = "VALID"
	*r.response, r.isPredicted = Response(predicted), true
}

// AwaitOld adds, once, the wait for a resource of the same name that is being deleted.
// [Resource.Create] does so too; call it first to keep the wait out of [ansible.Plan.Together].
func (r *Resource) AwaitOld() {
	if r.Current != nil && !r.awaitsOld {
		r.await("waiting for the deletion of the old "+r.What, (*transition).gone)
	}
	r.awaitsOld = true
}

// Create adds the steps that create the resource. missing lists the options that it would need and lacks.
func (r *Resource) Create(request document.Doc, missing []string) error {
	var err error
	switch {
	case arn.IsARN(r.name):
		err = r.task.Unmet(fmt.Errorf("%s does not exist, and creating it takes a name, not an ARN", r.What))
	case len(missing) > 0:
		err = r.task.Unmet(fmt.Errorf("%s does not exist, and creating it requires: %s", r.What, strings.Join(missing, ", ")))
	}
	r.AwaitOld()
	request = diff.Overlay(request, document.Doc{r.kind.key + "Name": r.name})
	r.Do("creating "+r.What, ansible.StepWithPhrase(r.kind.failed.create, func(ctx context.Context) error {
		r.pending = transition{shows: func(document.Doc) bool { return true }}
		err := r.retryWhileBusy(ctx, request, func(ctx context.Context) error {
			reply, err := r.kind.create(ctx, request, r.refresh)
			if err == nil {
				r.isPredicted = false
				*r.response = diff.Overlay(*r.response, Response(diff.Overlay(document.Doc{"status": "CREATING"}, reply)))
			}
			return err
		})
		if isRefusal(err, "already exists") {
			return ansible.Conflict(err)
		}
		return err
	}))
	return err
}

// Update adds a step that sends changes. shows reports whether a record has them.
func (r *Resource) Update(changes document.Doc, shows func(document.Doc) bool) {
	r.update(r.kind.failed.update, "updating ", changes, shows)
}

func (r *Resource) update(known, doing string, changes document.Doc, shows func(document.Doc) bool) {
	r.Do(doing+r.What, ansible.StepWithPhrase(known, func(ctx context.Context) error {
		r.pending = transition{from: r.latest, shows: shows}
		err := r.write(ctx, r.kind.update, changes)
		if r.IsMissing(err) {
			return ansible.Conflict(err)
		}
		return err
	}))
}

// Tag adds the steps that carry out a change of tags.
func (r *Resource) Tag(change resource.TagChange) {
	r.tags = change
	r.kind.client.PlanTags(&r.Plan, r.What, r.Current.String(r.kind.key+"Arn"), change)
}

// AwaitValid adds a wait for the last write, whatever the wait option says.
func (r *Resource) AwaitValid() {
	r.await("waiting for "+r.What+" to become VALID", (*transition).valid)
}

// Finish adds the last step of a plan that leaves the resource present.
func (r *Resource) Finish() {
	switch {
	case r.waiting.Wait && (r.Changes() || r.Current.String("status") != "VALID"):
		r.AwaitValid()
	case r.Changes():
		r.Await("reading "+r.What, func(ctx context.Context) error {
			_, err := r.refresh(ctx)
			return err
		})
	}
}

func (r *Resource) poll() wait.Poll { return wait.Poll{Timeout: wait.Seconds(r.waiting.WaitTimeout)} }

func (r *Resource) await(doing string, reached func(*transition, document.Doc) (bool, error)) {
	r.Await(doing, func(ctx context.Context) error {
		err := r.poll().Until(ctx, func(ctx context.Context) (bool, error) {
			record, err := r.refresh(ctx)
			if err != nil {
				return false, err
			}
			if inTransition(record) {
				r.pending.begun = true
				r.task.Progress(r.What + ": " + record.String("status"))
			}
			return reached(&r.pending, record)
		})
		return explainTimeout(err, r.latest)
	})
}

func (r *Resource) write(ctx context.Context, call func(context.Context, document.Doc) (document.Doc, error), request document.Doc) error {
	request = diff.Overlay(request, document.Doc{r.kind.key: r.name})
	return r.retryWhileBusy(ctx, request, func(ctx context.Context) error {
		_, err := call(ctx, request)
		return err
	})
}

// IsMissing tells the absence of the resource from that of something which the request names.
func (r *Resource) IsMissing(err error) bool {
	return isRefusal(err, resource.ShortName(r.name)+" does not exist")
}

// retryWhileBusy repeats a write that Batch refuses only because something is in transition.
func (r *Resource) retryWhileBusy(ctx context.Context, request document.Doc, write func(context.Context) error) error {
	willPass := func(err error) bool {
		return isRefusal(err, "is being modified", "found existing JobQueue relationship", unready)
	}
	err := r.poll().Retry(ctx, willPass, func(ctx context.Context) error {
		err := write(ctx)
		if isRefusal(err, unready) {
			if lasting := r.kind.client.checkAttachable(ctx, request.Docs("computeEnvironmentOrder")); lasting != nil {
				return lasting
			}
		}
		return err
	})
	if err != nil { // The prediction has not come true.
		*r.response = Response(r.latest)
		return err
	}
	r.acted = true
	return nil
}

// unready is in Batch's refusal to give a queue an environment that is not VALID.
const unready = "must be valid before attaching"

// checkAttachable fails if waiting will not make each of a queue's environments VALID.
func (c Client) checkAttachable(ctx context.Context, order []document.Doc) error {
	for _, entry := range order {
		name := entry.String("computeEnvironment")
		found, err := c.FindEnvironments(ctx, []string{name})
		switch {
		case err != nil:
			return fmt.Errorf("a compute environment is not VALID; reading %s: %w", name, err)
		case len(found) == 0:
			return fmt.Errorf("compute environment %s does not exist", name)
		case found[0].String("status") == "INVALID", found[0].String("status") == "DELETING":
			return fmt.Errorf("compute environment %s is %s", name, standing(found[0]))
		}
	}
	return nil
}
