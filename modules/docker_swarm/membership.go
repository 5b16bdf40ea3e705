package dockerswarm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
	"longshore.containers/moduleutil/wait"
)

// settling is the wait for what a swarm does by itself within seconds, such as taking a vote from a demoted manager.
var settling = wait.Poll{Timeout: 20 * time.Second, MaxPause: time.Second}

func staleIfMember(err error) error {
	if docker.IsAlreadyMember(err) {
		return ansible.Conflict(err)
	}
	return err
}

func (r *run) local(ctx context.Context) (swarm.Info, error) { return swarmnode.Local(ctx, r.engine) }

// settled returns the engine's state once it is not in the middle of starting or joining a swarm.
func (r *run) settled(ctx context.Context) (local swarm.Info, err error) {
	err = settling.Until(ctx, func(ctx context.Context) (_ bool, err error) {
		local, err = r.local(ctx)
		return local.LocalNodeState != swarm.LocalNodeStatePending, err
	})
	if errors.Is(err, wait.ErrTimeout) {
		err = errors.New("the engine is still trying to reach its swarm; check that the managers are up and their port is open, or give up with state=absent")
	}
	return local, err
}

func (r *run) isActive(ctx context.Context) (bool, error) {
	local, err := r.settled(ctx)
	return local.LocalNodeState == swarm.LocalNodeStateActive, err
}

func (r *run) showJoined(before bool) {
	r.plan.Before, r.plan.After = map[string]any{"joined": before}, map[string]any{"joined": !before}
}

func (r *run) planJoin(ctx context.Context) error {
	local, err := r.settled(ctx)
	switch {
	case err != nil:
		return err
	case local.LocalNodeState == swarm.LocalNodeStateError:
		return fmt.Errorf("the engine's membership of its swarm is broken: %s; leave with state=absent, then join again", local.Error)
	case swarmnode.IsMember(local):
		r.report("This node is already part of a swarm.")
		r.warnOfOtherSwarm(local)
		return r.checkAddress(local)
	}
	r.showJoined(false)
	r.do("joining the swarm at "+strings.Join(r.RemoteAddrs, ", "), "New node is added to swarm cluster", r.join)
	if len(r.RemoteAddrs) == 0 || r.JoinToken == "" {
		return r.task.Unmet(errors.New("joining a swarm takes remote_addrs and a join_token that are not empty"))
	}
	return nil
}

// warnOfOtherSwarm cannot be sure: a manager may have several addresses, or stand behind a balancer.
func (r *run) warnOfOtherSwarm(local swarm.Info) {
	var managers []string
	for _, peer := range local.RemoteManagers {
		if slices.ContainsFunc(r.RemoteAddrs, func(address string) bool { return ipOf(address) == nil || ipOf(address).Equal(ipOf(peer.Addr)) }) {
			return
		}
		managers = append(managers, peer.Addr)
	}
	if len(managers) > 0 {
		r.task.Warn("None of remote_addrs is among this node's managers (%s), so it may be in another swarm", strings.Join(managers, ", "))
	}
}

// join offers the addresses one by one, since the engine tries only the first of a list.
func (r *run) join(ctx context.Context) (err error) {
	for _, address := range r.RemoteAddrs {
		if err = r.joinThrough(ctx, address); !docker.IsUnreachable(err) {
			break
		}
	}
	if docker.IsStillJoining(err) {
		ansible.Wrote(ctx)
	}
	return staleIfMember(err)
}

func (r *run) joinThrough(ctx context.Context, address string) error {
	request := swarm.JoinRequest{
		ListenAddr: r.ListenAddr, AdvertiseAddr: r.AdvertiseAddr, DataPathAddr: r.DataPathAddr,
		RemoteAddrs: []string{address}, JoinToken: r.JoinToken,
	}
	var verdict error
	err := docker.Write(ctx, func(ctx context.Context) error {
		err := r.engine.Post(ctx, "/swarm/join", nil, nil, request)
		if docker.IsJoinVerdict(err) {
			verdict, err = err, nil
		}
		return err
	}, r.isActive)
	return cmp.Or(verdict, err)
}

func (r *run) planLeave(ctx context.Context) error {
	local, err := r.local(ctx)
	if err != nil {
		return err
	}
	if !swarmnode.IsMember(local) {
		r.report("This node is not part of a swarm.")
		return nil
	}
	r.showJoined(true)
	r.do("leaving the swarm", "Node has left the swarm cluster", r.leave)
	if r.Force {
		return nil
	}
	objection, err := r.objectionToLeaving(ctx, local)
	if objection == "" {
		return err
	}
	refusal := fmt.Errorf("refusing to leave the swarm: %s; set force to leave anyway", objection)
	return r.task.Unmet(ansible.WithPhrase(refusal, "%s Use `--force` to ignore this message.", engineObjection(local)))
}

// engineObjection is what the engine would have said to a manager that leaves.
func engineObjection(local swarm.Info) string {
	const manager = "You are attempting to leave the swarm on a node that is participating as a manager."
	switch {
	case local.LocalNodeState == swarm.LocalNodeStateLocked:
		return "Swarm is encrypted and locked."
	case local.Managers == 1:
		return manager + " Removing the last manager erases all current state of the swarm."
	}
	return manager
}

// objectionToLeaving returns "" for a worker, and waits for a manager that is becoming one.
func (r *run) objectionToLeaving(ctx context.Context, local swarm.Info) (objection string, err error) {
	if local.LocalNodeState == swarm.LocalNodeStateLocked {
		return "this node is a locked manager", nil
	}
	if !local.ControlAvailable {
		return "", nil
	}
	var unreadable error
	err = settling.Until(ctx, func(ctx context.Context) (bool, error) {
		var nodes swarmnode.Nodes
		nodes, unreadable = swarmnode.List(ctx, r.engine)
		if self := nodes.Named(local.NodeID); len(self) == 1 && self[0].Spec.Role == swarm.NodeRoleManager {
			objection = "this node is a manager, so demote it with docker_node first"
			if loss := nodes.CheckDeparture(local.NodeID); loss != nil {
				objection = loss.Error()
			}
		}
		return objection != "" || errors.Is(unreadable, swarmnode.ErrNotManager), nil
	})
	if errors.Is(err, wait.ErrTimeout) {
		return "this node is a manager: " + cmp.Or(unreadable, errors.New("its demotion has not finished")).Error(), nil
	}
	return objection, err
}

func (r *run) leave(ctx context.Context) error {
	query := url.Values{"force": {strconv.FormatBool(r.Force)}}
	err := docker.Write(ctx, func(ctx context.Context) error {
		return r.engine.Post(ctx, "/swarm/leave", query, nil, nil)
	}, func(ctx context.Context) (bool, error) {
		local, err := r.local(ctx)
		return !swarmnode.IsMember(local), err
	})
	if docker.IsNotMember(err) {
		return ansible.Conflict(err)
	}
	return err
}
