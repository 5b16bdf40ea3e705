package taskdef

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Image is the name of an image, taken apart.
type Image struct {
	// Registry is docker.io if the name has none.
	Registry, Repository string
	// Reference is the digest, or else the tag, or else latest.
	Reference string
}

// Docker's own parser compiles its patterns at start-up, which every task would pay for.
var imagePattern = sync.OnceValue(func() *regexp.Regexp {
	const part = `[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*`
	return regexp.MustCompile(`^(` + part + `(?:/` + part + `)*)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}))?$`)
})

var registryPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-zA-Z0-9][\w.-]*|\[[0-9a-fA-F:]+\])(?::\d+)?$`)
})

// ParseImage fails on a name that no registry could have.
func ParseImage(name string) (Image, error) {
	registry, rest, found := strings.Cut(name, "/")
	if !found || !strings.ContainsAny(registry, ".:") && registry != "localhost" {
		registry, rest = "docker.io", name
	}
	match := imagePattern().FindStringSubmatch(rest)
	if match == nil || !registryPattern().MatchString(registry) {
		return Image{}, fmt.Errorf("%q is not the name of an image: write [registry/]repository[:tag][@digest], with the repository in lower case", name)
	}
	if registry == "docker.io" && !strings.Contains(match[1], "/") {
		match[1] = "library/" + match[1]
	}
	return Image{registry, match[1], cmp.Or(match[3], match[2], "latest")}, nil
}
