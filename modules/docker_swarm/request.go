package dockerswarm

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"math"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/docker/docker/api/types/swarm"

	"longshore.containers/moduleutil/docker"
)

const (
	defaultPool         = "10.0.0.0/8"
	defaultSubnetSize   = 24
	defaultDataPathPort = 4789
)

func (o options) checkVersions(engine *docker.Client) error {
	return cmp.Or(
		engine.Require("1.30", "signing_ca_cert", o.SigningCACert != ""),
		engine.Require("1.30", "ca_force_rotate", o.CAForceRotate != nil),
		engine.Require("1.30", "data_path_addr", o.DataPathAddr != ""),
		engine.Require("1.32", "labels", o.Labels != nil),
		engine.Require("1.39", "default_addr_pool", o.DefaultAddrPool != nil),
		engine.Require("1.39", "subnet_size", o.SubnetSize != nil),
		engine.Require("1.40", "data_path_port", o.DataPathPort != nil),
	)
}

// readSettings checks the options that describe a swarm. The engine starts a swarm first and looks at most of them afterwards.
func (o *options) readSettings() error {
	var labelsErr, rootErr error
	o.labels, labelsErr = docker.Labels("labels", o.Labels)
	o.root, rootErr = o.rootCertificate()
	faults := []error{labelsErr, rootErr, o.checkNumbers()}
	if o.Name != "" && o.Name != "default" {
		faults = append(faults, fmt.Errorf(`name is %q, but Docker says that a swarm spec must be named "default"`, o.Name))
	}
	for _, pool := range o.DefaultAddrPool {
		if _, err := netip.ParsePrefix(pool); err != nil {
			faults = append(faults, fmt.Errorf("default_addr_pool: %q is not a range such as 10.20.0.0/16", pool))
		}
	}
	return errors.Join(faults...)
}

func (o options) checkNumbers() error {
	for _, number := range []struct {
		name        string
		value       *int64
		least, most int64
	}{
		{"snapshot_interval", o.SnapshotInterval, 0, math.MaxInt64},
		{"keep_old_snapshots", o.KeepOldSnapshots, 0, math.MaxInt64},
		{"log_entries_for_slow_followers", o.LogEntriesForSlowFollowers, 0, math.MaxInt64},
		{"heartbeat_tick", o.HeartbeatTick, 0, math.MaxUint32},
		{"election_tick", o.ElectionTick, 0, math.MaxUint32},
		{"dispatcher_heartbeat_period", o.DispatcherHeartbeatPeriod, 0, math.MaxInt64},
		{"node_cert_expiry", o.NodeCertExpiry, int64(time.Hour), math.MaxInt64},
		{"ca_force_rotate", o.CAForceRotate, 0, math.MaxInt64},
		{"subnet_size", o.SubnetSize, 1, 29},
		{"data_path_port", o.DataPathPort, 1024, 49151},
	} {
		switch {
		case number.value == nil:
		case *number.value < number.least:
			return fmt.Errorf("%s must be at least %d, not %d", number.name, number.least, *number.value)
		case *number.value > number.most:
			return fmt.Errorf("%s must be at most %d, not %d", number.name, number.most, *number.value)
		}
	}
	return nil
}

func (o options) rootCertificate() (*x509.Certificate, error) {
	if o.SigningCACert == "" {
		if o.SigningCAKey != "" {
			return nil, errors.New("signing_ca_key needs signing_ca_cert")
		}
		return nil, nil
	}
	root, err := x509.ParseCertificate(firstBlock(o.SigningCACert))
	if err != nil {
		return nil, fmt.Errorf("signing_ca_cert must be the PEM text of a certificate, not a path: %w", err)
	}
	if o.SigningCAKey != "" { // Without one, an external authority signs.
		if _, err := tls.X509KeyPair([]byte(o.SigningCACert), []byte(o.SigningCAKey)); err != nil {
			return nil, fmt.Errorf("signing_ca_key must be the PEM text of the key of signing_ca_cert: %w", err)
		}
	}
	return root, nil
}

func firstBlock(text string) []byte {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		return block.Bytes
	}
	return nil
}

