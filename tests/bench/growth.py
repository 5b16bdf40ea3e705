"""The processor time of features at a usual size and at ten times that."""

import resource

from ..bed import binaries
from ..bed.docker import REGISTRY


def processor_seconds(module, args, env):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    payload = binaries.run(module, args, env)
    assert not payload.get("failed"), payload["msg"]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def stack(size, version):
    """Each service depends on the one before it."""
    common = {"image": f"{REGISTRY}/app:{version}", "deploy": {"replicas": 0}, "environment": {f"V{n}": f"value {n}" for n in range(20)}}
    services = {f"s{n}": common | {"depends_on": [f"s{n - 1}"] * bool(n), "networks": ["host"]} for n in range(size)}
    return {"name": "grown", "compose": [{"services": services, "networks": {"host": {"external": True}}}], "wait": True}


def on_a_swarm(engine, size):
    engine.clear()
    named = {"name": "grown"}
    yield "A stack's first deploy", "docker_stack", stack(size, 1)
    yield "Its update, with `--diff`", "docker_stack", stack(size, 2) | {"_ansible_diff": True}
    yield "No change", "docker_stack", stack(size, 2)
    yield "`health` and `history`", "docker_stack_info", named | {"health": True, "history": True}
    yield "`compose`", "docker_stack_info", named | {"compose": True}
    yield "`force_update`", "docker_stack", named | {"force_update": True, "wait": True}
    yield "`rollback_from`", "docker_stack", named | {"rollback_from": 2, "wait": True}
    engine.clear()


def on_ecs(aws, size):
    cluster = {"cluster": f"grown{size}"}
    aws.call("ecs", "CreateCluster", clusterName=cluster["cluster"])
    common = cluster | {"state": "present", "for_each": [{"name": f"s{n}"} for n in range(size)], "on_failure": "rollback"}
    yield "New ECS services", "ecs_service", common | {"task_definition": "app:1"}
    yield "`images` with `rollback_together`", "ecs_service", common | {"images": {"app": f"app:{size}"}, "rollback_together": True}
    yield "ECS `health` and `history`", "ecs_service_info", cluster | {"health": True, "history": True}


def measure(engine, aws, env):
    for tasks, place, usual in ((on_a_swarm, engine, 20), (on_ecs, aws, 10)):
        small, large = (
            {feature: processor_seconds(module, args, env) for feature, module, args in tasks(place, size)} for size in (usual, 10 * usual)
        )
        yield from ((feature, f"{usual} services", small[feature], large[feature]) for feature in small)
