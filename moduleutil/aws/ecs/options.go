package ecs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/ansible/argspec"
	"longshore.containers/moduleutil/ansible/pyvalue"
	"longshore.containers/moduleutil/aws/document"
)

// ProviderShare is one entry of a capacity provider strategy.
type ProviderShare struct {
	// Name of the capacity provider, such as `FARGATE_SPOT`.
	CapacityProvider *string `arg:"capacity_provider" aliases:"capacityProvider"`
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
	VPC
	// The same keys, nested as the API has them.
	Nested *VPC `arg:"awsvpc_configuration" aliases:"awsvpcConfiguration"`
}

// VPC says where in a VPC tasks run.
type VPC struct {
	// Ids of the subnets that tasks may run in.
	Subnets []string `arg:"subnets"`
	// Security groups, by id or by name. Names are looked up in the VPC of the first subnet.
	SecurityGroups []string `arg:"security_groups" aliases:"securityGroups"`
	// Whether each task gets a public address: true or false, or `ENABLED` or `DISABLED`.
	AssignPublicIP any `arg:"assign_public_ip" aliases:"assignPublicIp"`
}

const groupsPhrase = "Couldn't look up security groups"

func (v VPC) isEmpty() bool {
	return v.Subnets == nil && v.SecurityGroups == nil && v.AssignPublicIP == nil
}

// publicIP returns assign_public_ip as the API takes it, or nil.
func (v VPC) publicIP() (any, error) {
	if v.AssignPublicIP == nil || v.AssignPublicIP == "ENABLED" || v.AssignPublicIP == "DISABLED" {
		return v.AssignPublicIP, nil
	}
	truth, err := argspec.Coerce(argspec.Bool, pyvalue.Str(v.AssignPublicIP))
	if err != nil {
		return nil, fmt.Errorf("network_configuration.assign_public_ip must be true, false, ENABLED or DISABLED, not %s", pyvalue.Repr(v.AssignPublicIP))
	}
	return map[any]string{true: "ENABLED", false: "DISABLED"}[truth], nil
}

func (n *Network) vpc() VPC {
	switch {
	case n == nil:
		return VPC{}
	case n.Nested != nil:
		return *n.Nested
	}
	return n.VPC
}

// Check returns the fault of the option, which may be nil.
func (n *Network) Check() error {
	if n != nil && n.Nested != nil && !n.isEmpty() {
		return errors.New("network_configuration has keys both inside awsvpc_configuration and beside it")
	}
	vpc := n.vpc()
	if len(vpc.Subnets) == 0 && slices.ContainsFunc(vpc.SecurityGroups, func(group string) bool { return !isGroupID(group) }) {
		return ansible.WithPhrase(errors.New("network_configuration.security_groups: a group given by name needs subnets, to tell which VPC is meant"), groupsPhrase)
	}
	_, err := vpc.publicIP()
	return err
}

// NetworkConfiguration returns the option in the API's form, with the ids of the
// security groups, or nil for an omitted or empty option.
func (c Client) NetworkConfiguration(ctx context.Context, task *ansible.Task, network *Network) (document.Doc, error) {
	vpc := network.vpc()
	if vpc.isEmpty() {
		return nil, nil
	}
	groups, err := c.securityGroupIDs(ctx, task, vpc)
	if err != nil {
		return nil, ansible.WithPhrase(fmt.Errorf("looking up network_configuration.security_groups: %w", err), groupsPhrase)
	}
	members := document.Doc{"subnets": vpc.Subnets, "securityGroups": groups}
	if public, _ := vpc.publicIP(); public != nil { // Check has refused any other value.
		members["assignPublicIp"] = public
	}
	return document.Doc{"awsvpcConfiguration": members}, nil
}
