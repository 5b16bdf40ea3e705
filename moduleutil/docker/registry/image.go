// Package registry stores and finds logins as Docker does, and finds the digest of a tag.
package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/distribution/reference"
	registrytypes "github.com/docker/docker/api/types/registry"
	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
	swarmspec "longshore.containers/moduleutil/docker/spec"
)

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
	host := Host(image)
	if host == "" {
		return "", nil
	}
	found, err := credentialsFor(host, login)
	if err != nil {
		return "", fmt.Errorf("reading the credentials for %s: %w", host, err)
	}
	if found == nil || cmp.Or(found.Password, found.IdentityToken, found.RegistryToken) == "" {
		return "", nil
	}
	encoded, err := registrytypes.EncodeAuthConfig(registrytypes.AuthConfig{
		ServerAddress: Key(host), Username: found.Username, Password: found.Password, IdentityToken: found.IdentityToken, RegistryToken: found.RegistryToken,
	})
	found.Hide(task)
	task.Hide(encoded)
	return encoded, err
}

func credentialsFor(host string, login *Login) (*Credentials, error) {
	if login != nil {
		return &Credentials{Username: login.Username, Password: login.Password}, nil
	}
	ctx := context.Background()                                                        // A helper has a deadline of its own.
	if fromVariable, err := parseConfig(os.Getenv("DOCKER_AUTH_CONFIG")); err == nil { // Docker, too, passes over a damaged one.
		if found, err := fromVariable.Find(ctx, host); found != nil && err == nil {
			return found, nil
		}
	}
	config, err := ReadConfig(ConfigPath())
	if err != nil {
		return nil, err
	}
	return config.Find(ctx, host)
}

// ConfigPath returns the configuration file that Docker uses.
func ConfigPath() string { return filepath.Join(docker.ConfigDir(), "config.json") }

// ResolveImage asks the registry which digest an image's tag has. It returns
// the image pinned to it, and the platforms that it runs on.
func ResolveImage(ctx context.Context, engine *docker.Client, image, auth string) (string, []swarm.Platform, error) {
	found, err := inspectImage(ctx, engine, image, auth)
	if err != nil {
		return "", nil, ansible.WithPhrase(fmt.Errorf("resolving image %s: %w", image, err), "Error looking for an image named %s", image)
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
