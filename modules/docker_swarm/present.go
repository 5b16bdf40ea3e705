package dockerswarm

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/docker"
	swarmnode "longshore.containers/moduleutil/docker/node"
	"longshore.containers/moduleutil/wait"
)

const rootRotationTimeout = time.Minute

// created is followed by the id, which check mode cannot know.
const created = "New Swarm cluster created: "

var errAutolocked = errors.New("force would stop this manager, and with autolock_managers on Docker cannot start it again; turn that off first")

func (r *run) planPresent(ctx context.Context) error {
	if period := r.DispatcherHeartbeatPeriod; period != nil && *period > 0 && time.Duration(*period) < time.Millisecond {
		r.task.Warn("dispatcher_heartbeat_period is in nanoseconds; at %s, nodes will be taken for down", time.Duration(*period))
	}
	look := r.settled
	if r.Force { // A manager that restarted without a quorum stays pending.
		look = r.local
	}
	local, err := look(ctx)
	if err != nil {
		return err
	}
	if local.ControlAvailable && !r.Force {
		r.failure = notUpdated
	}
	switch isWorker := local.LocalNodeState == swarm.LocalNodeStateActive && !local.ControlAvailable; {
	case !swarmnode.IsMember(local):
		r.planInit(swarm.Spec{})
		return nil
	case isWorker:
		r.planInit(swarm.Spec{})
		return r.task.Unmet(errors.New("This node is already part of a swarm, as a worker; run the task on a manager, or leave that swarm first"))
	case r.Force:
		return r.planRecovery(ctx, local)
	}
	current, err := r.read(ctx)
	if err != nil {
		return err
	}
	if err := errors.Join(r.checkFixed(current), r.checkAddress(local)); err != nil {
		return err
	}
	r.planUpdate(current)
	return nil
}

// read returns the swarm, and puts it in the result.
func (r *run) read(ctx context.Context) (current swarm.Swarm, err error) {
	facts := docker.Doc{"UnlockKey": nil}
	if err := r.engine.Get(ctx, "/swarm", nil, &current, &facts); err != nil {
		return current, fmt.Errorf("reading the swarm: %w", err)
	}
	r.task.Hide(current.JoinTokens.Worker, current.JoinTokens.Manager)
	r.result.Facts = facts
	return current, nil
}

// planInit starts a swarm whose settings, where the task gives none, are those of base or else Docker's.
func (r *run) planInit(base swarm.Spec) {
	request := swarm.InitRequest{
		ListenAddr: r.ListenAddr, AdvertiseAddr: r.AdvertiseAddr, DataPathAddr: r.DataPathAddr,
		ForceNewCluster: r.Force, Spec: r.over(base),
	}
	request.AutoLockManagers = request.Spec.EncryptionConfig.AutoLockManagers
	set(&request.DataPathPort, r.DataPathPort)
	if len(r.DefaultAddrPool) > 0 || r.SubnetSize != nil { // The engine ignores either without the other.
		request.DefaultAddrPool, request.SubnetSize = r.DefaultAddrPool, defaultSubnetSize
		set(&request.SubnetSize, r.SubnetSize)
		if len(r.DefaultAddrPool) == 0 {
			request.DefaultAddrPool = []string{defaultPool}
		}
	}
	var landed func(context.Context) (bool, error)
	if !r.Force {
		landed = r.isActive
	}
	r.plan.Before, r.plan.After = map[string]any{"state": "absent"}, map[string]any{"state": "present"}
	r.result.Facts = docker.Doc{"JoinTokens": swarm.JoinTokens{}, "UnlockKey": nil}
	r.do("starting a swarm", created, func(ctx context.Context) error {
		r.result.Facts = nil
		err := docker.Write(ctx, func(ctx context.Context) error { return r.engine.Post(ctx, "/swarm/init", nil, nil, request) }, landed)
		if docker.IsLocked(err) { // Without a quorum, there was no telling beforehand.
			ansible.Wrote(ctx)
			return fmt.Errorf("%w The manager is stopped and its data intact: restart Docker, then unlock it", err)
		}
		if err != nil {
			return staleIfMember(err)
		}
		current, err := r.read(ctx)
		if err != nil {
			return err
		}
		r.report(created + current.ID)
		// A start takes a zero, or no labels, to mean "leave it".
		if !diff.Equal(r.compare(current)) {
			if current, err = r.update(ctx, current, false, false); err != nil {
				return err
			}
		}
		return r.finish(ctx, current, swarm.Spec{})
	})
}

