package verify

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

func (v verifier) secrets(definition document.Doc) (needs []need) {
	for _, container := range definition.Docs("containerDefinitions") {
		if login := container.String("repositoryCredentials.credentialsParameter"); login != "" {
			needs = append(needs, need{"secret " + login, func(ctx context.Context) error { return v.findSecret(ctx, login) }})
		}
		for _, secret := range slices.Concat(container.Docs("secrets"), container.Docs("logConfiguration.secretOptions")) {
			source := secret.String("valueFrom")
			parsed, _ := arn.Parse(source)
			if parsed.Service == "secretsmanager" {
				needs = append(needs, need{"secret " + source, func(ctx context.Context) error { return v.findSecret(ctx, source) }})
			} else {
				needs = append(needs, need{"parameter " + source, func(ctx context.Context) error { return v.findParameter(ctx, source) }})
			}
		}
	}
	return needs
}

// findSecret takes a name, or an ARN that may go on with :json-key:version-stage:version-id.
func (v verifier) findSecret(ctx context.Context, source string) error {
	const arnFields = 7
	fields := strings.Split(source, ":")
	id := strings.Join(fields[:min(len(fields), arnFields)], ":")
	fields = append(fields, make([]string, arnFields+3)...)
	region, stage := fields[3], fields[arnFields+1]
	var reply struct {
		DeletedDate        any
		VersionIDsToStages map[string][]string
	}
	err := v.readJSON(ctx, "secretsmanager:DescribeSecret", region, document.Doc{"SecretId": id}, &reply)
	stages := slices.Concat(slices.Collect(maps.Values(reply.VersionIDsToStages))...)
	switch {
	case aws.Is(err, "ResourceNotFoundException"):
		return errAbsent
	case err != nil:
		return err
	case reply.DeletedDate != nil:
		return fault("is scheduled for deletion")
	case stage != "" && !slices.Contains(stages, stage):
		return fault("has no version in stage " + stage)
	}
	return nil
}

// findParameter takes a name or an ARN, which may go on with a version or a label.
func (v verifier) findParameter(ctx context.Context, source string) error {
	name := source
	parsed, err := arn.Parse(source)
	if err == nil {
		name = strings.TrimPrefix(parsed.Resource, "parameter")
	}
	name, _, _ = strings.Cut(name, ":")
	if strings.HasPrefix(name, "/aws/") {
		return unknowable("AWS's own parameters show only to a call that reads their values")
	}
	err = v.listParameter(ctx, parsed.Region, name)
	if !errors.Is(err, errAbsent) || parsed.AccountID == "" {
		return err
	}
	account, err := v.ownAccount(ctx)
	switch {
	case err != nil:
		return err
	case account != parsed.AccountID:
		return unknowable("that needs ssm:DescribeParameters in account " + parsed.AccountID)
	}
	return errAbsent
}

func (v verifier) listParameter(ctx context.Context, region, name string) error {
	names := []string{name}
	if bare := strings.TrimPrefix(name, "/"); !strings.Contains(bare, "/") { // Outside a hierarchy the slash is optional.
		names = []string{bare, "/" + bare}
	}
	request := document.Doc{"MaxResults": 50, "ParameterFilters": []document.Doc{{"Key": "Name", "Option": "Equals", "Values": names}}}
	for seen := map[string]bool{}; ; { // The filter applies page by page, so any of them may be empty.
		var page struct {
			Parameters []struct{}
			NextToken  string
		}
		err := v.readJSON(ctx, "ssm:DescribeParameters", region, request, &page)
		switch {
		case err != nil || len(page.Parameters) > 0:
			return err
		case page.NextToken == "":
			return errAbsent
		case seen[page.NextToken]:
			return errors.New("the listing of parameters repeats a page")
		}
		seen[page.NextToken] = true
		request["NextToken"] = page.NextToken
	}
}

func (v verifier) ownAccount(ctx context.Context) (string, error) {
	var reply struct {
		Account string `xml:"GetCallerIdentityResult>Account"`
	}
	err := v.readXML(ctx, "sts:GetCallerIdentity", "", nil, &reply)
	return reply.Account, err
}
