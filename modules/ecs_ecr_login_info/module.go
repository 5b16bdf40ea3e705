// Get a login to Amazon ECR.
//
// It returns what `docker_login` and `registry_auth` take. The login lasts 12 hours, and is good for
// every registry of the region that the credentials may use. Ansible does not print the result, as if the task had `no_log`; register it to use it.
package ecsecrlogininfo

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecr"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/aws"
)

// Module is ecs_ecr_login_info.
var Module = ansible.Module[options]{Name: "ecs_ecr_login_info", Validate: validate, Plan: plan}

type options struct {
	// Account whose registry to name in the result. Omitted, it is that of the credentials.
	RegistryID string `arg:"registry_id"`

	aws.Connection
}

type result struct {
	// Host of the registry, such as `123456789012.dkr.ecr.eu-west-1.amazonaws.com`.
	Registry string `json:"registry"`
	// The same as a URL.
	URL string `json:"registry_url"`
	// User to log in as.
	Username string `json:"username"`
	// The user's password.
	Password string `json:"password"`
	// When the password stops working.
	Expires string `json:"expires_at"`
	// The user and password, as the option of that name takes them.
	Auth login `json:"registry_auth"`
}

type login struct {
	// User to log in as.
	Username string `json:"username"`
	// The user's password.
	Password string `json:"password"`
}

func validate(task *ansible.Task, opts *options) error {
	if task.Given("registry_id") && (len(opts.RegistryID) != 12 || strings.Trim(opts.RegistryID, "0123456789") != "") {
		return fmt.Errorf("registry_id must be an account's 12 digits, in quotes, not %q", opts.RegistryID)
	}
	return task.HideResult()
}

func plan(ctx context.Context, task *ansible.Task, opts options) (*ansible.Plan, error) {
	session, err := opts.Connect(ctx, task)
	if err != nil {
		return nil, err
	}
	client := ecr.NewFromConfig(session.Config, func(o *ecr.Options) { session.Adapt(&o.Protocol, &o.BaseEndpoint) })
	reply, err := aws.Call(ctx, client.GetAuthorizationToken, nil)
	if err != nil {
		return nil, fmt.Errorf("getting a login to ECR: %w", err)
	}
	for _, granted := range reply.Docs("authorizationData") {
		token, _ := base64.StdEncoding.DecodeString(granted.String("authorizationToken"))
		user, password, found := strings.Cut(string(token), ":")
		if !found {
			continue
		}
		task.Hide(password)
		registry := strings.TrimPrefix(granted.String("proxyEndpoint"), "https://")
		if _, domain, _ := strings.Cut(registry, "."); opts.RegistryID != "" {
			registry = opts.RegistryID + "." + domain
		}
		return &ansible.Plan{Result: &result{registry, "https://" + registry, user, password, granted.String("expiresAt"), login{user, password}}}, nil
	}
	return nil, errors.New("getting a login to ECR: the reply holds no user and password")
}
