"""Items of for_each that write to the same thing."""

import json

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
