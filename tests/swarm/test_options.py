"""Every option, set, changed and emptied in turn on a real engine."""

from pathlib import Path

import pytest
import yaml

SERVICE_OPTIONS = yaml.safe_load(Path(__file__).with_name("service_options.yml").read_text())
IDLE = {"name": "web", "image": "127.0.0.1:5000/app:1", "replicas": 0}


def make_references(engine):
    engine.call("POST", "/networks/create", {"Name": "net", "Driver": "overlay"})
    engine.call("POST", "/secrets/create", {"Name": "key", "Data": "MQ=="})
    engine.call("POST", "/configs/create", {"Name": "conf", "Data": "MQ=="})


def at(value, path):
    """The value at a dotted path, or None if it is missing or empty."""
    for key in path.split("."):
        value = value and (value[int(key)] if key.isdigit() else value.get(key))
    return value or None


def converge(run, engine, module, args):
    """Check mode predicts a change, a run makes it, and a rerun does not. Only the run writes."""
    for extra, changed, writes in (({"_ansible_check_mode": True}, True, False), ({}, True, True), ({}, False, False)):
        before = engine.writes()
        result = run(module, **args, **extra, _ansible_diff=True)
        assert not result.get("failed"), result["msg"]
        assert (result["changed"], engine.writes() > before) == (changed, writes), (args, result.get("diff"))
        assert not changed or result["diff"]["before"] != result["diff"]["after"]


def test_service_options(run, swarm, subtests):
    make_references(swarm)
    for option, (path, *steps) in SERVICE_OPTIONS.items():
        with subtests.test(option):
            spec_path = {"C": "TaskTemplate.ContainerSpec", "T": "TaskTemplate"}
            start, dot, rest = path.partition(".")
            assert not run("docker_swarm_service", **IDLE, omitted_options="reset").get("failed")
            for value, stored in steps:
                converge(run, swarm, "docker_swarm_service", IDLE | {option: value})
                assert at(swarm.find("/services/web")["Spec"], spec_path.get(start, start) + dot + rest) == stored


def test_job_concurrency(run, swarm):
    job = IDLE | {"mode": "replicated-job"}
    for count in (2, 3):
        converge(run, swarm, "docker_swarm_service", job | {"max_concurrent": count})
        assert swarm.find("/services/web")["Spec"]["Mode"] == {"ReplicatedJob": {"MaxConcurrent": count, "TotalCompletions": 0}}


def test_env_files(run, swarm, tmp_path):
    (tmp_path / "a.env").write_bytes(b"\xef\xbb\xbfA=1\r\n\r\n  # note\r\nB=2\r\nC=3")
    (tmp_path / "b.env").write_text("B=later\n")
    args = IDLE | {"env_files": [str(tmp_path / "a.env"), str(tmp_path / "b.env")], "env": {"C": "task"}}
    converge(run, swarm, "docker_swarm_service", args)
    assert at(swarm.find("/services/web"), "Spec.TaskTemplate.ContainerSpec.Env") == ["A=1", "B=later", "C=task"]


POOL = {"subnet": "10.60.0.0/24", "iprange": "10.60.0.128/25", "gateway": "10.60.0.9", "aux_addresses": {"printer": "10.60.0.7"}}
STORED_POOL = {
    "Subnet": "10.60.0.0/24",
    "IPRange": "10.60.0.128/25",
    "Gateway": "10.60.0.9",
    "AuxiliaryAddresses": {"printer": "10.60.0.7"},
}
ICC = "com.docker.network.bridge.enable_icc"
NETWORK_STEPS = {
    "driver": [({"driver": "overlay"}, "Driver", "overlay"), ({"driver": "bridge"}, "Driver", "bridge")],
    "driver_options": [({"driver_options": {ICC: flag}}, "Options", {ICC: str(flag).lower()}) for flag in (False, True)],
    "internal": [({"internal": True}, "Internal", True), ({"internal": False}, "Internal", None)],
    "scope": [({"scope": scope}, "Scope", scope) for scope in ("swarm", "local")],
    "ipam_config": [
        ({"ipam_config": [POOL]}, "IPAM.Config", [STORED_POOL]),
        ({"ipam_config": [POOL | {"gateway": "10.60.0.8"}]}, "IPAM.Config.0.Gateway", "10.60.0.8"),
    ],
    "ipam_driver": [
        ({"ipam_driver": "default", "ipam_driver_options": {"a": "1"}}, "IPAM.Options", {"a": "1"}),
        ({"ipam_driver_options": {}}, "IPAM.Options", None),
    ],
    "enable_ipv6": [
        ({"enable_ipv6": True, "ipam_config": [{"subnet": "fd00:0:0:1:0::/64"}]}, "EnableIPv6", True),
        ({"enable_ipv6": False}, "EnableIPv6", None),
    ],
    "config_only": [({"config_only": True}, "ConfigOnly", True), ({"config_only": False}, "ConfigOnly", None)],
    "config_from": [({"config_from": "template"}, "ConfigFrom.Network", "template"), ({"config_from": ""}, "ConfigFrom.Network", None)],
}


@pytest.mark.parametrize("option", NETWORK_STEPS)
def test_network_options(run, swarm, option):
    swarm.call("POST", "/networks/create", {"Name": "template", "ConfigOnly": True})
    for args, path, stored in NETWORK_STEPS[option]:
        converge(run, swarm, "docker_network", {"name": "net"} | args)
        assert at(swarm.find("/networks/net"), path) == stored


def test_ingress_network(run, swarm):
    converge(
        run, swarm, "docker_network", {"name": "ingress", "driver": "overlay", "ingress": True, "ipam_config": [{"subnet": "10.70.0.0/24"}]}
    )
    assert swarm.find("/networks/ingress")["Ingress"]
    assert at(swarm.find("/networks/ingress"), "IPAM.Config.0.Subnet") == "10.70.0.0/24"
