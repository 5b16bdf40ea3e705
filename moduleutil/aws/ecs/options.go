package ecs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws/document"
)

// ProviderShare is one entry of a capacity provider strategy.
type ProviderShare struct {
	// Name of the capacity provider, such as `FARGATE_SPOT`.
	CapacityProvider *string `arg:"capacity_provider"`
	// This provider's share of the tasks, relative to the other weights.
	Weight *int `arg:"weight"`
	// Tasks that go to this provider before the weights apply.
	Base int `arg:"base" default:"0"`
}

// PlacementConstraint limits where a task may run.
type PlacementConstraint struct {
	// `memberOf`, or for a service or task `distinctInstance`.
	Type string `arg:"type" json:",omitempty"`
	// Query that an instance must match, for `memberOf`.
	Expression string `arg:"expression" json:",omitempty"`
}

// PlacementRule is one entry of a placement strategy.
type PlacementRule struct {
	// `spread`, `binpack` or `random`.
	Type string `arg:"type" json:",omitempty"`
	// What to spread over or pack by, such as `instanceId` or `memory`.
	Field string `arg:"field" json:",omitempty"`
}

// Network is the network_configuration option.
type Network struct {
	// Ids of the subnets that tasks may run in.
	Subnets []string `arg:"subnets"`
	// Security groups, by id or by name. Names are looked up in the VPC of the first subnet.
	SecurityGroups []string `arg:"security_groups"`
	// Whether each task gets a public address.
	AssignPublicIP *bool `arg:"assign_public_ip"`
}

const groupsPhrase = "Couldn't look up security groups"

// Check returns the fault of the option, which may be nil.
func (n *Network) Check() error {
	if n == nil || len(n.Subnets) > 0 || !slices.ContainsFunc(n.SecurityGroups, func(group string) bool { return !isGroupID(group) }) {
		return nil
	}
	return ansible.WithPhrase(errors.New("network_configuration.security_groups: a group given by name needs subnets, to tell which VPC is meant"), groupsPhrase)
}

// NetworkConfiguration returns the option in the API's form, with the ids of the
// security groups, or nil for an omitted or empty option.
func (c Client) NetworkConfiguration(ctx context.Context, task *ansible.Task, network *Network) (document.Doc, error) {
	if network == nil || network.Subnets == nil && network.SecurityGroups == nil && network.AssignPublicIP == nil {
		return nil, nil
	}
	groups, err := c.securityGroupIDs(ctx, task, network)
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("looking up network_configuration.security_groups: %w", err), groupsPhrase)
	}
	vpc := document.Doc{"subnets": network.Subnets, "securityGroups": groups}
	if network.AssignPublicIP != nil {
		vpc["assignPublicIp"] = map[bool]string{true: "ENABLED", false: "DISABLED"}[*network.AssignPublicIP]
	}
	return document.Doc{"awsvpcConfiguration": vpc}, nil
}
