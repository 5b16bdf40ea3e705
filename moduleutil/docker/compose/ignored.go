package compose

import (
	"fmt"
	"slices"
	"strings"
)

// ignored are the keys that no swarm can carry out, under the place where they stand. A test
// proves that every other key of the Specification takes effect.
var ignored = map[string][]string{
	"": {"name", "models", "jobs"},
	"services.*": strings.Fields(`annotations attach blkio_config build cgroup cgroup_parent cgroupns_mode container_name cpu_count
		cpu_percent cpu_period cpu_quota cpu_rt_period cpu_rt_runtime cpu_shares cpuset develop device_cgroup_rules devices domainname
		expose external_links gpus ipc links mac_address mem_swappiness memswap_limit models network_mode oom_kill_disable pid platform
		post_start pre_start pre_stop privileged provider pull_policy pull_refresh_after runtime storage_opt umask use_api_socket
		userns_mode uts`),
	"services.*.deploy.resources.reservations": {"devices"},
	"services.*.depends_on.*":                  {"restart"},
	"services.*.networks.*":                    {"gw_priority", "interface_name", "ipv4_address", "ipv6_address", "link_local_ips", "mac_address", "priority"},
	"services.*.ports":                         {"app_protocol", "name"},
	"services.*.volumes":                       {"consistency"},
	"services.*.volumes.bind":                  {"create_host_path", "selinux"},
	"networks.*":                               {"enable_ipv4"},
}

// ignoredMark starts the key under which an ignored one stays in the tree, with its file's name, until the files are merged.
const ignoredMark = "\x00"

func isIgnored(pattern string) bool {
	at := strings.LastIndex(pattern, ".")
	return slices.Contains(ignored[pattern[:max(at, 0)]], pattern[at+1:])
}

// takesAnyKey reports whether `docker stack deploy` lets an unknown key pass at a place. We warn of it.
func takesAnyKey(pattern string) bool {
	return strings.HasPrefix(pattern, "services.*.volumes.") || strings.HasSuffix(pattern, ".*.external")
}

// maxWarnings bounds those of which a file can draw one for each value.
const maxWarnings = 100

func (l *loader) warn(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(l.Warnings, line) {
		l.Warnings = append(l.Warnings, line)
	}
}

// warnOfIgnored takes the ignored keys out of the merged files, and names them.
func (l *loader) warnOfIgnored(merged tree) {
	byFile := map[string][]string{}
	var collect func(any)
	collect = func(value any) {
		for _, item := range sequence(value) {
			collect(item)
		}
		for key, item := range mapping(value) {
			name, isMarked := strings.CutPrefix(key, ignoredMark)
			if file, isFile := item.(string); isMarked && isFile {
				byFile[file] = append(byFile[file], name)
				delete(mapping(value), key)
			}
			collect(item)
		}
	}
	collect(merged)
	for _, file := range sortedKeys(byFile) {
		l.warn("%s: a stack ignores these keys: %s", file, strings.Join(slices.Compact(slices.Sorted(slices.Values(byFile[file]))), ", "))
	}
}
