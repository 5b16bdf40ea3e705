package ecs

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	ecssdk "github.com/aws/aws-sdk-go-v2/service/ecs"

	"longshore.containers/moduleutil/ansible"
)

// EC2 forbids names that start with sg-.
func isGroupID(group string) bool { return strings.HasPrefix(group, "sg-") }

func (c Client) securityGroupIDs(ctx context.Context, task *ansible.Task, network *Network) ([]string, error) {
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
	endpoint, err := c.ec2Endpoint(ctx)
	if err != nil {
		return nil, err
	}
	var subnets struct {
		VPC string `xml:"subnetSet>item>vpcId"`
	}
	// A filter, unlike SubnetId, answers an unknown subnet with an empty list.
	query := url.Values{"Filter.1.Name": {"subnet-id"}, "Filter.1.Value.1": {subnet}}
	if err := c.Session.DescribeEC2(ctx, endpoint, "DescribeSubnets", query, &subnets); err != nil || subnets.VPC == "" {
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
	if err := c.Session.DescribeEC2(ctx, endpoint, "DescribeSecurityGroups", query, &groups); err != nil {
		return nil, err
	}
	known := map[string]string{}
	for _, group := range groups.Items {
		known[group.Name] = group.ID
	}
	return known, nil
}

// ec2Endpoint borrows ECS's rules for partitions, FIPS and dual stack: the two hosts differ by one letter.
func (c Client) ec2Endpoint(ctx context.Context) (string, error) {
	if chosen := c.Session.ConfiguredEndpoint(ctx, "EC2"); chosen != "" {
		return chosen, nil
	}
	options := c.Options()
	endpoint, err := options.EndpointResolverV2.ResolveEndpoint(ctx, ecssdk.EndpointParameters{
		Region:       &options.Region,
		UseFIPS:      new(options.EndpointOptions.UseFIPSEndpoint == awssdk.FIPSEndpointStateEnabled),
		UseDualStack: new(options.EndpointOptions.UseDualStackEndpoint == awssdk.DualStackEndpointStateEnabled),
	})
	address := strings.Replace(endpoint.URI.String(), "://ecs", "://ec2", 1)
	// In GovCloud EC2's ordinary host is the FIPS one, but not under dual stack.
	if strings.HasPrefix(options.Region, "us-gov-") && options.EndpointOptions.UseDualStackEndpoint != awssdk.DualStackEndpointStateEnabled {
		address = strings.Replace(address, "ec2-fips", "ec2", 1)
	}
	return address, err
}
