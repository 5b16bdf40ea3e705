"""Items of for_each that bear on each other."""

import json

import pytest

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, REGISTRY, USERNAME


def test_two_secrets_of_one_service_are_rotated(swarm, run):
    def secrets(version):
        return run("docker_secret", for_each=[{"name": name, "data": name + version} for name in ("first", "second")])

    assert secrets("1")["changed"]
    used = [{"secret_name": name} for name in ("first", "second")]
    assert run("docker_swarm_service", name="web", image=f"{REGISTRY}/app:1", replicas=0, secrets=used)["changed"]
    before = {secret["ID"] for secret in swarm.call("GET", "/secrets")}
    rotated = secrets("2")
    assert (rotated["changed"], rotated.get("msg")) == (True, None)
    now = {secret["ID"]: secret["Spec"]["Name"] for secret in swarm.call("GET", "/secrets")}
    assert (sorted(now.values()), before & now.keys()) == (["first", "second"], set())
    mounted = swarm.call("GET", "/services/web")["Spec"]["TaskTemplate"]["ContainerSpec"]["Secrets"]
    assert {secret["SecretID"] for secret in mounted} == now.keys()


def test_two_logins_go_into_one_file(run, tmp_path):
    path, registries = tmp_path / "config.json", [REGISTRY, PRIVATE_REGISTRY]
    items = [{"registry": registry} for registry in registries]
    assert run("docker_login", username=USERNAME, password=PASSWORD, config_path=str(path), for_each=items)["changed"]
    assert sorted(json.loads(path.read_text())["auths"]) == registries


IDLE = {"image": f"{REGISTRY}/app:1", "replicas": 0}
COMPOSE = {"services": {"app": {"image": f"{REGISTRY}/app:1"}}}


@pytest.mark.parametrize(
    ("module", "good", "bad", "cause"),
    [
        ("docker_swarm_service", IDLE, {}, "missing: image"),
        ("docker_swarm_service", IDLE, IDLE | {"stop_grace_period": "soon"}, "soon"),
        ("docker_swarm_service", IDLE, {"omitted_options": "keep", "limits": {"memory": "lots"}}, "lots"),
        ("docker_secret", {"data": "some-word"}, {"data": "!!!", "data_is_b64": True}, "Base64"),
        ("docker_stack", {"compose": [COMPOSE]}, {"compose": [{"services": {"app": {"imag": "app"}}}]}, "imag"),
        ("docker_network", {}, {"ipam_config": [{"subnet": "10.0.0.0/99"}]}, "10.0.0.0/99"),
    ],
)
def test_one_invalid_item_runs_none(swarm, run, module, good, bad, cause):
    writes = swarm.writes()
    message = run(module, for_each=[good | {"name": "good"}, bad | {"name": "bad"}])["msg"]
    assert message.startswith("no item was run: for_each[1]")
    assert cause in message
    assert swarm.writes() == writes


def test_items_prune_different_things(swarm, run):
    for name in "abc":
        swarm.call("POST", "/configs/create", {"Name": name, "Data": "eA==", "Labels": {name: ""}})
    assert run("docker_prune", configs=True, for_each=[{"configs_filters": {"label": name}} for name in "ab"])["changed"]
    assert [config["Spec"]["Name"] for config in swarm.call("GET", "/configs")] == ["c"]


def test_only_one_item_gets_a_port(swarm, run):
    port = [{"target_port": 80, "published_port": 8081}]
    results = run("docker_swarm_service", publish=port, for_each=[IDLE | {"name": f"web{n}"} for n in range(16)])["results"]
    assert sum("already in use" in item.get("msg", "") for item in results) == 15
    assert len(swarm.call("GET", "/services")) == 1


def test_a_rollback_undoes_only_its_item(swarm, run):
    def deploy(**commands):
        items = [{"name": name, "command": command} for name, command in commands.items()]
        return run("docker_swarm_service", image=f"{REGISTRY}/app:1", stop_grace_period="1s", on_failure="rollback", for_each=items)

    assert not deploy(good="sleep 600", bad="sleep 600").get("failed")
    good, bad = deploy(good="sleep 601", bad="false")["results"]
    assert (good.get("failed"), bad["rollout"]["rollback"]) == (None, "completed")
    commands = {item["Spec"]["Name"]: item["Spec"]["TaskTemplate"]["ContainerSpec"]["Command"] for item in swarm.call("GET", "/services")}
    assert commands == {"good": ["sleep", "601"], "bad": ["sleep", "600"]}


def test_all_items_go_back_together(swarm, run):
    common = {
        "image": f"{REGISTRY}/app:1",
        "stop_grace_period": "0s",
        "networks": ["host"],
        "on_failure": "rollback",
        "rollback_together": True,
    }

    def release(**commands):
        items = [{"name": name, "command": command, "update_config": {"monitor": "2s"}} for name, command in commands.items()]
        return run("docker_swarm_service", for_each=items, **common)

    def commands():
        return {
            each["Spec"]["Name"]: each["Spec"]["TaskTemplate"]["ContainerSpec"]["Command"][-1] for each in swarm.call("GET", "/services")
        }

    assert not release(web="sleep 1d", worker="sleep 1d", cron="sleep 1d").get("failed")
    web, worker, cron = release(web="sleep 2d", worker="false", cron="sleep 1d")["results"]
    assert "for_each[1] (service worker) failed; rolled back" in web["msg"] and "exit code 1" in worker["msg"]
    assert not cron["changed"] and not cron.get("failed")
    assert commands() == {"web": "1d", "worker": "1d", "cron": "1d"}
    assert not release(web="sleep 3d", worker="sleep 3d").get("failed")
    assert commands() == {"web": "3d", "worker": "3d", "cron": "1d"}
    assert (
        "needs on_failure: rollback" in run("docker_swarm_service", for_each=[{"name": "web"}], **common | {"on_failure": "leave"})["msg"]
    )
