// Package ecs is what the ECS modules share: the client, look-ups that tell
// absence from failure, tags, and options that several of them have.
package ecs

import (
	"context"
	"errors"
	"slices"
	"strings"

	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

// Client is an ECS client whose methods go to [aws.Call].
type Client struct {
	*ecssdk.Client
	Session *aws.Session
	// item is the task, if it is one of a for_each whose reads may be joined.
	item *ansible.Task
}

// Connect returns a client for the task's connection options.
func Connect(ctx context.Context, task *ansible.Task, connection aws.Connection) (Client, error) {
	session, err := connection.Connect(ctx, task)
	if err != nil {
		return Client{}, err
	}
	client := ecssdk.NewFromConfig(session.Config, func(o *ecssdk.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
	connected := Client{Client: client, Session: session}
	if task.IsItem() && !connection.ListActions {
		connected.item = task
	}
	return connected, nil
}

// FindCluster returns a cluster, which may be INACTIVE, or nil if ECS knows of none.
func (c Client) FindCluster(ctx context.Context, name string, include ...string) (document.Doc, error) {
	reply, err := aws.Call(ctx, c.DescribeClusters, document.Doc{"clusters": []string{name}, "include": include})
	if err != nil {
		return nil, err
	}
	return only(reply, "clusters")
}

// FindService returns a service with its tags, which may be DRAINING or INACTIVE,
// or nil if ECS knows of no such service or cluster.
func (c Client) FindService(ctx context.Context, cluster, name string) (document.Doc, error) {
	describe := func(names []string) (document.Doc, error) {
		return aws.Call(ctx, c.DescribeServices, document.Doc{"cluster": cluster, "services": names, "include": []string{"TAGS"}})
	}
	if c.item != nil {
		reads, _ := ansible.Shared(c.item, gathererKey{c.Session.Key(), cluster}, func() (*gatherer, error) { return &gatherer{}, nil })
		if reply := reads.describe(ctx, name, describe); reply != nil {
			return only(reply, "services")
		}
	}
	reply, err := describe([]string{name})
	if aws.Is(err, "ClusterNotFoundException") {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return only(reply, "services")
}

// FindTaskDefinition returns a revision, in any status, and its tags, or nil if
// there is none. A bare family means its latest active revision.
func (c Client) FindTaskDefinition(ctx context.Context, name string) (document.Doc, map[string]string, error) {
	reply, err := aws.Call(ctx, c.DescribeTaskDefinition, document.Doc{"taskDefinition": name, "include": []string{"TAGS"}})
	// ECS has no error code for this.
	if aws.Is(err, "ClientException", "Unable to describe task definition") {
		return nil, nil, nil
	}
	if err == nil && reply.Doc("taskDefinition") == nil {
		err = errEmptyReply
	}
	return reply.Doc("taskDefinition"), TagMap(reply), err
}

var errEmptyReply = errors.New("the reply has neither the resource nor a reason for its absence")

// only returns the one resource of a describe call. Only MISSING means absent.
func only(reply document.Doc, key string) (document.Doc, error) {
	if found := reply.Docs(key); len(found) > 0 {
		return found[0], nil
	}
	if len(reply.Docs("failures")) == 0 {
		return nil, errEmptyReply
	}
	return nil, Failures(reply, "MISSING")
}

// Failures returns what a reply lists under "failures", apart from the excused reasons.
// ECS reports these with a success status.
func Failures(reply document.Doc, excused ...string) error {
	var reasons []string
	for _, failure := range reply.Docs("failures") {
		if !slices.Contains(excused, failure.String("reason")) {
			parts := []string{failure.String("arn"), failure.String("reason"), failure.String("detail")}
			reasons = append(reasons, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": "))
		}
	}
	if reasons == nil {
		return nil
	}
	return errors.New(strings.Join(reasons, "; "))
}

// IsGone reports whether a cluster or service is absent. ECS goes on describing a deleted one for a while.
func IsGone(resource document.Doc) bool {
	return resource == nil || resource.String("status") == "INACTIVE"
}

// HasRevision reports whether a task definition's name or ARN ends in a revision.
func HasRevision(taskDefinition string) bool {
	return strings.Contains(resource.ShortName(taskDefinition), ":")
}
