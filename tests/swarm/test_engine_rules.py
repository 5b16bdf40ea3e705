"""What the engine refuses, respells or drops."""

import pytest

from .stacks import CHECK, service
from .test_options import IDLE


def pool(subnet, **keys):
    return {"name": "lan", "ipam_config": [{"subnet": subnet} | keys]}


def need_api(engine, version):
    if engine.call("GET", "/version")["ApiVersion"] < version:
        pytest.skip(f"needs Docker API {version}")


def start(engine, name, **body):
    engine.call("POST", f"/containers/create?name={name}", {"Image": IDLE["image"], "Cmd": ["sleep", "600"]} | body)
    engine.call("POST", f"/containers/{name}/start")


def refused_at_once(run, engine, module, args, phrase):
    writes = engine.writes()
    for mode in (CHECK, {}):
        result = run(module, **args, **mode)
        assert result.get("failed") and phrase in result["msg"], result
    assert engine.writes() == writes


def stack(**keys):
    return {
        "name": "shop",
        "resolve_image": "never",
        "compose": [{"services": {"web": service(deploy={"replicas": 0}, **keys.pop("web", {}))}} | keys],
    }


def stack_on(subnet):
    return stack(networks={"default": {"ipam": {"config": [{"subnet": subnet}]}}})


def test_bad_pools_leave_the_network(run, swarm):
    need_api(swarm, "1.48")
    run("docker_network", **pool("10.82.0.0/24"))
    for args, phrase in (
        (pool("10.83.0.1/24"), "it should be 10.83.0.0/24"),
        (pool("10.83.0.1/24") | {"api_version": "1.44"}, "it should be 10.83.0.0/24"),
        (pool("10.83.0.0/24", iprange="10.83.0.1/25"), "it should be 10.83.0.0/25"),
        (pool("10.83.0.0/24", iprange="10.83.0.0/16"), "bigger than its parent"),
        (pool("10.83.0.0/24", iprange="10.83.0.8"), "not a valid CIDR"),
        (pool("10.83.0.0/24", gateway="10.83.0.1/24"), "invalid gateway"),
        ({"name": "lan", "driver": "overlay", "enable_ipv4": False}, "IPv4 cannot be disabled"),
    ):
        refused_at_once(run, swarm, "docker_network", args, phrase)
    refused_at_once(run, swarm, "docker_stack", stack_on("10.83.0.1/24"), "it should be 10.83.0.0/24")
    overlapping = run("docker_network", **pool("172.17.3.0/24"))
    assert not overlapping["changed"] and "network bridge has 172.17.0.0/16" in overlapping["msg"]


def test_addresses_are_compared_by_value(run, swarm):
    for module, first, second in (
        ("docker_network", pool("10.82.0.0/24", gateway="10.82.0.9"), pool("10.82.0.9/24", gateway="10.82.0.9/24")),
        (
            "docker_swarm_service",
            IDLE | {"dns": ["fd00::53"], "hosts": {"db": "fd00::1"}},
            IDLE | {"dns": ["FD00:0::53"], "hosts": {"db": "FD00::1"}},
        ),
        ("docker_stack", stack(web={"dns": ["fd00::53"]}), stack(web={"dns": ["FD00::53"]})),
        ("docker_stack", stack_on("10.84.0.0/24") | {"name": "till"}, stack_on("10.84.0.1/24") | {"name": "till"}),
    ):
        results = [run(module, **args) for args in (first, second)]
        assert [(result["changed"], result.get("failed")) for result in results] == [(True, None), (False, None)], results


def test_settings_that_swarm_does_not_report_back(run, swarm):
    for args in (
        pool("10.85.0.0/24", aux_addresses={"router": "10.85.0.9"}) | {"driver": "overlay"},
        pool("10.86.0.0/24") | {"scope": "swarm", "driver_options": {"a": "b"}, "ipam_driver": "default"},
    ):
        refused_at_once(run, swarm, "docker_network", args, "Swarm keeps no")
    serial = {"name": "serial", "driver": "overlay", "ipam_driver_options": {"a": "b"}}
    assert run("docker_network", **serial)["changed"]
    again = run("docker_network", **serial)
    assert (again["changed"], again.get("failed"), again.get("warnings")) == (False, None, None), again