// planRecovery makes this manager the only one, and keeps what it can read of the settings.
func (r *run) planRecovery(ctx context.Context, local swarm.Info) error {
	var current swarm.Swarm
	switch {
	case local.LocalNodeState == swarm.LocalNodeStateLocked:
		return errAutolocked
	case local.ControlAvailable && local.Error == "":
		var err error
		if current, err = r.read(ctx); err != nil {
			return err
		}
		if current.Spec.EncryptionConfig.AutoLockManagers {
			return errAutolocked
		}
		if err := r.checkFixed(current); err != nil {
			return err
		}
		current.Spec.CAConfig.ExternalCAs = nil // The engine would add them to those that it has.
	}
	r.planInit(current.Spec)
	before, after := map[string]any{}, map[string]any{}
	if current.ID != "" {
		before, after = r.compare(current)
	}
	before["force_new_cluster"], after["force_new_cluster"] = false, true
	r.plan.Before, r.plan.After = before, after
	return nil
}

func (r *run) planUpdate(current swarm.Swarm) {
	before, after := r.compare(current)
	before["rotate_worker_token"], after["rotate_worker_token"] = false, r.RotateWorkerToken
	before["rotate_manager_token"], after["rotate_manager_token"] = false, r.RotateManagerToken
	r.plan.Before, r.plan.After = before, after
	if diff.Equal(before, after) {
		r.report("No modification")
		return
	}
	r.do("updating swarm "+current.ID, "Swarm cluster updated", func(ctx context.Context) error {
		updated, err := r.update(ctx, current, r.RotateWorkerToken, r.RotateManagerToken)
		if err != nil {
			return err
		}
		return r.finish(ctx, updated, current.Spec)
	})
}

func (r *run) update(ctx context.Context, current swarm.Swarm, newWorkerToken, newManagerToken bool) (swarm.Swarm, error) {
	query := url.Values{
		"version":            {strconv.FormatUint(current.Version.Index, 10)},
		"rotateWorkerToken":  {strconv.FormatBool(newWorkerToken)},
		"rotateManagerToken": {strconv.FormatBool(newManagerToken)},
	}
	err := docker.Write(ctx, func(ctx context.Context) error {
		return r.engine.Update(ctx, "/swarm", query, r.over(current.Spec))
	}, func(ctx context.Context) (bool, error) {
		now, err := r.read(ctx)
		stale := newWorkerToken && now.JoinTokens.Worker == current.JoinTokens.Worker ||
			newManagerToken && now.JoinTokens.Manager == current.JoinTokens.Manager
		return !stale && diff.Equal(r.compare(now)), err
	})
	if err != nil {
		return current, err
	}
	return r.read(ctx)
}

// finish makes sure that the result holds the tokens and the key that are valid from now on.
func (r *run) finish(ctx context.Context, current swarm.Swarm, earlier swarm.Spec) error {
	if current.RootRotationInProgress && (r.SigningCACert != "" || current.Spec.CAConfig.ForceRotate != earlier.CAConfig.ForceRotate) {
		err := wait.Poll{Timeout: rootRotationTimeout, MaxPause: time.Second}.Until(ctx, func(ctx context.Context) (bool, error) {
			now, err := r.read(ctx)
			return !now.RootRotationInProgress, err
		})
		if errors.Is(err, wait.ErrTimeout) {
			r.task.Warn("Not every node has the new root certificate yet; a node that is down holds that up. The join tokens change once all have it")
		} else if err != nil {
			return err
		}
	}
	if !current.Spec.EncryptionConfig.AutoLockManagers || earlier.EncryptionConfig.AutoLockManagers {
		return nil
	}
	key, err := swarmnode.UnlockKey(ctx, r.engine)
	if key != "" {
		r.task.Hide(key)
		r.result.Facts["UnlockKey"] = key
	}
	return err
}
