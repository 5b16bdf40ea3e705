package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/ecr"

	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
)

// ecrHost finds the account and the region in the name of a private ECR registry.
var ecrHost = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{12})\.dkr[.-]ecr(?:-fips)?\.([a-z0-9-]+)\.(?:amazonaws\.(?:com|com\.cn|eu)|on\.aws)$`)
})

type ecrRepository struct {
	client  *ecr.Client
	web     fetcher
	image   taskdef.Image
	account string
}

func newECRRepository(session *aws.Session, web fetcher, image taskdef.Image, account, region string) ecrRepository {
	client := ecr.NewFromConfig(session.Config, func(o *ecr.Options) {
		session.Adapt(&o.Protocol, &o.BaseEndpoint)
		o.Region = region
	})
	return ecrRepository{client, web, image, account}
}

func (r ecrRepository) request() document.Doc {
	id := document.Doc{"imageTag": r.image.Reference}
	if strings.Contains(r.image.Reference, ":") {
		id = document.Doc{"imageDigest": r.image.Reference}
	}
	return document.Doc{"registryId": r.account, "repositoryName": r.image.Repository, "imageIds": []document.Doc{id}}
}

// describe only tells whether the image exists. Reading its manifest would move its pull date, or have a cache import it.
func (r ecrRepository) describe(ctx context.Context) error {
	_, err := aws.Call(ctx, r.client.DescribeImages, r.request())
	switch {
	case aws.Is(err, "RepositoryNotFoundException"):
		return cmp.Or(r.excuseCache(ctx), error(errAbsent+", nor does its repository"))
	case aws.Is(err, "ImageNotFoundException"):
		return cmp.Or(r.excuseCache(ctx), error(errAbsent))
	}
	return calling("ecr:DescribeImages", err)
}

func (r ecrRepository) manifest(ctx context.Context) ([]byte, error) {
	reply, err := aws.Call(ctx, r.client.BatchGetImage, r.request())
	if aws.Is(err, "UnableToGetUpstreamImageException") {
		return nil, unknowable(fmt.Sprintf("its pull through cache cannot fetch it now (%v)", err))
	}
	if aws.Is(err, "RepositoryNotFoundException") {
		return nil, cmp.Or(r.excuseCache(ctx), error(errAbsent+", nor does its repository"))
	}
	if err != nil {
		return nil, calling("ecr:BatchGetImage", err)
	}
	if images := reply.Docs("images"); len(images) > 0 {
		return []byte(images[0].String("imageManifest")), nil
	}
	failures := reply.Docs("failures")
	switch {
	case len(failures) == 0:
		return nil, errors.New("the reply has neither the image nor a reason for its absence")
	case failures[0].String("failureCode") == "ImageNotFound":
		return nil, cmp.Or(r.excuseCache(ctx), error(errAbsent))
	case strings.HasPrefix(failures[0].String("failureCode"), "Upstream"):
		return nil, unknowable("its pull through cache cannot fetch it now (" + failures[0].String("failureCode") + ")")
	}
	return nil, fmt.Errorf("%s: %s", failures[0].String("failureCode"), failures[0].String("failureReason"))
}

// excuseCache returns an error if the image may yet come with its first pull. Rules that may not be read excuse nothing.
func (r ecrRepository) excuseCache(ctx context.Context) error {
	rules, err := aws.List[document.Doc](ctx, r.client.DescribePullThroughCacheRules, document.Doc{"registryId": r.account}, "pullThroughCacheRules")
	if err != nil && !aws.IsDenied(err) {
		return calling("ecr:DescribePullThroughCacheRules", err)
	}
	for _, rule := range rules {
		prefix := rule.String("ecrRepositoryPrefix")
		if prefix == "ROOT" || strings.HasPrefix(r.image.Repository, prefix+"/") {
			return unknowable("a pull through cache has yet to fetch it from " + rule.String("upstreamRegistryUrl"))
		}
	}
	return nil
}

func (r ecrRepository) blob(ctx context.Context, digest string) ([]byte, error) {
	request := document.Doc{"registryId": r.account, "repositoryName": r.image.Repository, "layerDigest": digest}
	reply, err := aws.Call(ctx, r.client.GetDownloadUrlForLayer, request)
	if err != nil {
		return nil, calling("ecr:GetDownloadUrlForLayer", err)
	}
	got, err := r.web.get(ctx, reply.String("downloadUrl"), "")
	return got.body, cmp.Or(err, got.refusal())
}
