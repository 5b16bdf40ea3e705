"""docker_stack beside the docker program, and what it refuses."""

import base64
import json
import re

import pytest

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, REGISTRY, USERNAME
from ..bed.host import ROOT
from .stacks import CHECK, FILES, Stack, service

IDLE = service(deploy={"replicas": 0})


@pytest.fixture
def stack(swarm, ansible):
    stack = Stack("shop", swarm, ansible.env | {"GREETING": "hello there"})
    yield stack
    stack.deploy(state="absent", wait=True)


def everything(stack):
    """What the stack consists of, with names in place of ids."""
    networks = stack.engine.call("GET", "/networks")
    names = {item["Id"]: item["Name"] for item in networks}
    names |= {item["ID"]: item["Spec"]["Name"] for kind in ("secrets", "configs") for item in stack.objects(kind)}
    state = {kind: stack.specs(kind) for kind in ("services", "secrets", "configs")}
    for secret in state["secrets"].values():
        secret["Labels"].pop("longshore.content_hash", None)
    for spec in state["services"].values():  # The docker program orders two mounts of one secret by chance.
        spec["TaskTemplate"]["ContainerSpec"].get("Secrets", []).sort(key=lambda secret: secret["File"]["Name"])
    state["networks"] = {
        item["Name"]: [item[key] for key in ("Driver", "Internal", "Attachable", "Labels")] for item in stack.objects("networks")
    }
    return json.loads(re.sub("|".join(names), lambda match: names[match[0]], json.dumps(state)))


def unordered(value):
    if isinstance(value, dict):
        return {key: part if key in ("Command", "Args", "Test") else unordered(part) for key, part in value.items()}
    return sorted(map(unordered, value), key=json.dumps) if isinstance(value, list) else value


@pytest.mark.parametrize("names", ["full", "full override", "external"])
def test_takes_over_from_the_docker_program_and_makes_the_same(stack, names):
    files = [FILES / f"{name}.yml" for name in names.split()]
    if names == "external":
        stack.engine.call("POST", "/networks/create", {"Name": "outer", "Driver": "overlay"})
        stack.engine.call("POST", "/secrets/create", {"Name": "outer-key", "Data": "eA=="})
    stack.docker("stack", "deploy", *[f"--compose-file={file}" for file in files], "shop")
    versions = {item["ID"]: item["Spec"] for item in stack.objects("services")}

    taken = stack.deploy(*files, wait=True, wait_timeout=60)
    assert taken["stdout"] == ("Labelling secret shop_token\n" if "full" in names else "")
    theirs, tasks = everything(stack), stack.running()
    assert tasks
    assert {item["ID"]: item["Spec"] for item in stack.objects("services")} == versions
    for resolve_image in ("always", "changed", "never"):
        assert not stack.deploy(*files, resolve_image=resolve_image)["changed"]
    assert stack.running() == tasks

    stack.deploy(state="absent")
    assert [stack.objects(kind) for kind in ("services", "secrets", "configs", "networks")] == [[], [], [], []]
    stack.deploy(*files, wait=True, wait_timeout=60)
    order = unordered if "override" in names else dict  # Docker's merge sorts lists; the Specification's appends.
    theirs = json.loads(json.dumps(theirs).replace(r"QUOTED=\"kept\"", "QUOTED=kept"))  # A new service reads an env file as Compose does.
    assert order(everything(stack)) == order(theirs)
    assert not stack.deploy(*files)["changed"]


def test_an_update_restarts_only_the_services_whose_containers_change(stack, tmp_path):
    def compose(**web):
        return {"services": {"web": service(**web), "db": service()}}

    (tmp_path / "compose.json").write_text(json.dumps(compose()))
    stack.docker("stack", "deploy", "-c", tmp_path / "compose.json", "shop")
    assert not stack.deploy(compose(), wait=True)["changed"]
    tasks = stack.running()

    scaled = stack.deploy(compose(deploy={"replicas": 2}), detach=False)
    assert json.loads(scaled["stack_spec_diff"]) == {"shop_web": {"Mode": {"Replicated": {"Replicas": 2}}}}
    assert len(stack.running()) == 3
    assert tasks.keys() < stack.running().keys()

    stack.deploy(compose(environment={"A": "b"}), wait=True)
    assert len(tasks.keys() & stack.running().keys()) == 1


