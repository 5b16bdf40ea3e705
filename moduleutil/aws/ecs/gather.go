package ecs

import (
	"context"
	"slices"
	"sync"
	"time"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

const (
	servicesPerCall = 10
	// joinWait is how long a read waits for the next item's to join it, and longestJoinWait how long behind calls that are under way.
	joinWait        = 3 * time.Millisecond
	longestJoinWait = 100 * time.Millisecond
)

// A gatherer joins the reads that the items of a for_each make of one cluster's services.
type gatherer struct {
	mu   sync.Mutex
	open *gathering
	// busy counts the calls under way. Their items will soon be followed by others.
	busy int
	// lastActivity is when a read last joined or a call last ended.
	lastActivity time.Time
}

type gathering struct {
	names      []string
	full, done chan struct{}
	reply      document.Doc
}

type gathererKey struct {
	connection any
	cluster    string
}

// describe returns the part of a reply that is about one service. It is nil if the call
// failed, perhaps for another's name, or did not mention the service: the caller then asks alone.
func (g *gatherer) describe(ctx context.Context, name string, call func(names []string) (document.Doc, error)) document.Doc {
	joined, leads := g.join(name)
	if leads {
		g.lead(joined, call)
	}
	select {
	case <-joined.done:
	case <-ctx.Done():
		return nil
	}
	for key, arn := range map[string]string{"services": "serviceArn", "failures": "arn"} {
		for _, part := range joined.reply.Docs(key) {
			if resource.ShortName(part.String(arn)) == resource.ShortName(name) {
				return document.Doc{key: []document.Doc{part}}
			}
		}
	}
	return nil
}

func (g *gatherer) join(name string) (joined *gathering, leads bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// Two readers of one service must not be handed the same document.
	if leads = g.open == nil || slices.Contains(g.open.names, name); leads {
		g.open = &gathering{full: make(chan struct{}), done: make(chan struct{})}
	}
	joined, g.lastActivity = g.open, time.Now()
	if joined.names = append(joined.names, name); len(joined.names) == servicesPerCall {
		close(joined.full)
		g.open = nil
	}
	return joined, leads
}

func (g *gatherer) lead(joined *gathering, call func(names []string) (document.Doc, error)) {
	defer close(joined.done)
	for began := time.Now(); !g.close(joined, began); {
		select {
		case <-joined.full:
		case <-time.After(joinWait / 2):
		}
	}
	joined.reply, _ = call(joined.names)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.busy--
	g.lastActivity = time.Now()
}

// close ends a gathering, if it is time to.
func (g *gatherer) close(joined *gathering, began time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	isQuiet := g.busy == 0 && time.Since(g.lastActivity) >= joinWait
	if g.open == joined && !isQuiet && time.Since(began) < longestJoinWait {
		return false
	}
	if g.open == joined {
		g.open = nil
	}
	g.busy++
	return true
}
