package verify

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
)

func (v verifier) environmentFiles(definition document.Doc) (needs []need) {
	for _, container := range definition.Docs("containerDefinitions") {
		for _, file := range container.Docs("environmentFiles") {
			source := file.String("value")
			needs = append(needs, need{"environment file " + source, func(ctx context.Context) error { return v.findFile(ctx, source, "") }})
		}
	}
	return needs
}

// findFile looks in a region; "" is the task's own, from which S3 points to the bucket's.
func (v verifier) findFile(ctx context.Context, source, region string) error {
	parsed, _ := arn.Parse(source)
	bucket, key, _ := strings.Cut(parsed.Resource, "/")
	switch {
	case parsed.Service != "s3" || bucket == "" || key == "":
		return fault("is not the ARN of an object, such as arn:aws:s3:::bucket/app.env")
	case parsed.Region != "":
		return unknowable("it is behind an access point")
	}
	api, err := v.locate(ctx, "s3", region)
	if err != nil {
		return err
	}
	exists, err := v.ecs.Session.HasObject(ctx, api, bucket, key)
	var refusal *smithyhttp.ResponseError
	if errors.As(err, &refusal) && region == "" {
		if home := refusal.Response.Header.Get("X-Amz-Bucket-Region"); home != "" && home != api.Region {
			return v.findFile(ctx, source, home)
		}
	}
	switch {
	case aws.Is(err, "NoSuchBucket"):
		return errAbsent + ", nor does its bucket"
	case err == nil && !exists:
		return errAbsent
	}
	return calling("s3:ListBucket", err)
}