def test_the_docker_program_and_the_info_modules_see_ours(stack):
    assert stack.module("docker_stack_info")["results"] == []
    assert stack.module("docker_stack_task_info", name="shop")["msg"] == "nothing found in stack: shop"
    agent = service(deploy={"mode": "global"}, ports=[{"target": 80, "published": 8000, "mode": "host"}])
    compose = {"services": {"web": service(deploy={"replicas": 2}), "agent": agent}}
    stack.deploy(compose, wait=True)

    stacks = stack.module("docker_stack_info")
    assert stacks["results"] == [{"Name": "shop", "Services": "2"}]
    assert stacks["stdout"] == json.dumps(stacks["results"][0])
    assert stack.docker("stack", "ls", "--format={{.Name}} {{.Services}}") == "shop 2\n"

    def ageless(rows):
        return [row | {"CurrentState": re.fullmatch(r"(\w+) .+ ago", row["CurrentState"])[1]} for row in rows]

    ours = stack.module("docker_stack_task_info", name="shop")["results"]
    assert len(ours) == 3
    assert ageless(ours) == ageless(map(json.loads, stack.docker("stack", "ps", "shop", "--format={{json .}}").splitlines()))

    stack.docker("stack", "rm", "shop")
    assert stack.objects("services") == []
    stack.deploy({"services": {"web": IDLE}})  # While the node still lists the old network.
    assert stack.specs()["web"]["TaskTemplate"]["Networks"][0]["Target"] == stack.objects("networks")[0]["Id"]


def test_a_hundred_services_cost_a_few_calls(stack):
    compose = {
        "services": {f"s{i}": IDLE | {"secrets": ["token"]} for i in range(100)},
        "secrets": {"token": {"file": str(FILES / "token.txt")}},
    }
    stack.deploy(compose)
    again = stack.deploy(compose, wait=True, debug=True)
    assert not again["changed"]
    assert [call.split()[1].split("/")[2] for call in again["api_calls"][1:]] == [
        *("configs", "services", "secrets", "networks", "distribution"),
        *("services", "tasks"),
    ]


def test_resolve_image(stack):
    def push(tag):
        stack.engine.call("POST", f"/images/{REGISTRY}/app:{tag}/tag?repo={REGISTRY}/moving&tag=latest")
        stack.engine.call("POST", f"/images/{REGISTRY}/moving/push?tag=latest", headers={"X-Registry-Auth": "e30="})

    def image(name, **args):
        stack.deploy({"services": {"web": IDLE | {"image": f"{REGISTRY}/{name}"}}}, **args)
        return stack.specs()["web"]["TaskTemplate"]["ContainerSpec"]["Image"]

    push(1)
    assert image("app:2", resolve_image="never") == f"{REGISTRY}/app:2"
    first = image("moving", resolve_image="changed")
    assert first.startswith(f"{REGISTRY}/moving:latest@sha256:")
    push(2)
    assert image("moving", resolve_image="changed") == image("moving", resolve_image="never") == first
    assert image("moving") != first


def test_with_registry_auth(stack, tmp_path):
    auth = base64.b64encode(f"{USERNAME}:{PASSWORD}".encode()).decode()
    (tmp_path / "docker").mkdir()
    (tmp_path / "docker/config.json").write_text(json.dumps({"auths": {PRIVATE_REGISTRY: {"auth": auth}}}))
    compose = {"services": {"web": service(image=f"{PRIVATE_REGISTRY}/app:2")}}
    assert "without a digest" in stack.deploy(compose, **CHECK)["warnings"][0]
    deployed = stack.deploy(compose, with_registry_auth=True, wait=True)
    assert list(stack.running().values()) == ["app:2"]
    assert "warnings" not in deployed
    assert PASSWORD not in json.dumps(deployed)


def test_prune_and_ports_that_move(stack):
    with_port = IDLE | {"ports": ["8080:80"]}
    for _ in range(5):  # Swarm is only sometimes late in freeing the port.
        stack.deploy({"services": {"a": IDLE, "b": with_port}})
        stack.deploy({"services": {"a": with_port, "b": IDLE}})
    renamed = {"services": {"c": with_port}}
    assert "services.c.ports: port 8080/tcp is already published by service shop_a" in stack.refusal(renamed)
    assert not stack.deploy({"services": {"b": IDLE}})["changed"]
    assert json.loads(stack.deploy({"services": {"b": IDLE, "c": with_port}}, prune=True)["stack_spec_diff"])["$delete"] == ["shop_a"]
    assert stack.specs().keys() == {"b", "c"}


def test_what_cannot_change_in_place_fails_first(stack, tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).write_text(f"{name}-content")
    old, new = ({"x": {"file": str(tmp_path / name)}} for name in ("old", "new"))
    base = {"services": {"web": IDLE | {"secrets": ["x"], "configs": ["x"]}}, "secrets": old, "configs": old}
    (tmp_path / "base.json").write_text(json.dumps(base))
    stack.docker("stack", "deploy", "-c", tmp_path / "base.json", "shop")
    untracked = stack.attempt(base, {"secrets": new, "services": {"more": IDLE}})
    assert "secrets.x: Swarm cannot change the content of secret shop_x" in untracked["msg"]
    assert not untracked["changed"]
    stack.deploy(base)

    for override, message in [
        ({"secrets": new}, "secrets.x: Swarm cannot change the content of secret shop_x"),
        ({"configs": new}, "configs.x: Swarm cannot change the content of config shop_x"),
        ({"networks": {"default": {"attachable": True}}}, "networks.default: Swarm cannot change attachable of network shop_default"),
        ({"services": {"web": {"deploy": {"mode": "replicated-job"}}}}, "services.web.deploy.mode: service shop_web is replicated"),
    ]:
        assert message in stack.refusal(base, override)
        assert message in stack.deploy(base, override, **CHECK)["warnings"][0]

    rotated = stack.deploy(base, {"secrets": {"x": new["x"] | {"name": "shop_x_v2"}}})
    assert "new-content" not in json.dumps(rotated)
    assert stack.specs()["web"]["TaskTemplate"]["ContainerSpec"]["Secrets"][0]["SecretName"] == "shop_x_v2"


