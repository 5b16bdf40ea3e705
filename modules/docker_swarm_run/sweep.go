package dockerswarmrun

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	"longshore.containers/moduleutil/docker/judge"
	swarmservice "longshore.containers/moduleutil/docker/service"
	swarmspec "longshore.containers/moduleutil/docker/spec"
	"longshore.containers/moduleutil/wait"
)

const (
	// ownerLabel holds the machine and the process that wait for a command, and timeoutLabel for how many seconds.
	ownerLabel   = "longshore.run.owner"
	timeoutLabel = "longshore.run.timeout"
	// tidyingTime is how long after its timeout a task may still be reading the output and removing its service.
	tidyingTime = 5 * time.Minute
)

// planSweep plans the removal of the services whose tasks were killed.
func (r *run) planSweep(ctx context.Context, plan *ansible.Plan, like string) error {
	services, err := swarmservice.List(ctx, r.Engine, docker.Filter("label", swarmspec.RunLabel))
	if err != nil {
		return err
	}
	for _, service := range services {
		isLeft, err := r.isLeftOver(ctx, service, like)
		if err != nil {
			return err
		}
		if isLeft {
			plan.Do("removing service "+service.Spec.Name+", which a killed task left", func(ctx context.Context) error {
				return r.Engine.Delete(ctx, "/services/"+service.ID)
			})
		}
	}
	return nil
}

// isLeftOver spares a command that someone may be waiting for, and one that is at work for another service and within its time.
func (r *run) isLeftOver(ctx context.Context, service swarm.Service, like string) (bool, error) {
	labels := service.Spec.Labels
	seconds, unreadable := strconv.Atoi(labels[timeoutLabel])
	switch {
	case unreadable == nil && r.Engine.Now(ctx).Sub(service.CreatedAt)-tidyingTime > wait.Seconds(seconds):
		return true, nil
	case !hasDied(labels[ownerLabel]):
		return false, nil
	case labels[swarmspec.RunLabel] == like:
		return true, nil
	}
	tasks, err := swarmservice.ListTasks(ctx, r.Engine, service.ID)
	return slices.ContainsFunc(tasks, judge.HasEnded), err
}

func owner() string { return machine() + ":" + strconv.Itoa(os.Getpid()) }

// machine names the space in which this process's id means this process. It is empty where that cannot be told.
func machine() string {
	boot, noBoot := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, noNamespace := os.Readlink("/proc/self/ns/pid")
	host, noHost := os.Hostname()
	if errors.Join(noBoot, noNamespace, noHost) != nil {
		return ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(string(boot)+namespace+host)))
}

// hasDied reports whether an owner is known to be gone. Of one on another machine nothing is known.
func hasDied(owner string) bool {
	where, number, _ := strings.Cut(owner, ":")
	pid, err := strconv.Atoi(number)
	if err != nil || pid < 1 || where == "" || where != machine() {
		return false
	}
	process, err := os.FindProcess(pid)
	return err == nil && errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
