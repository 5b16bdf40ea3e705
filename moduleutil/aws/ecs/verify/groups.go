package verify

import (
	"cmp"
	"context"
	"encoding/xml"
	"net/url"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

func (v verifier) logGroups(definition document.Doc) (needs []need) {
	created := map[string]bool{}
	for _, container := range definition.Docs("containerDefinitions") {
		options := container.Doc("logConfiguration.options")
		name := options.String("awslogs-group")
		if container.String("logConfiguration.logDriver") != "awslogs" || name == "" {
			continue
		}
		region := cmp.Or(options.String("awslogs-region"), v.ecs.Session.Config.Region)
		what := "log group " + name + " in " + region
		creates, _ := strconv.ParseBool(options.String("awslogs-create-group"))
		created[what] = created[what] || creates
		needs = append(needs, need{what, func(ctx context.Context) error {
			if created[what] || v.task.Predicted("log group "+name) != "" {
				return nil
			}
			return v.findLogGroup(ctx, region, name)
		}})
	}
	return needs
}

func (v verifier) findLogGroup(ctx context.Context, region, name string) error {
	client := cloudwatchlogs.NewFromConfig(v.ecs.Session.Config, func(o *cloudwatchlogs.Options) {
		v.ecs.Session.Adapt(&o.Protocol, &o.BaseEndpoint)
		o.Region = region
	})
	groups, err := aws.List[document.Doc](ctx, client.DescribeLogGroups, document.Doc{"logGroupNamePrefix": name}, "logGroups")
	if err != nil {
		return calling("logs:DescribeLogGroups", err)
	}
	for _, group := range groups {
		if group.String("logGroupName") == name {
			return nil
		}
	}
	return errAbsent + ", and awslogs-create-group is not true"
}

func (v verifier) targetGroups(balancers []document.Doc) (needs []need) {
	for _, balancer := range balancers {
		alternate := balancer.String("advancedConfiguration.alternateTargetGroupArn")
		for _, group := range []string{balancer.String("targetGroupArn"), alternate} {
			if group != "" { // Of a pair that ECS moves the traffic between, either may be idle.
				needs = append(needs, need{"target group " + group, func(ctx context.Context) error { return v.findTargetGroup(ctx, group, alternate != "") }})
			}
		}
	}
	return needs
}

func (v verifier) findTargetGroup(ctx context.Context, group string, mayBeIdle bool) error {
	query := url.Values{"TargetGroupArns.member.1": {group}}
	var reply struct {
		XMLName   xml.Name `xml:"DescribeTargetGroupsResponse"`
		Balancers []string `xml:"DescribeTargetGroupsResult>TargetGroups>member>LoadBalancerArns>member"`
	}
	err := v.readXML(ctx, "elasticloadbalancing:DescribeTargetGroups", "", query, &reply)
	switch {
	case aws.Is(err, "TargetGroupNotFound"):
		return errAbsent
	case err == nil && len(reply.Balancers) == 0 && !mayBeIdle:
		return fault("has no load balancer: a listener or a rule must forward to it")
	}
	return err
}