// over returns spec with the settings that the task gives. An update must carry the whole spec.
func (o options) over(spec swarm.Spec) swarm.Spec {
	if o.labels != nil {
		spec.Labels = o.labels
	}
	spec.Orchestration.TaskHistoryRetentionLimit = cmp.Or(o.TaskHistoryRetentionLimit, spec.Orchestration.TaskHistoryRetentionLimit)
	if o.KeepOldSnapshots != nil {
		kept := uint64(*o.KeepOldSnapshots)
		spec.Raft.KeepOldSnapshots = &kept
	}
	set(&spec.Raft.SnapshotInterval, o.SnapshotInterval)
	set(&spec.Raft.LogEntriesForSlowFollowers, o.LogEntriesForSlowFollowers)
	set(&spec.Raft.HeartbeatTick, o.HeartbeatTick)
	set(&spec.Raft.ElectionTick, o.ElectionTick)
	set(&spec.Dispatcher.HeartbeatPeriod, o.DispatcherHeartbeatPeriod)
	set(&spec.CAConfig.NodeCertExpiry, o.NodeCertExpiry)
	set(&spec.CAConfig.ForceRotate, o.CAForceRotate)
	spec.CAConfig.SigningCACert, spec.CAConfig.SigningCAKey = o.SigningCACert, o.SigningCAKey
	if o.AutolockManagers != nil {
		spec.EncryptionConfig.AutoLockManagers = *o.AutolockManagers
	}
	return spec
}

func set[T ~int | ~int64 | ~uint32 | ~uint64](field *T, option *int64) {
	if option != nil {
		*field = T(*option)
	}
}

// describe returns a spec under the names of the options.
func describe(spec swarm.Spec) map[string]any {
	labels := map[string]string{}
	maps.Copy(labels, spec.Labels)
	return map[string]any{
		"labels":                         labels,
		"task_history_retention_limit":   spec.Orchestration.TaskHistoryRetentionLimit,
		"snapshot_interval":              spec.Raft.SnapshotInterval,
		"keep_old_snapshots":             spec.Raft.KeepOldSnapshots,
		"log_entries_for_slow_followers": spec.Raft.LogEntriesForSlowFollowers,
		"heartbeat_tick":                 spec.Raft.HeartbeatTick,
		"election_tick":                  spec.Raft.ElectionTick,
		"dispatcher_heartbeat_period":    spec.Dispatcher.HeartbeatPeriod,
		"node_cert_expiry":               spec.CAConfig.NodeCertExpiry,
		"ca_force_rotate":                spec.CAConfig.ForceRotate,
		"autolock_managers":              spec.EncryptionConfig.AutoLockManagers,
	}
}

// compare returns the swarm's settings as they are and as the task wants them.
func (o options) compare(current swarm.Swarm) (before, after map[string]any) {
	before, after = describe(current.Spec), describe(o.over(current.Spec))
	if o.root != nil && !o.hasRoot(current) {
		before["signing_ca_cert"], after["signing_ca_cert"] = fingerprint(firstBlock(current.TLSInfo.TrustRoot)), fingerprint(o.root.Raw)
	}
	return before, after
}

// hasRoot counts a root that the swarm is still moving to, of which it shows only the subject and the key.
func (o options) hasRoot(current swarm.Swarm) bool {
	if current.RootRotationInProgress {
		return bytes.Equal(current.TLSInfo.CertIssuerSubject, o.root.RawSubject) &&
			bytes.Equal(current.TLSInfo.CertIssuerPublicKey, o.root.RawSubjectPublicKeyInfo)
	}
	return bytes.Equal(firstBlock(current.TLSInfo.TrustRoot), o.root.Raw)
}

func fingerprint(certificate []byte) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(certificate))
}

// checkFixed fails if the task asks for another value of what is settled when a swarm starts.
func (o options) checkFixed(current swarm.Swarm) error {
	pools := current.DefaultAddrPool
	if len(pools) == 0 {
		pools = []string{defaultPool}
	}
	size, port := cmp.Or(current.SubnetSize, defaultSubnetSize), cmp.Or(current.DataPathPort, defaultDataPathPort)
	switch {
	case len(o.DefaultAddrPool) > 0 && !slices.Equal(slices.Sorted(slices.Values(o.DefaultAddrPool)), slices.Sorted(slices.Values(pools))):
		return fixed("default_addr_pool", pools, o.DefaultAddrPool)
	case o.SubnetSize != nil && *o.SubnetSize != int64(size):
		return fixed("subnet_size", size, *o.SubnetSize)
	case o.DataPathPort != nil && *o.DataPathPort != int64(port):
		return fixed("data_path_port", port, *o.DataPathPort)
	}
	return nil
}

// checkAddress fails if a member advertises another IP address than the task names.
func (o options) checkAddress(local swarm.Info) error {
	wanted, actual := ipOf(o.AdvertiseAddr), ipOf(local.NodeAddr)
	if wanted != nil && actual != nil && !wanted.Equal(actual) {
		return fixed("advertise_addr", actual, wanted)
	}
	return nil
}

// ipOf returns the IP address in "host" or "host:port", or nil for a name.
func ipOf(address string) net.IP {
	if host, _, err := net.SplitHostPort(address); err == nil {
		address = host
	}
	return net.ParseIP(address)
}

func fixed(option string, actual, wanted any) error {
	return fmt.Errorf("%s cannot be changed from %v to %v while the engine is in this swarm; give the value that it has, or leave the option out", option, actual, wanted)
}
