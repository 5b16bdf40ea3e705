package compose

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/compose-spec/compose-go/v2/types"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/swarm"

	swarmspec "longshore.containers/moduleutil/docker/spec"
)

// Network is a network of the files.
type Network struct {
	Key, Name string
	External  bool
	Options   network.CreateOptions
}

// Datum is a secret or a config of the files. A config's JSON fits a secret's structs.
type Datum struct {
	Kind     swarmspec.Kind
	Key      string
	External bool
	Spec     swarm.SecretSpec
	// Source says where its content is from, for a message.
	Source string
}

// nameOf returns the name in the swarm of an entry that may have a name of its own.
func (l *loader) nameOf(key, name string, external types.External) string {
	if external {
		return cmp.Or(name, key)
	}
	return cmp.Or(name, l.scoped(key))
}

// convertNetworks takes the networks that a service joins. As in Docker, the others are not created.
func (l *loader) convertNetworks() {
	joined := map[string]bool{}
	for _, service := range l.Services {
		for key := range networksOf(l.typed.Services[service.Key]) {
			joined[key] = true
		}
	}
	for _, key := range sortedKeys(joined) {
		defined := l.typed.Networks[key]
		options := network.CreateOptions{
			Driver: cmp.Or(defined.Driver, "overlay"), Options: defined.DriverOpts, Labels: l.withStackLabel(defined.Labels),
			Internal: defined.Internal, Attachable: defined.Attachable, EnableIPv6: defined.EnableIPv6,
		}
		if ipam := defined.Ipam; ipam.Driver != "" || len(ipam.Config)+len(ipam.Options) > 0 {
			options.IPAM = &network.IPAM{Driver: ipam.Driver, Options: ipam.Options}
			for _, pool := range ipam.Config {
				converted := network.IPAMConfig{Subnet: pool.Subnet, IPRange: pool.IPRange, Gateway: pool.Gateway, AuxAddress: pool.AuxiliaryAddresses}
				options.IPAM.Config = append(options.IPAM.Config, converted)
			}
		}
		l.Networks = append(l.Networks, Network{key, l.nameOf(key, defined.Name, defined.External), bool(defined.External), options})
	}
	for _, key := range sortedKeys(l.typed.Volumes) {
		if v := l.typed.Volumes[key]; bool(v.External) && (v.Driver != "" || len(v.DriverOpts)+len(v.Labels) > 0) {
			l.Faults = append(l.Faults, l.Errorf("volumes", key, "", "conflicting parameters: an external volume takes no driver, driver_opts or labels"))
		}
	}
}

func (l *loader) definition(kind swarmspec.Kind, key string) (types.FileObjectConfig, bool) {
	if kind == swarmspec.Secret {
		defined, found := l.typed.Secrets[key]
		return types.FileObjectConfig(defined), found
	}
	defined, found := l.typed.Configs[key]
	return types.FileObjectConfig(defined), found
}

// convertData takes the secrets and configs, except those that only services whose profiles are off use.
func (l *loader) convertData(inactive []tree) {
	unneeded := map[entry]bool{}
	for _, service := range inactive {
		for _, section := range []string{"secrets", "configs"} {
			for _, used := range sequence(service[section]) {
				unneeded[entry{section, fmt.Sprint(mapping(used)["source"])}] = true
			}
		}
	}
	for _, service := range l.typed.Services {
		for _, used := range service.Secrets {
			delete(unneeded, entry{"secrets", used.Source})
		}
		for _, used := range service.Configs {
			delete(unneeded, entry{"configs", used.Source})
		}
		delete(unneeded, entry{"configs", swarmspec.OrZero(service.CredentialSpec).Config})
	}
	add := func(kind swarmspec.Kind, keys []string) {
		for _, key := range keys {
			if unneeded[entry{kind.Plural(), key}] {
				continue
			}
			datum, err := l.datum(kind, key)
			if l.Data = append(l.Data, datum); err != nil {
				l.faults = append(l.faults, l.Errorf(kind.Plural(), key, "", "%w", err))
			}
		}
	}
	add(swarmspec.Secret, sortedKeys(l.typed.Secrets))
	add(swarmspec.Config, sortedKeys(l.typed.Configs))
}

func (l *loader) datum(kind swarmspec.Kind, key string) (datum Datum, err error) {
	defined, _ := l.definition(kind, key)
	datum = Datum{Kind: kind, Key: key, External: bool(defined.External), Source: cmp.Or(defined.File, "the content")}
	datum.Spec.Name, datum.Spec.Labels = l.nameOf(key, defined.Name, defined.External), l.withStackLabel(defined.Labels)
	if defined.TemplateDriver != "" {
		datum.Spec.Templating = &swarm.Driver{Name: defined.TemplateDriver}
	}
	sources := 0
	for _, source := range []string{defined.File, defined.Content, defined.Environment, defined.Driver} {
		sources += min(len(source), 1)
	}
	switch {
	case datum.External:
	case sources > 1:
		err = errors.New("give only one of file, content, environment and driver")
	case defined.Driver != "":
		datum.Spec.Driver = &swarm.Driver{Name: defined.Driver, Options: defined.DriverOpts}
	case defined.Environment != "":
		value, isSet := l.lookUp(defined.Environment, l.variablesOf(kind.Plural(), key))
		if datum.Spec.Data = []byte(value); !isSet {
			err = fmt.Errorf("the variable %s is not set", defined.Environment)
		}
	case defined.File != "" && l.left >= 0:
		datum.Spec.Data, err = l.Read(defined.File)
		l.spend(len(datum.Spec.Data))
	default:
		datum.Spec.Data = []byte(defined.Content)
	}
	return datum, err
}
