package ecsschedule

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/diff"
	"longshore.containers/moduleutil/wait"
)

const notFound = "ResourceNotFoundException"

// newRole bounds the wait for a role that was made a moment ago.
var newRole = wait.Poll{Timeout: 2 * time.Minute}

func (o options) path() string { return "/schedules/" + o.Name }

// find returns the schedule as UpdateSchedule takes it, or nil.
func (p *planner) find(ctx context.Context) (document.Doc, error) {
	var reply document.Doc
	err := p.ecs.Session.ReadREST(ctx, p.scheduler, "GetSchedule", p.path(), url.Values{"groupName": {p.ScheduleGroup}}, &reply)
	if p.exists = err == nil; aws.Is(err, notFound) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", p.Resource(), err)
	}
	p.result.ARN = reply.String("Arn")
	for _, readOnly := range []string{"Arn", "Name", "GroupName", "CreationDate", "LastModificationDate"} {
		delete(reply, readOnly)
	}
	p.noteVariables(reply)
	return diff.Rules{}.Normalize(reply), nil
}

func (p *planner) lookAtGroup(ctx context.Context) (unmet, err error) {
	err = p.ecs.Session.ReadREST(ctx, p.scheduler, "GetScheduleGroup", "/schedule-groups/"+p.ScheduleGroup, nil, new(document.Doc))
	if aws.Is(err, notFound) {
		return fmt.Errorf("schedule group %s does not exist", p.ScheduleGroup), nil
	}
	return nil, err
}

// put creates the schedule or replaces it whole.
func (p *planner) put(ctx context.Context, schedule document.Doc) error {
	isUntrusted := func(err error) bool { return aws.Is(err, "ValidationException", "to assume the role") }
	err := newRole.Retry(ctx, isUntrusted, func(ctx context.Context) error {
		err := p.send(ctx, schedule)
		if aws.Is(err, "ValidationException", "StartDate you specify cannot be earlier") {
			err = p.send(ctx, withoutPastStart(schedule, time.Now()))
		}
		return err
	})
	switch {
	case isUntrusted(err):
		return fmt.Errorf("%w; role %s must trust scheduler.amazonaws.com", err, schedule.String("Target.RoleArn"))
	case aws.Is(err, "ConflictException"), p.exists && aws.Is(err, notFound):
		return ansible.Conflict(err)
	}
	return err
}

func (p *planner) send(ctx context.Context, schedule document.Doc) error {
	action, method := "CreateSchedule", http.MethodPost
	if p.exists {
		action, method = "UpdateSchedule", http.MethodPut
	}
	request := diff.Overlay(schedule, document.Doc{"GroupName": p.ScheduleGroup, "ClientToken": rand.Text()})
	var reply document.Doc
	err := p.ecs.Session.WriteREST(ctx, p.scheduler, action, method, p.path(), nil, request, &reply)
	if err == nil {
		p.exists, p.result.ARN = true, reply.String("ScheduleArn")
	}
	return err
}

// withoutPastStart is for a start date that has gone by, which Scheduler will not take back.
// A rate counts from that date, so it gets the time of its next run; a cron has no more use for one.
func withoutPastStart(schedule document.Doc, now time.Time) document.Doc {
	moved := document.Doc(diff.Overlay(schedule, nil))
	start := moved.Int("StartDate")
	if fraction, ok := moved["StartDate"].(float64); ok {
		start = int(fraction)
	}
	delete(moved, "StartDate")
	var count int
	var unit string
	_, _ = fmt.Sscanf(moved.String("ScheduleExpression"), "rate(%d %s", &count, &unit)
	if period := count * map[string]int{"minute": 60, "hour": 3600, "day": 86400}[strings.TrimRight(unit, "s)")]; period > 0 {
		moved["StartDate"] = start + ((int(now.Unix())-start)/period+1)*period
	}
	return moved
}

func (p *planner) remove(ctx context.Context) error {
	query := url.Values{"groupName": {p.ScheduleGroup}, "clientToken": {rand.Text()}}
	err := p.ecs.Session.WriteREST(ctx, p.scheduler, "DeleteSchedule", http.MethodDelete, p.path(), query, nil, new(document.Doc))
	switch {
	case aws.Is(err, notFound):
		return nil
	case aws.Is(err, "ConflictException"):
		return ansible.Conflict(err)
	}
	return err
}
