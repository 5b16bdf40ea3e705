"""Scaling, restarting, going back and reading logs with only a service's name."""

from ..bed.docker import REGISTRY

ONE, TWO = f"{REGISTRY}/app:1", f"{REGISTRY}/app:2"
QUICK = {"command": "sleep 600", "stop_grace_period": "0s"}


def spec(swarm, name):
    return swarm.call("GET", f"/services/{name}")["Spec"]


def test_a_stack_s_service_is_scaled_and_restarted_by_name(swarm, run):
    stack = {"name": "shop", "compose": [{"services": {"web": QUICK | {"image": ONE, "deploy": {"replicas": 0}}}}]}
    assert run("docker_stack", **stack)["changed"]
    before = spec(swarm, "shop_web")
    keep = {"name": "shop_web", "omitted_options": "keep"}

    restarted = run("docker_swarm_service", **keep, force_update=True)
    assert (restarted["msg"], restarted.get("warnings")) == ("Service forcefully updated", None)
    assert "@sha256:" in before["TaskTemplate"]["ContainerSpec"]["Image"]
    assert spec(swarm, "shop_web")["TaskTemplate"]["ContainerSpec"] == before["TaskTemplate"]["ContainerSpec"]
    assert not run("docker_stack", **stack)["changed"]

    assert [run("docker_swarm_service", **keep, replicas=1)["changed"] for _ in "12"] == [True, False]
    assert spec(swarm, "shop_web")["Mode"] == {"Replicated": {"Replicas": 1}}

    refused = run("docker_swarm_service", name="shop_web", image=TWO)
    assert refused["failed"] and not refused["changed"] and "belongs to stack shop" in refused["msg"]
    assert "does not exist" in run("docker_swarm_service", name="other", omitted_options="keep")["msg"]
    assert run("docker_swarm_service", name="shop_web")["msg"].endswith("missing: image")


def test_rollback_from(swarm, run):
    def back(image, **more):
        return run("docker_swarm_service", name="web", rollback_from=image, **more)

    assert run("docker_swarm_service", name="web", image=ONE, env={"V": "1"}, **QUICK)["changed"]
    assert "no previous spec" in back(ONE)["msg"]
    assert run("docker_swarm_service", name="web", image=TWO, resolve_image=True, **QUICK)["changed"]
    assert not back(ONE)["changed"]
    assert "cannot be combined with replicas" in back(TWO, replicas=2)["msg"]
    assert back(TWO, _ansible_check_mode=True)["changed"]
    assert spec(swarm, "web")["TaskTemplate"]["ContainerSpec"]["Image"].startswith(TWO)

    returned = back(TWO, wait=True)
    assert (returned["changed"], returned["rollout"]["state"]) == (True, "completed"), returned
    container = spec(swarm, "web")["TaskTemplate"]["ContainerSpec"]
    assert (container["Image"], container["Env"]) == (ONE, ["V=1"])
    assert not back(TWO)["changed"]

    assert run("docker_swarm_service", name="web", replicas=0, omitted_options="keep")["changed"]
    assert "or was gone back from" in back(ONE)["msg"]


def test_tasks_and_the_end_of_the_log(swarm, run):
    command = ["sh", "-c", "echo one; echo two; sleep 0.1; echo 'thré e' >&2; sleep 600"]
    assert not run("docker_swarm_service", name="web", image=ONE, wait=True, **QUICK | {"command": command}).get("failed")
    info = run("docker_swarm_service_info", name="web", tasks=True, logs=True, log_lines=2)
    assert [task["ID"] for task in info["tasks"]] == [
        task["ID"] for task in swarm.call("GET", "/tasks") if task["DesiredState"] == "running"
    ]
    assert info["logs"] == ["two", "thré e"]
    assert not {"tasks", "logs"} & run("docker_swarm_service_info", name="web").keys()
    missing = run("docker_swarm_service_info", name="other", tasks=True, logs=True, log_lines=2)
    assert (missing["tasks"], missing["logs"]) == ([], [])
