// Remove unused containers, images, networks, volumes, build cache, secrets and configs.
//
// Secrets, configs and overlay networks belong to the swarm; the rest is pruned on one engine only.
// A filter has a value or a list of them. `label` selects what has all its `key` or `key=value` entries,
// `label!` spares what has any of its entries, and `until` selects what was made before a time or an age such as `24h`.
//
// The networks, volumes, secrets and configs that a service names, or would after a rollback, are spared.
// A worker cannot read the services, so it spares all named volumes and all of the swarm's networks.
//
// Check mode returns what it found: images by id only, no reclaimed space, and with
// `builder_cache_keep_storage` every record that may go.
package dockerprune

import (
	"fmt"

	"longshore.containers/moduleutil/ansible"
	"longshore.containers/moduleutil/docker"
)

// Module is docker_prune.
var Module = ansible.Module[options]{Name: "docker_prune", Validate: validate, Plan: plan}

type options struct {
	// Whether to remove the containers that do not run.
	Containers bool `arg:"containers" default:"false"`
	// `label`, `label!` and `until`.
	ContainersFilters map[string]any `arg:"containers_filters"`
	// Whether to remove the images that have no tag and no container.
	Images bool `arg:"images" default:"false"`
	// `label`, `label!`, `until`, and `dangling`, which if false takes tagged images too. A manager spares
	// those that a service or a kept release names without a digest, which may be in no registry.
	ImagesFilters map[string]any `arg:"images_filters"`
	// Whether to remove the networks that no service, previous spec of a service or running container uses.
	Networks bool `arg:"networks" default:"false"`
	// `label`, `label!` and `until`.
	NetworksFilters map[string]any `arg:"networks_filters"`
	// Whether to remove the local volumes that no container, service or previous spec uses, with their data. From API 1.42 that is only anonymous ones.
	Volumes bool `arg:"volumes" default:"false"`
	// `label`, `label!`, and from API 1.42 `all`, which if true takes named volumes too.
	VolumesFilters map[string]any `arg:"volumes_filters"`
	// Whether to remove unused build cache. Needs API 1.39.
	BuilderCache bool `arg:"builder_cache" default:"false"`
	// Whether that includes the builder's internal records, and those that images share.
	BuilderCacheAll bool `arg:"builder_cache_all" default:"false"`
	// Filters of `docker builder prune`, such as `until`, `id` or `type`.
	BuilderCacheFilters map[string]any `arg:"builder_cache_filters"`
	// How much build cache to keep, such as `10G`.
	BuilderCacheKeepStorage string `arg:"builder_cache_keep_storage"`
	// Whether to remove the secrets that no service, previous spec of a service or live task uses.
	// That includes one made for a service that is yet to be deployed. Needs a manager.
	Secrets bool `arg:"secrets,not_secret" default:"false"`
	// `label`, `label!` and `until`.
	SecretsFilters map[string]any `arg:"secrets_filters,not_secret"`
	// Whether to remove configs, by the rule of `secrets`.
	Configs bool `arg:"configs" default:"false"`
	// `label`, `label!` and `until`.
	ConfigsFilters map[string]any `arg:"configs_filters"`

	docker.Connection

	// selectors, by kind, and keepStorage are what validate has read.
	selectors   map[string]selector
	keepStorage int64
}

func (options) Resource() string { return "unused objects" }

// Part lets the items of a for_each prune different things.
func (o options) Part() string { return fmt.Sprint(o) }

type result struct {
	// Ids of the removed containers.
	Containers []string `json:"containers,omitzero" returned:"when containers is true" failure:"keep"`
	// Bytes that they took.
	ContainersSpace *uint64 `json:"containers_space_reclaimed,omitzero" returned:"when containers is true" failure:"keep"`
	// For each removed tag `Untagged`, and for each removed image or layer `Deleted`.
	Images []docker.Doc `json:"images,omitzero" returned:"when images is true" failure:"keep"`
	// Bytes that they took.
	ImagesSpace *uint64 `json:"images_space_reclaimed,omitzero" returned:"when images is true" failure:"keep"`
	// Names of the removed networks.
	Networks []string `json:"networks,omitzero" returned:"when networks is true" failure:"keep"`
	// Names of the removed volumes.
	Volumes []string `json:"volumes,omitzero" returned:"when volumes is true" failure:"keep"`
	// Bytes that they took.
	VolumesSpace *uint64 `json:"volumes_space_reclaimed,omitzero" returned:"when volumes is true" failure:"keep"`
	// Ids of the removed cache records.
	Caches []string `json:"builder_cache_caches_deleted,omitzero" returned:"when builder_cache is true" failure:"keep"`
	// Bytes that they took.
	CachesSpace *uint64 `json:"builder_cache_space_reclaimed,omitzero" returned:"when builder_cache is true" failure:"keep"`
	// Names of the removed secrets.
	Secrets []string `json:"secrets,omitzero" returned:"when secrets is true" failure:"keep"`
	// Names of the removed configs.
	Configs []string `json:"configs,omitzero" returned:"when configs is true" failure:"keep"`
}
