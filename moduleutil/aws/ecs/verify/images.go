package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"longshore.containers/moduleutil/aws/document"
	"longshore.containers/moduleutil/aws/ecs/taskdef"
)

// A repository holds one image that is being looked for.
type repository interface {
	manifest(ctx context.Context) ([]byte, error)
	blob(ctx context.Context, digest string) ([]byte, error)
}

func (v verifier) images(definition document.Doc) (needs []need) {
	platform := platformOf(definition)
	for _, container := range definition.Docs("containerDefinitions") {
		image, err := taskdef.ParseImage(container.String("image"))
		hasLogin := container.String("repositoryCredentials.credentialsParameter") != ""
		if err != nil { // taskdef.CheckNew reports it.
			continue
		}
		needs = append(needs, need{"image " + container.String("image"), func(ctx context.Context) error {
			source := v.repositoryOf(image, hasLogin)
			if inECR, isInECR := source.(ecrRepository); isInECR && v.task.CheckMode() {
				return inECR.describe(ctx)
			}
			return findImage(ctx, source, platform)
		}})
	}
	return needs
}

func (v verifier) repositoryOf(image taskdef.Image, hasLogin bool) repository {
	web := newFetcher(v.ecs.Session)
	if host := ecrHost().FindStringSubmatch(image.Registry); host != nil {
		return newECRRepository(v.ecs.Session, web, image, host[1], host[2])
	}
	return &registry{web: web, image: image, hasLogin: hasLogin}
}

// platformOf returns the platform as images name it, or "" if the instances decide.
func platformOf(definition document.Doc) string {
	system := "linux"
	if strings.HasPrefix(definition.String("runtimePlatform.operatingSystemFamily"), "WINDOWS") {
		system = "windows"
	}
	architecture := definition.String("runtimePlatform.cpuArchitecture")
	switch {
	case architecture == "ARM64":
		return system + "/arm64"
	case architecture == "X86_64", slices.Equal(definition.Strings("requiresCompatibilities"), []string{"FARGATE"}):
		return system + "/amd64"
	}
	return ""
}

func findImage(ctx context.Context, source repository, platform string) error {
	manifest, err := source.manifest(ctx)
	if err != nil || platform == "" {
		return err
	}
	descriptions := gjson.GetBytes(manifest, "manifests.#.platform").Array()
	if digest := gjson.GetBytes(manifest, "config.digest").Str; digest != "" {
		config, err := source.blob(ctx, digest)
		if err != nil {
			return fmt.Errorf("it exists, but its architecture is unknown: %w", err)
		}
		descriptions = append(descriptions, gjson.ParseBytes(config))
	}
	var offered []string
	for _, description := range descriptions {
		architecture := description.Get("architecture").Str
		if architecture != "" && architecture != "unknown" { // An attestation is listed as unknown.
			offered = append(offered, description.Get("os").Str+"/"+architecture)
		}
	}
	switch {
	case offered == nil:
		return unknowable("it exists, but names no architecture")
	case !slices.Contains(offered, platform):
		return fault(fmt.Sprintf("is built for %s, but the definition runs on %s", strings.Join(offered, ", "), platform))
	}
	return nil
}
