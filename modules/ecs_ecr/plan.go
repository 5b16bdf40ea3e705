package ecsecr

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ecr"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/resource"
	"longshore.containers/moduleutil/diff"
)

type planner struct {
	options
	ansible.Plan
	task          *ansible.Task
	session       *aws.Session
	ecr           *ecr.Client
	what          string
	before, after document.Doc
	result        result
	// reached is the repository as far as the steps have come, and created whether they made it.
	reached document.Doc
	created bool
}

func validate(task *ansible.Task, opts *options) error {
	if opts.Name == "" {
		return errors.New("name must not be empty")
	}
	if e := opts.Encryption; e != nil && e.EncryptionType == "AES256" && e.KMSKey != "" {
		return errors.New("encryption_configuration.kms_key needs an encryption_type of KMS or KMS_DSSE")
	}
	if opts.State == "absent" {
		return nil
	}
	var accessErr, lifecycleErr error
	opts.access, accessErr = parseOption("policy", opts.Policy)
	opts.lifecycle, lifecycleErr = parseOption("lifecycle_policy", opts.LifecyclePolicy)
	task.Refuse(accessErr, lifecycleErr)
	return nil
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	session, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	p := &planner{options: opts, task: task, session: session, what: "ECR repository " + opts.Name, result: result{State: opts.State}}
	p.ecr = ecr.NewFromConfig(session.Config, func(o *ecr.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
	p.Result = &p.result
	current, err := p.find(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", p.what, err)
	}
	if opts.State == "absent" {
		p.remove(current)
		return &p.Plan, nil
	}
	p.reached = current
	p.Failed = func(error) { p.result.Created, p.result.Repository = p.created, p.reached }
	// A repository must not be left without the policies that guard it.
	p.Together(func() { err = p.ensure(ctx, current) })
	return &p.Plan, err
}

// request returns members together with those that name the repository.
func (p *planner) request(members document.Doc) document.Doc {
	identity := document.Doc{"repositoryName": p.Name}
	if p.RegistryID != "" {
		identity["registryId"] = p.RegistryID
	}
	return diff.Overlay(identity, members)
}

// find returns the repository, or nil.
func (p *planner) find(ctx context.Context) (document.Doc, error) {
	request := p.request(document.Doc{"repositoryNames": []string{p.Name}})
	delete(request, "repositoryName")
	reply, err := aws.Call(ctx, p.ecr.DescribeRepositories, request)
	switch found := reply.Docs("repositories"); {
	case len(found) > 0:
		return found[0], nil
	case aws.Is(err, "RepositoryNotFoundException"):
		return nil, nil
	case err == nil:
		err = errors.New("the reply has no repository")
	}
	return nil, err
}

func settings(repository document.Doc) document.Doc {
	picked := repository.Pick("repositoryName", "imageTagMutability", "encryptionConfiguration")
	picked["imageScanningConfiguration"] = document.Doc{"scanOnPush": repository.Bool("imageScanningConfiguration.scanOnPush")}
	return picked
}

func (p *planner) ensure(ctx context.Context, current document.Doc) error {
	wanted := document.Doc{
		"imageTagMutability":         strings.ToUpper(p.TagMutability),
		"imageScanningConfiguration": document.Doc{"scanOnPush": p.ScanOnPush},
	}
	if current == nil {
		p.create(wanted)
	} else {
		p.update(ctx, current, wanted)
	}
	p.Before, p.After = p.before, p.after
	// The policy is a return value, so it is read even if the task leaves it alone.
	if err := p.planPolicy(ctx, p.accessPolicy()); err != nil || p.LifecyclePolicy == nil && !p.PurgeLifecyclePolicy {
		return err
	}
	return p.planPolicy(ctx, p.lifecyclePolicy())
}

func (p *planner) create(wanted document.Doc) {
	encrypted := document.Doc{"encryptionType": "AES256"}
	if p.Encryption != nil {
		if encrypted["encryptionType"] = p.Encryption.EncryptionType; p.Encryption.KMSKey != "" {
			encrypted["kmsKey"] = p.Encryption.KMSKey
		}
	}
	wanted["encryptionConfiguration"] = encrypted
	request := p.request(wanted)
	p.before, p.after = document.Doc{}, settings(request)
	p.result.Created, p.result.Repository = true, diff.Overlay(request, p.predictAddresses())
	p.Do("creating "+p.what, func(ctx context.Context) error {
		reply, err := aws.CreateOnce(ctx, p.ecr.CreateRepository, request, func(ctx context.Context) (document.Doc, error) {
			repository, err := p.find(ctx)
			if repository == nil {
				return nil, err
			}
			return document.Doc{"repository": repository}, nil
		})
		p.created, p.reached = err == nil, reply.Doc("repository")
		p.result.Repository = p.reached
		if aws.Is(err, "RepositoryAlreadyExistsException") {
			return ansible.Conflict(err)
		}
		return err
	})
}

// predictAddresses lets later tasks name their images in check mode.
func (p *planner) predictAddresses() document.Doc {
	predicted, _ := arn.Parse(p.session.PredictARN("ecr", "repository/"+p.Name))
	if p.RegistryID != "" {
		predicted.AccountID = p.RegistryID
	}
	domain := "amazonaws.com"
	if predicted.Partition == "aws-cn" {
		domain += ".cn"
	}
	return document.Doc{
		"registryId": predicted.AccountID, "repositoryArn": predicted.String(),
		"repositoryUri": fmt.Sprintf("%s.dkr.ecr.%s.%s/%s", predicted.AccountID, predicted.Region, domain, p.Name),
	}
}

func (p *planner) update(ctx context.Context, current, wanted document.Doc) {
	p.Refuse(p.checkEncryption(ctx, current.Doc("encryptionConfiguration")))
	if !p.task.Given("scan_on_push") {
		delete(wanted, "imageScanningConfiguration")
	}
	if !p.task.Given("image_tag_mutability") || current.String("imageTagMutability") == wanted.String("imageTagMutability")+"_WITH_EXCLUSION" {
		delete(wanted, "imageTagMutability")
	}
	p.result.Repository = diff.Overlay(current, wanted)
	if wanted["imageTagMutability"] != nil { // What was the exception becomes the rule.
		delete(p.result.Repository, "imageTagMutabilityExclusionFilters")
	}
	p.before, p.after = settings(current), settings(p.result.Repository)
	for _, key := range diff.Keys(p.before, p.after) {
		request := p.request(wanted.Pick(key))
		note := func() { p.reached[key] = wanted[key] }
		switch key {
		case "imageTagMutability":
			p.Do("setting the tag mutability of "+p.what, aws.Then(aws.Step(p.ecr.PutImageTagMutability, request), note))
		case "imageScanningConfiguration":
			p.Do("setting scan_on_push of "+p.what, aws.Then(aws.Step(p.ecr.PutImageScanningConfiguration, request), note))
		}
	}
}

func (p *planner) remove(current document.Doc) {
	if p.result.Name = p.Name; current == nil {
		return
	}
	p.Before = settings(current)
	if !p.ForceAbsent {
		p.Check(resource.Foresee(p.task, "the images of "+p.what, func(ctx context.Context) (unmet, err error) {
			reply, err := aws.Call(ctx, p.ecr.ListImages, p.request(document.Doc{"maxResults": 1}))
			if len(reply.Docs("imageIds")) > 0 {
				unmet = fmt.Errorf("%s holds images, which only force_absent deletes", p.what)
			}
			return unmet, err
		}))
	}
	remove := aws.Step(p.ecr.DeleteRepository, p.request(document.Doc{"force": p.ForceAbsent}), "RepositoryNotFoundException")
	p.Do("deleting "+p.what, func(ctx context.Context) error {
		err := remove(ctx)
		if aws.Is(err, "RepositoryNotEmptyException") {
			return fmt.Errorf("%w (force_absent deletes the images too)", err)
		}
		return err
	})
}
