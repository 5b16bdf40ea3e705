package verify

import (
	"context"
	"errors"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
)

const tasksPrincipal = "ecs-tasks.amazonaws.com"

func (v verifier) roles(definition document.Doc) (needs []need) {
	for _, role := range []string{definition.String("executionRoleArn"), definition.String("taskRoleArn")} {
		if role != "" {
			needs = append(needs, need{"role " + role, func(ctx context.Context) error { return v.findRole(ctx, role) }})
		}
	}
	return needs
}

func (v verifier) findRole(ctx context.Context, role string) error {
	var reply struct {
		ARN   string `xml:"GetRoleResult>Role>Arn"`
		Trust string `xml:"GetRoleResult>Role>AssumeRolePolicyDocument"`
	}
	err := v.readXML(ctx, "iam:GetRole", "", url.Values{"RoleName": {resource.ShortName(role)}}, &reply)
	if aws.Is(err, "NoSuchEntity") {
		return errAbsent
	}
	if err != nil {
		return err
	}
	named, _ := arn.Parse(role)
	found, _ := arn.Parse(reply.ARN)
	if named.AccountID != "" && named.AccountID != found.AccountID {
		return fault("is not in this account, which has " + reply.ARN)
	}
	if named.Resource != "" && !strings.EqualFold(named.Resource, found.Resource) {
		return fault("has another path: its ARN is " + reply.ARN)
	}
	policy, err := url.PathUnescape(reply.Trust)
	switch {
	case err != nil || !gjson.Valid(policy):
		return errors.New("its trust policy is not JSON")
	case !trustsTasks(policy):
		return fault("does not trust " + tasksPrincipal)
	}
	return nil
}

// trustsTasks gives a statement with a condition the benefit of the doubt.
func trustsTasks(policy string) (trusts bool) {
	for _, statement := range gjson.Get(policy, "Statement").Array() {
		switch {
		case !coversTasks(statement) || !coversAssuming(statement):
		case statement.Get("Effect").Str == "Allow":
			trusts = true
		case !statement.Get("Condition").Exists():
			return false
		}
	}
	return trusts
}

func coversTasks(statement gjson.Result) bool {
	return statement.Get("Principal").Str == "*" ||
		matches(statement.Get("Principal.AWS"), "*") || matches(statement.Get("Principal.Service"), tasksPrincipal)
}

func coversAssuming(statement gjson.Result) bool {
	const action = "sts:assumerole"
	if excepted := statement.Get("NotAction"); excepted.Exists() {
		return !matches(excepted, action)
	}
	return matches(statement.Get("Action"), action)
}

// matches takes one pattern or a list of them.
func matches(patterns gjson.Result, name string) bool {
	return slices.ContainsFunc(patterns.Array(), func(pattern gjson.Result) bool {
		matched, _ := path.Match(strings.ToLower(pattern.Str), name)
		return matched
	})
}
