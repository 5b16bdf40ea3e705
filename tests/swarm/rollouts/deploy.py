"""A cell as the arguments of either module. The host's network spares each container a namespace."""

from pathlib import Path

WORKLOAD = Path(__file__).with_name("workload.sh")
ENV = {"TASK": "{{.Task.ID}}", "SLOT": "{{.Task.Slot}}"}
CHECKED = {"slow": 60, "sick-clean": 2, "sick-dirty": 2}  # Retries of the health check.


def given(**keys):
    return {key: value for key, value in keys.items() if value}


def seconds(count):
    return count and f"{count}s"


def compose_service(cell, version, image, folder):
    behaviour = cell.previous if version == "1" else cell.behaviour
    update = given(order=cell.order, failure_action=cell.action, max_failure_ratio=cell.max_failure_ratio)
    update |= given(monitor=seconds(cell.monitor), delay=seconds(cell.delay))
    deploy = given(
        mode=cell.mode + "-job" * cell.job,
        replicas=cell.mode == "replicated" and cell.replicas,
        restart_policy=given(condition=cell.condition, delay="10m" if behaviour == "periodic" else "1s", max_attempts=cell.max_attempts),
        update_config=update and {"parallelism": 1, "failure_action": "pause"} | update,
        labels=version == "2" and cell.label and {"longshore.rollout": cell.label},
        placement=cell.remote and {"constraints": ["node.role==worker"]},
    )
    return given(
        image=image,
        command=["sh", "/workload.sh", behaviour, version],
        environment=ENV,
        volumes=[f"{folder}:/record", f"{WORKLOAD}:/workload.sh"],
        networks=["host"],
        ports=cell.has_port and [{"target": 80, "mode": "host"}],
        stop_grace_period="5s",
        healthcheck=behaviour in CHECKED and {"test": ["CMD", "test", "-e", "/tmp/ready"], "interval": "1s", "retries": CHECKED[behaviour]},
        deploy=deploy,
    )


def neighbour(cell, image):
    deploy = {"restart_policy": {"delay": "1s"}}
    if cell.neighbour == "unplaced":
        deploy = {"mode": "global", "placement": {"constraints": ["node.hostname==nowhere"]}}
    return {"image": image, "command": ["sh", "-c", "exit 7"], "networks": ["host"], "deploy": deploy}


def stack(name, services):
    compose = {"services": services, "networks": {"host": {"external": True}}}
    return {"name": name, "compose": [compose], "resolve_image": "never"}


def task(cell, version, name, image, folder):
    """The module and its arguments. Either way the service is called NAME_app."""
    app = compose_service(cell, version, image, folder)
    if cell.module == "stack":
        return "docker_stack", stack(name, given(app=app, neighbour=cell.neighbour and neighbour(cell, image)))
    deploy = app.pop("deploy")
    mounts = [dict(zip(("source", "target"), volume.split(":"), strict=True)) for volume in app.pop("volumes")]
    renamed = {"env": app.pop("environment"), "args": app.pop("command"), "restart_config": deploy.pop("restart_policy")}
    return "docker_swarm_service", app | deploy | renamed | {"name": f"{name}_app", "mounts": mounts}
