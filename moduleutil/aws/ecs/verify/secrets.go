package verify

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

func (v verifier) secrets(definition document.Doc) (needs []need) {
	stores := map[string]*store{}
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
				needs = append(needs, v.parameterNeed(source, stores))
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
	if version := fields[arnFields+2]; stage == "" && version == "" {
		stage = "AWSCURRENT"
	}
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
