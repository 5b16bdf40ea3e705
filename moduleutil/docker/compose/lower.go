package compose

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"
)

// unswarmly are the Specification's keys of a service that no stack can carry out.
var unswarmly = strings.Fields(`annotations attach blkio_config cgroup cpu_count cpu_percent cpu_period cpu_quota cpu_rt_period
	cpu_rt_runtime cpu_shares cpuset develop device_cgroup_rules dns_opt gpus group_add label_file mem_swappiness memswap_limit models
	oom_kill_disable platform post_start pre_start pre_stop pull_policy pull_refresh_after runtime storage_opt umask use_api_socket uts`)

// underDeploy are the keys of a service that a stack has under deploy.
var underDeploy = map[string][]string{
	"cpus": {"resources", "limits", "cpus"}, "mem_limit": {"resources", "limits", "memory"}, "pids_limit": {"resources", "limits", "pids"},
	"mem_reservation": {"resources", "reservations", "memory"}, "scale": {"replicas"},
}

var booleans = map[string]bool{"true": true, "yes": true, "y": true, "on": true, "false": false, "no": false, "n": false, "off": false}

func isExtension(key string, _ any) bool { return strings.HasPrefix(key, "x-") }

// sameAmount compares sizes, such as 1g and 1024M, and numbers.
func sameAmount(a, b any) bool {
	first, errA := units.RAMInBytes(fmt.Sprint(a))
	second, errB := units.RAMInBytes(fmt.Sprint(b))
	return fmt.Sprint(a) == fmt.Sprint(b) || errA == nil && errB == nil && first == second && first >= units.KiB
}

// lowering rewrites a file from the Compose Specification to the 3.x format, in place. It touches only
// what 3.x refuses, so a file that `docker stack deploy` reads keeps its meaning.
type lowering struct {
	*Project
	// dropped are the keys that a swarm has no use for.
	dropped []string
	// contents are the secrets and configs that come from no file, by section and key.
	contents map[[2]string]string
	faults   []error
}

func (p *Project) lower(config map[string]any) *lowering {
	l := &lowering{Project: p, contents: map[[2]string]string{}}
	delete(config, "name") // The task names the stack.
	delete(config, "include")
	services := mapping(config["services"])
	for _, name := range slices.Sorted(maps.Keys(services)) {
		if service := mapping(services[name]); l.isActive(service) {
			l.service(name, service)
		} else {
			delete(services, name)
		}
	}
	for _, network := range mapping(config["networks"]) {
		l.drop(mapping(network), "enable_ipv4", "enable_ipv6")
	}
	for _, section := range []string{"secrets", "configs"} {
		for key, definition := range mapping(config[section]) {
			l.datum(section, key, mapping(definition))
		}
	}
	return l
}

func (l *lowering) drop(entry map[string]any, keys ...string) {
	for _, key := range keys {
		if _, found := entry[key]; found {
			l.dropped = append(l.dropped, key)
			delete(entry, key)
		}
	}
}

func (l *lowering) isActive(service map[string]any) bool {
	profiles, isList := service["profiles"].([]any)
	if isList {
		delete(service, "profiles")
	}
	return len(profiles) == 0 || slices.Contains(l.profiles, "*") ||
		slices.ContainsFunc(profiles, func(profile any) bool { return slices.Contains(l.profiles, fmt.Sprint(profile)) })
}

func (l *lowering) service(name string, service map[string]any) {
	l.drop(service, unswarmly...)
	delete(service, "extends")
	maps.DeleteFunc(service, func(_ string, value any) bool { return value == nil })
	if mapping(service["depends_on"]) != nil { // A swarm starts everything at once.
		delete(service, "depends_on")
	}
	if mapping(service["build"]) != nil {
		service["build"] = "."
	}
	if text, isText := service["init"].(string); isText {
		if on, known := booleans[strings.ToLower(text)]; known {
			service["init"] = on
		}
	}
	for _, part := range []string{"deploy", "healthcheck"} {
		maps.DeleteFunc(mapping(service[part]), isExtension)
	}
	l.resources(name, service)
	passOn(service["environment"], l.includedWith[[2]string{"services", name}])
	for _, values := range []any{service["environment"], service["labels"], service["sysctls"], mapping(service["deploy"])["labels"]} {
		for key, value := range mapping(values) {
			if on, isBool := value.(bool); isBool {
				mapping(values)[key] = strconv.FormatBool(on)
			}
		}
	}
	for _, network := range mapping(service["networks"]) {
		l.drop(mapping(network), "gw_priority", "interface_name", "link_local_ips", "mac_address", "priority")
	}
	l.ports(sequence(service["ports"]))
	listHosts(service)
	for _, volume := range sequence(service["volumes"]) {
		l.mount(mapping(volume))
	}
	for _, used := range slices.Concat(sequence(service["secrets"]), sequence(service["configs"])) {
		if text, _ := mapping(used)["mode"].(string); strings.HasPrefix(text, "0") {
			if mode, err := strconv.ParseUint(text, 0, 32); err == nil {
				mapping(used)["mode"] = int(mode)
			}
		}
	}
	if files := sequence(service["env_file"]); files != nil {
		service["env_file"] = l.envFiles(files)
	}
}

