// Package registry finds the login for an image, and the digest of a tag.
package registry

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/distribution/reference"
	"github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/types"
	registrytypes "github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

const helperTimeout = time.Minute

// Login is the registry_auth option.
type Login struct {
	// User to log in as.
	Username string `arg:"username,required"`
	// The user's password or access token.
	Password string `arg:"password,required,no_log"`
}

// Auth returns the encoded credentials for an image's registry: login
// if given, or else what the Docker configuration and its helpers hold. It returns "" if there are none.
func Auth(task *ansible.Task, image string, login *Login) (string, error) {
	auth := registrytypes.AuthConfig{ServerAddress: Key(Host(image))}
	if auth.ServerAddress == "" {
		return "", nil
	}
	if login != nil {
		auth.Username, auth.Password = login.Username, login.Password
	} else if err := readStoredAuth(&auth); err != nil {
		return "", fmt.Errorf("reading the credentials for %s from the Docker configuration: %w", Host(image), err)
	}
	secret := cmp.Or(auth.Password, auth.IdentityToken, auth.RegistryToken)
	if secret == "" {
		return "", nil
	}
	encoded, err := registrytypes.EncodeAuthConfig(auth)
	task.Hide(secret, encoded, base64.StdEncoding.EncodeToString([]byte(auth.Username+":"+auth.Password)))
	return encoded, err
}

func readStoredAuth(auth *registrytypes.AuthConfig) error {
	file, err := config.Load(docker.ConfigDir())
	if err != nil {
		return err
	}
	var stored types.AuthConfig
	done := make(chan error, 1)
	go func(server string) { // A helper that waits for a passphrase can only be abandoned.
		var err error
		stored, err = file.GetAuthConfig(server)
		done <- err
	}(auth.ServerAddress)
	select {
	case err = <-done:
	case <-time.After(helperTimeout):
		return fmt.Errorf("the credential helper did not answer within %s", helperTimeout)
	}
	auth.Username, auth.Password = stored.Username, stored.Password
	auth.IdentityToken, auth.RegistryToken = stored.IdentityToken, stored.RegistryToken
	return err
}

// ResolveImage asks the registry which digest an image's tag has. It returns
// the image pinned to it, and the platforms that it runs on.
func ResolveImage(ctx context.Context, engine *docker.Client, image, auth string) (string, []swarm.Platform, error) {
	found, err := inspectImage(ctx, engine, image, auth)
	if err != nil {
		return "", nil, fmt.Errorf("Error looking for an image named %s: %w", image, err)
	}
	var platforms []swarm.Platform
	for _, platform := range found.Platforms {
		if strings.EqualFold(platform.Architecture, "arm") { // Nodes call it armv7l and the like, which would never match.
			platform.Architecture = ""
		}
		platforms = append(platforms, swarm.Platform{Architecture: platform.Architecture, OS: platform.OS})
	}
	return swarmspec.WithDigest(image, found.Descriptor.Digest.String()), platforms, nil
}

func inspectImage(ctx context.Context, engine *docker.Client, image, auth string) (found registrytypes.DistributionInspect, err error) {
	_, err = reference.ParseAnyReference(image) // Other text could be taken for another API path.
	if err != nil {
		return found, err
	}
	header := http.Header{}
	if auth != "" {
		header.Set(registrytypes.AuthHeader, auth)
	}
	reply, err := engine.GetRaw(ctx, "/distribution/"+image+"/json", nil, header)
	if err != nil {
		return found, err
	}
	err = json.Unmarshal(reply, &found)
	return found, err
}
