package ecs

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
)

// EC2 forbids names that start with sg-.
func isGroupID(group string) bool { return strings.HasPrefix(group, "sg-") }

func (c Client) securityGroupIDs(ctx context.Context, task *ansible.Task, network VPC) ([]string, error) {
	names := slices.DeleteFunc(slices.Clone(network.SecurityGroups), isGroupID)
	if len(names) == 0 {
		return network.SecurityGroups, nil
	}
	if len(network.Subnets) == 0 { // Network.Check has refused the task.
		return nil, nil
	}
	known, err := c.groupsBeside(ctx, network.Subnets[0], names)
	if err != nil {
		return nil, err
	}
	ids := slices.Clone(network.SecurityGroups)
	for i, group := range ids {
		if id, ok := known[group]; ok {
			ids[i] = id
		} else if !isGroupID(group) {
			if err := task.Unmet(fmt.Errorf("there is no security group %s in the VPC of %s", group, network.Subnets[0])); err != nil {
				return nil, err
			}
		}
	}
	return ids, nil
}

// groupsBeside maps those of the names that exist in the subnet's VPC to ids.
func (c Client) groupsBeside(ctx context.Context, subnet string, names []string) (map[string]string, error) {
	api, err := c.Locate(ctx, aws.RawAPI{Prefix: "ec2", Version: "2016-11-15"}, "EC2")
	if err != nil {
		return nil, err
	}
	var subnets struct {
		VPC string `xml:"subnetSet>item>vpcId"`
	}
	// A filter, unlike SubnetId, answers an unknown subnet with an empty list.
	query := url.Values{"Filter.1.Name": {"subnet-id"}, "Filter.1.Value.1": {subnet}}
	if err := c.Session.ReadXML(ctx, api, "DescribeSubnets", query, &subnets); err != nil || subnets.VPC == "" {
		return nil, err
	}
	var groups struct {
		Items []struct {
			ID   string `xml:"groupId"`
			Name string `xml:"groupName"`
		} `xml:"securityGroupInfo>item"`
	}
	// Without MaxResults, EC2 answers in one page.
	query = url.Values{"Filter.1.Name": {"vpc-id"}, "Filter.1.Value.1": {subnets.VPC}, "Filter.2.Name": {"group-name"}}
	for i, name := range names {
		query.Set("Filter.2.Value."+strconv.Itoa(i+1), name)
	}
	if err := c.Session.ReadXML(ctx, api, "DescribeSecurityGroups", query, &groups); err != nil {
		return nil, err
	}
	known := map[string]string{}
	for _, group := range groups.Items {
		known[group.Name] = group.ID
	}
	return known, nil
}
