package swarmutil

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
	"github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/dockerutil"
)

// hubKey is the name under which `docker login` files Docker Hub.
const hubKey = "https://index.docker.io/v1/"

const helperTimeout = time.Minute

// Login is the registry_auth option.
type Login struct {
	// User to log in as.
	Username string `arg:"username,required"`
	// The user's password or access token.
	Password string `arg:"password,required,no_log"`
}

// RegistryAuth returns the encoded credentials for an image's registry: login
// if given, or else what the Docker configuration and its helpers hold. It returns "" if there are none.
func RegistryAuth(task *ansible.Task, image string, login *Login) (string, error) {
	auth := registry.AuthConfig{ServerAddress: Registry(image)}
	switch auth.ServerAddress {
	case "":
		return "", nil
	case "docker.io":
		auth.ServerAddress = hubKey
	}
	if login != nil {
		auth.Username, auth.Password = login.Username, login.Password
	} else if err := readStoredAuth(&auth); err != nil {
		return "", fmt.Errorf("reading the credentials for %s from the Docker configuration: %w", Registry(image), err)
	}
	secret := cmp.Or(auth.Password, auth.IdentityToken, auth.RegistryToken)
	if secret == "" {
		return "", nil
	}
	encoded, err := registry.EncodeAuthConfig(auth)
	task.Hide(secret, encoded, base64.StdEncoding.EncodeToString([]byte(auth.Username+":"+auth.Password)))
	return encoded, err
}

// Registry returns the host of an image's registry, or "" if the image's name has none.
func Registry(image string) string {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return ""
	}
	return reference.Domain(named)
}

func readStoredAuth(auth *registry.AuthConfig) error {
	file, err := config.Load(dockerutil.ConfigDir())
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
func ResolveImage(ctx context.Context, engine *dockerutil.Client, image, auth string) (string, []swarm.Platform, error) {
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
	return withDigest(image, found.Descriptor.Digest.String()), platforms, nil
}

func inspectImage(ctx context.Context, engine *dockerutil.Client, image, auth string) (found registry.DistributionInspect, err error) {
	_, err = reference.ParseAnyReference(image) // Other text could be taken for another API path.
	if err != nil {
		return found, err
	}
	header := http.Header{}
	if auth != "" {
		header.Set(registry.AuthHeader, auth)
	}
	reply, err := engine.GetRaw(ctx, "/distribution/"+image+"/json", nil, header)
	if err != nil {
		return found, err
	}
	err = json.Unmarshal(reply, &found)
	return found, err
}

// withDigest pins an image that is not pinned yet, and keeps its spelling.
func withDigest(image, digest string) string {
	if strings.Contains(image, "@") {
		return image
	}
	if !strings.Contains(image[strings.LastIndex(image, "/")+1:], ":") {
		image += ":latest"
	}
	return image + "@" + digest
}