// passOn gives a variable with no value that of the env file beside an included file, which Docker's loader does not know.
func passOn(environment any, variables map[string]string) {
	for name, value := range mapping(environment) {
		if known, isSet := variables[name]; isSet && value == nil {
			mapping(environment)[name] = known
		}
	}
	for i, name := range sequence(environment) {
		if known, isSet := variables[fmt.Sprint(name)]; isSet {
			sequence(environment)[i] = fmt.Sprint(name, "=", known)
		}
	}
}

// listHosts respells extra_hosts that give one name several addresses, which 3.x can only as a list.
func listHosts(service map[string]any) {
	hosts, several := mapping(service["extra_hosts"]), false
	var lines []any
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		addresses, isList := hosts[name].([]any)
		if !isList {
			addresses = []any{hosts[name]}
		}
		for _, address := range addresses {
			lines = append(lines, fmt.Sprint(name, ":", address))
		}
		several = several || isList
	}
	if several {
		service["extra_hosts"] = lines
	}
}

func (l *lowering) resources(name string, service map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(underDeploy)) {
		value, path := service[key], slices.Concat([]string{"deploy"}, underDeploy[key])
		if value == nil {
			continue
		}
		delete(service, key)
		parent, last := service, path[len(path)-1]
		for _, step := range path[:len(path)-1] {
			if parent[step] == nil {
				parent[step] = map[string]any{}
			}
			if parent = mapping(parent[step]); parent == nil { // Docker's loader says what it must be.
				return
			}
		}
		if other := parent[last]; other != nil && !sameAmount(other, value) {
			l.faults = append(l.faults, fmt.Errorf("services.%s: %s and %s differ; give only one", name, key, strings.Join(path, ".")))
		}
		parent[last] = value
	}
	for _, bounds := range mapping(mapping(service["deploy"])["resources"]) {
		l.drop(mapping(bounds), "devices")
		for _, key := range []string{"cpus", "memory"} {
			switch number := mapping(bounds)[key].(type) {
			case int, float64:
				mapping(bounds)[key] = fmt.Sprint(number)
			}
		}
	}
}

func (l *lowering) ports(ports []any) {
	for i, entry := range ports {
		port := mapping(entry)
		delete(port, "name")
		delete(port, "app_protocol")
		l.drop(port, "host_ip")
		published, isText := port["published"].(string)
		switch {
		case isText && published == "":
			delete(port, "published")
		case strings.Contains(published, "-") && port["mode"] != "host": // Only the short form has ranges.
			ports[i] = strings.TrimSuffix(fmt.Sprintf("%s:%v/%v", published, port["target"], port["protocol"]), "/<nil>")
		}
	}
}

func (l *lowering) mount(volume map[string]any) {
	if text, isText := mapping(volume["tmpfs"])["size"].(string); isText {
		if size, err := units.RAMInBytes(text); err == nil {
			mapping(volume["tmpfs"])["size"] = int(size)
		}
	}
	bind := mapping(volume["bind"])
	given := len(bind)
	delete(bind, "create_host_path") // It comes with every short form, and Swarm creates no folder.
	l.drop(bind, "selinux")
	if given > 0 && len(bind) == 0 { // Empty options would be another spec than none.
		delete(volume, "bind")
	}
	if volume["type"] == "volume" && mapping(volume["volume"]) != nil && len(mapping(volume["volume"])) == 0 {
		delete(volume, "volume")
	}
}

func (l *lowering) envFiles(files []any) []any {
	paths := []any{}
	for _, file := range files {
		path, isLong := mapping(file)["path"].(string)
		if !isLong {
			paths = append(paths, file)
			continue
		}
		_, err := os.Stat(resolve(l.folder, path))
		if fmt.Sprint(mapping(file)["required"]) != "false" || !errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (l *lowering) datum(section, key string, definition map[string]any) {
	content, hasContent := definition["content"].(string)
	if variable, named := definition["environment"].(string); named {
		variables, isIncluded := l.includedWith[[2]string{section, key}]
		if !isIncluded {
			variables = l.variables
		}
		if content, hasContent = variables[variable]; !hasContent {
			l.faults = append(l.faults, fmt.Errorf("%s.%s.environment: the variable %s is not set", section, key, variable))
		}
	} else if !hasContent {
		return
	}
	if definition["file"] != nil {
		l.faults = append(l.faults, fmt.Errorf("%s.%s: give only one of file, content and environment", section, key))
	}
	maps.DeleteFunc(definition, func(key string, _ any) bool {
		return key == "content" || key == "environment" || isExtension(key, nil)
	})
	l.contents[[2]string{section, key}], definition["file"] = content, os.DevNull
}
