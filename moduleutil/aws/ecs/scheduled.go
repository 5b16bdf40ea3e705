package ecs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// EventBridge returns the API of rules in the task's region.
func (c Client) EventBridge(ctx context.Context) (aws.RawAPI, error) {
	return c.Locate(ctx, aws.RawAPI{Prefix: "events", Version: "AWSEvents"}, "EventBridge")
}

// Scheduler returns the API of EventBridge Scheduler in the task's region.
func (c Client) Scheduler(ctx context.Context) (aws.RawAPI, error) {
	return c.Locate(ctx, aws.RawAPI{Prefix: "scheduler"}, "Scheduler")
}

// target is what a rule or a schedule starts.
type target struct {
	Arn, Input    string
	EcsParameters struct{ TaskDefinitionArn string }
}

// revision allows for a schedule that calls RunTask as it would any other API.
func (t target) revision() string {
	var request struct{ TaskDefinition string }
	if strings.Contains(t.Arn, ":aws-sdk:ecs:") {
		_ = json.Unmarshal([]byte(t.Input), &request)
	}
	return resource.ShortName(cmp.Or(t.EcsParameters.TaskDefinitionArn, request.TaskDefinition))
}

// page is one of any listing of either API.
type page struct {
	NextToken  string
	EventBuses []struct{ Name string }
	RuleNames  []string
	Targets    []target
	Schedules  []struct {
		Name, GroupName, Arn string
		Target               target
	}
}

func allPages(read func(token string, reply *page) error) (all page, err error) {
	for token := ""; ; {
		var one page
		if err := read(token, &one); err != nil {
			return all, err
		}
		all.EventBuses, all.RuleNames = append(all.EventBuses, one.EventBuses...), append(all.RuleNames, one.RuleNames...)
		all.Targets, all.Schedules = append(all.Targets, one.Targets...), append(all.Schedules, one.Schedules...)
		if one.NextToken == "" || one.NextToken == token {
			return all, nil
		}
		token = one.NextToken
	}
}

// RuleTargets returns the targets, whole, of a rule on the default bus.
func (c Client) RuleTargets(ctx context.Context, events aws.RawAPI, rule string) (targets []document.Doc, err error) {
	request := document.Doc{"Rule": rule}
	_, err = allPages(func(token string, next *page) error {
		if token != "" {
			request["NextToken"] = token
		}
		var reply document.Doc
		err := c.Session.ReadJSON(ctx, events, "ListTargetsByRule", request, &reply)
		targets, next.NextToken = append(targets, reply.Docs("Targets")...), reply.String("NextToken")
		return err
	})
	return targets, err
}

func (c Client) scheduledUses(ctx context.Context, clusters []string) ([]Use, error) {
	events, err := c.EventBridge(ctx)
	if err != nil {
		return nil, err
	}
	list := func(ctx context.Context, action string, request document.Doc) (page, error) {
		found, err := allPages(func(token string, reply *page) error {
			if token != "" {
				request["NextToken"] = token
			}
			return c.Session.ReadJSON(ctx, events, action, request, reply)
		})
		if err != nil {
			err = fmt.Errorf("events:%s: %w", action, err)
		}
		return found, err
	}
	buses, err := list(ctx, "ListEventBuses", document.Doc{})
	if err != nil {
		return nil, err
	}
	byCluster, err := ansible.Map(ctx, clusters, clustersAtOnce, func(ctx context.Context, cluster string) (uses []Use, err error) {
		for _, bus := range buses.EventBuses {
			rules, err := list(ctx, "ListRuleNamesByTarget", document.Doc{"TargetArn": cluster, "EventBusName": bus.Name})
			if err != nil {
				return nil, err
			}
			for _, rule := range rules.RuleNames {
				found, err := list(ctx, "ListTargetsByRule", document.Doc{"Rule": rule, "EventBusName": bus.Name})
				if err != nil && !aws.Is(err, "ResourceNotFoundException") {
					return nil, err
				}
				for _, target := range found.Targets {
					uses = append(uses, Use{Revision: target.revision(), User: "EventBridge rule " + rule})
				}
			}
		}
		return uses, nil
	})
	if err != nil {
		return nil, err
	}
	schedules, err := c.scheduleUses(ctx)
	return slices.Concat(append(byCluster, schedules)...), err
}

func (c Client) scheduleUses(ctx context.Context) (uses []Use, err error) {
	scheduler, err := c.Scheduler(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := allPages(func(token string, reply *page) error {
		query := url.Values{"MaxResults": {"100"}}
		if token != "" {
			query.Set("NextToken", token)
		}
		return c.Session.ReadREST(ctx, scheduler, "ListSchedules", "/schedules", query, reply)
	})
	if err != nil {
		return nil, fmt.Errorf("scheduler:ListSchedules: %w", err)
	}
	for _, schedule := range listed.Schedules {
		if !strings.Contains(schedule.Target.Arn, ":ecs:") { // The listing shows no more of a target than this.
			continue
		}
		var found struct{ Target target }
		err := c.Session.ReadREST(ctx, scheduler, "GetSchedule", "/schedules/"+url.PathEscape(schedule.Name), url.Values{"groupName": {schedule.GroupName}}, &found)
		if err != nil && !aws.Is(err, "ResourceNotFoundException") {
			return nil, fmt.Errorf("scheduler:GetSchedule: %w", err)
		}
		uses = append(uses, Use{Revision: found.Target.revision(), User: "schedule " + schedule.Name})
	}
	return uses, nil
}
