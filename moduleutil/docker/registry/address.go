package registry

import (
	"strings"

	"github.com/distribution/reference"
)

const (
	hubHost = "docker.io"
	// hubKey is the name under which `docker login` files Docker Hub.
	hubKey = "https://index.docker.io/v1/"
)

// Host returns the host of an image's registry, or "" if the image's name has none.
func Host(image string) string {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return ""
	}
	return reference.Domain(named)
}

// HostOfAddress returns a registry's host as images name it, from a host or a URL.
func HostOfAddress(address string) string {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = rest
	}
	host, _, _ := strings.Cut(address, "/")
	if host == "index.docker.io" || host == "registry-1.docker.io" {
		return hubHost
	}
	return host
}

// Key returns the name under which Docker files the login for a registry, given by host or URL.
func Key(address string) string {
	if host := HostOfAddress(address); host != hubHost {
		return host
	}
	return hubKey
}
