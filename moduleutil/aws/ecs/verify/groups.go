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
		for _, group := range []string{balancer.String("targetGroupArn"), balancer.String("advancedConfiguration.alternateTargetGroupArn")} {
			if group != "" {
				needs = append(needs, need{"target group " + group, func(ctx context.Context) error { return v.findTargetGroup(ctx, group) }})
			}
		}
	}
	return needs
}

func (v verifier) findTargetGroup(ctx context.Context, group string) error {
	query := url.Values{"TargetGroupArns.member.1": {group}}
	var reply struct {
		XMLName xml.Name `xml:"DescribeTargetGroupsResponse"`
	}
	err := v.readXML(ctx, "elasticloadbalancing:DescribeTargetGroups", "", query, &reply)
	if aws.Is(err, "TargetGroupNotFound") {
		return errAbsent
	}
	return err
}
