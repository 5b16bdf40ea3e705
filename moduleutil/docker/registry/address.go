package registry

import (
	"slices"
	"strings"

	"github.com/distribution/reference"
)

const (
	hubHost = "docker.io"
	// hubKey is the name under which `docker login` files Docker Hub.
	hubKey = "https://index.docker.io/v1/"
)

var hubHosts = []string{hubHost, "index.docker.io", "registry-1.docker.io"}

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
	if slices.Contains(hubHosts, host) {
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

// spellings returns the names under which a registry's login may have been filed, its [Key] first.
func spellings(address string) []string {
	names, hosts := []string{Key(address), address}, []string{HostOfAddress(address)}
	if hosts[0] == hubHost {
		hosts = hubHosts
	}
	for _, host := range hosts {
		names = append(names, host, host+"/")
		for _, path := range []string{"", "/", "/v1/", "/v2/"} {
			names = append(names, "https://"+host+path, "http://"+host+path)
		}
	}
	return names
}
