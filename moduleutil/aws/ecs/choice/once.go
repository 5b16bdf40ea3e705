package choice

import (
	"context"
	"slices"
	"sync"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

type familyKey struct {
	session any
	family  string
}

// madeRevisions are those that the items of a for_each have registered in one family.
type madeRevisions struct {
	sync.Mutex
	all []document.Doc
}

// onceForAllItems has items that share a family, and want the same content, share one new revision.
func (c Chooser) onceForAllItems(r resource.Registration) resource.Registration {
	made, _ := ansible.Shared(c.Task, familyKey{c.ECS.Session.Key(), r.What}, func() (*madeRevisions, error) { return &madeRevisions{}, nil })
	send := r.Send
	r.Send = func(ctx context.Context, find func(context.Context) (document.Doc, error)) (document.Doc, error) {
		made.Lock()
		defer made.Unlock()
		if i := slices.IndexFunc(made.all, r.Same); i >= 0 {
			return made.all[i], nil
		}
		registered, err := send(ctx, find)
		if err == nil {
			made.all = append(made.all, registered)
		}
		return registered, err
	}
	return r
}