def test_a_recreate_keeps_what_the_task_leaves_out(run, swarm):
    for driver, options in (("overlay", {"encrypted": ""}), ("bridge", {"com.docker.network.bridge.enable_icc": "false"})):
        old = run("docker_network", name=driver + "_net", driver=driver, driver_options=options, internal=True, labels={"a": "1"})[
            "network"
        ]
        assert not run("docker_network", name=old["Name"])["changed"]
        new = run("docker_network", name=old["Name"], labels={"b": "2"})["network"]
        assert new["Id"] != old["Id"] and new["Options"].items() >= options.items()
        assert (new["Driver"], new["Internal"], new["Labels"]) == (driver, True, {"a": "1", "b": "2"})
        assert new["IPAM"]["Config"][0]["Subnet"] == old["IPAM"]["Config"][0]["Subnet"]


@pytest.mark.both_engines
def test_a_refused_connect_fails_every_time(run, swarm):
    for name in ("first", "second"):
        start(swarm, name)
    for _ in range(2):
        result = run("docker_network", **pool("10.87.0.0/30"), connected=["first", "second"])
        assert result.get("failed") and "connecting container second" in result["msg"], result
    assert not run("docker_network", name="lan", state="absent").get("failed")


def test_a_new_network_that_is_too_small_gives_way_to_the_old(run, swarm):
    for name in ("first", "second"):
        start(swarm, name)
    run("docker_network", **pool("10.87.0.0/24"), connected=["first", "second"])
    assert "the old network is in place" in run("docker_network", **pool("10.87.0.0/30"))["msg"]
    network = swarm.find("/networks/lan")
    assert (network["IPAM"]["Config"][0]["Subnet"], len(network["Containers"])) == ("10.87.0.0/24", 2)


def test_a_recreate_keeps_the_gateway_priority_and_the_mac_address_or_warns(run, swarm):
    need_api(swarm, "1.48")
    mac = "02:11:22:33:44:55"
    run("docker_network", name="lan")
    endpoints = {"EndpointsConfig": {"lan": {"GwPriority": 7, "MacAddress": mac}}}
    start(swarm, "first", HostConfig={"NetworkMode": "lan"}, NetworkingConfig=endpoints)
    result = run("docker_network", name="lan", force=True)
    endpoint = swarm.find("/containers/first/json")["NetworkSettings"]["Networks"]["lan"]
    assert endpoint["GwPriority"] == 7 and endpoint["NetworkID"] == result["network"]["Id"]
    assert (endpoint["MacAddress"] == mac) != (mac in str(result.get("warnings")))


@pytest.mark.parametrize(("kind", "limit"), [("secret", 512_000), ("config", 1_024_000)])
def test_sizes(run, swarm, tmp_path, kind, limit):
    need_api(swarm, "1.48")
    path = tmp_path / "content"
    args = {"name": "big", "data_src": str(path)}
    path.write_bytes(b"x" * (limit - 1))
    assert not run(f"docker_{kind}", **args).get("failed")
    path.write_bytes(b"x" * limit)
    refused_at_once(run, swarm, f"docker_{kind}", args, f"less than {limit} bytes")
    refused_at_once(run, swarm, "docker_stack", stack(**{f"{kind}s": {"big": {"file": str(path)}}}), f"less than {limit} bytes")


def test_names_ignore_case(run, swarm, tmp_path):
    for rolling in (False, True):
        args = {"data": "some-word", "rolling_versions": rolling}
        assert run("docker_secret", name="Token", **args)["changed"]
        again = run("docker_secret", name="TOKEN", **args)
        assert (again["changed"], again.get("failed")) == (False, None), again
    assert run("docker_secret", name="token", data="other-word")["secret_name"] == "Token"

    (tmp_path / "page").write_text("text")
    for name, changed in (("Page", True), ("PAGE", False)):
        configs, secrets = {"page": {"name": name, "file": str(tmp_path / "page")}}, {"token": {"external": True}}
        result = run("docker_stack", **stack(web={"configs": ["page"], "secrets": ["token"]}, configs=configs, secrets=secrets))
        assert (result["changed"], result.get("failed")) == (changed, None), result
    twins = {name: {"file": str(tmp_path / "page")} for name in ("twin", "TWIN")}
    refused_at_once(run, swarm, "docker_stack", stack(configs=twins), "ignores case")