def test_a_wrong_file_is_named_with_its_key(stack, tmp_path):
    stack.engine.call(
        "POST",
        "/services/create",
        {"Name": "shop_taken", "TaskTemplate": {"ContainerSpec": {"Image": "x"}}, "Mode": {"Replicated": {"Replicas": 0}}},
    )
    file = tmp_path / "wrong.json"
    for compose, message in [
        ({"services": {"z": {}}}, "services.z.image: no image specified"),
        ({"services": {"z": service(image="App:")}}, 'services.z.image: "App:": invalid reference format'),
        ({"services": {"z": service(networks=["nope"])}}, 'services.z: undefined network "nope"'),
        ({"services": {"z": service(volumes=["nope:/x"])}}, 'services.z.volumes: undefined volume "nope"'),
        ({"services": {"z": service(secrets=["s"])}, "secrets": {"s": {"external": True}}}, "services.z: secret not found: s"),
        (
            {"services": {"z": service(networks=["n"])}, "networks": {"n": {"external": True}}},
            'networks.n: network "n" is declared as external',
        ),
        (
            {"services": {"z": service(deploy={"restart_policy": {"condition": "always"}})}},
            "services.z.deploy.restart_policy.condition: must be",
        ),
        ({"services": {"z": service(deploy={"placement": {"constraints": ["a=b"]}})}}, "services.z.deploy.placement.constraints:"),
        ({"services": {"z": service(deploy={"endpoint_mode": "dnsrr"}, ports=["1:1"])}}, "services.z.ports: with endpoint_mode dnsrr"),
        (
            {"services": {"z": service(healthcheck={"start_interval": "1s"})}},
            "services.z.healthcheck.start_interval: Docker API version is 1.41",
        ),
        ({"services": {"z.z": service()}}, 'services.z.z: "shop_z.z" is not a valid name'),
        ({"services": {"taken": service()}}, "services.taken: service shop_taken exists and is not this stack's"),
        ({"networks": {"default": {"driver": "bridge"}}}, "networks.default.driver: a bridge network is local"),
        ({"networks": {"default": {"name": "ingress"}}}, "networks.default: network ingress exists and is not this stack's"),
        ({"secrets": {"s": {"file": "/dev/null"}}}, "secrets.s: /dev/null is empty"),
        ({"configs": {"c": {"file": "/nowhere"}}}, "configs.c: open /nowhere: no such file"),
    ]:
        file.write_text(json.dumps(compose))
        assert f"{file}: {message}" in stack.refusal(FILES / "minimal.yml", file, api_version="1.41")


def test_check_mode_expects_an_earlier_task_to_write_the_file(stack, tmp_path):
    predicted = stack.deploy(tmp_path / "later.yml", **CHECK)
    assert predicted["changed"]
    assert "later.yml: no such file" in predicted["warnings"][0]


def test_absent_while_another_stack_uses_the_network(stack):
    stack.deploy({"services": {"web": IDLE}})
    guest = Stack("guest", stack.engine, stack.env)
    guest.deploy({"services": {"web": IDLE}, "networks": {"default": {"external": True, "name": "shop_default"}}})
    assert "network shop_default is in use by service guest_web; nothing was removed" in stack.refusal(state="absent")

    retried = stack.attempt(state="absent", absent_retries=2, absent_retries_interval=0, debug=True)
    assert retried["msg"].startswith("removing network shop_default: ")
    assert retried["stdout"] == "Removing service shop_web\n"
    assert sum(call.startswith("DELETE") and "/networks/" in call for call in retried["api_calls"]) == 3

    guest.deploy(state="absent")
    assert stack.deploy(state="absent")["msg"] == "Removing network shop_default\n"


@pytest.mark.newest_core
def test_the_example(stack, ansible, tmp_path):
    variables = json.dumps({"image": f"{REGISTRY}/app:1", "folder": str(tmp_path / "shop"), "managers": "localhost"})
    example = ROOT / "docs/examples/stack.yml"
    assert "changed=1" in ansible.playbook(example, "-e", variables, "--check").check().stdout
    assert "changed=1" in ansible.playbook(example, "-e", variables).check().stdout
    assert len(stack.running()) == 2
    assert "changed=0" in ansible.playbook(example, "-e", variables).check().stdout
