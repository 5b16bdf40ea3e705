"""for_each against the original's loop."""

import time

from ..bed import binaries
from ..bed.docker import REGISTRY
from .measure import peak_megabytes, task, time_tasks


def unchanged(ansible, module, items):
    """Return our Sample and the original's. Its loop takes a minute or two, so it runs once."""
    assert binaries.run(module, {"for_each": items}, ansible.env)["changed"]
    ours = [("ours", task("ours", module, {"for_each": items}))] * 3
    loop = task("original", module, {key: f"{{{{ item.{key} }}}}" for key in items[0]}) | {"loop": items}
    samples = time_tasks(ansible, [*ours, ("original", loop), *ours])
    assert samples["ours"].changed == {False}
    return samples["ours"], samples["original"]


def _seconds(module, args, env):
    started = time.perf_counter()
    payload = binaries.run(module, args, env)
    assert not payload.get("failed"), payload["msg"]
    return time.perf_counter() - started


def waiting_updates(ansible, count):
    """Return the seconds that the slowest of three lone updates takes, and those of `count` in one task."""
    common = {"image": f"{REGISTRY}/app:1", "command": "sleep 600", "stop_grace_period": "1s", "wait": True}
    items = [{"name": f"waited{n}"} for n in range(count)]
    _seconds("docker_swarm_service", common | {"for_each": items}, ansible.env)
    alone = max(_seconds("docker_swarm_service", common | item | {"env": {"V": "1"}}, ansible.env) for item in items[:3])
    return alone, _seconds("docker_swarm_service", common | {"for_each": items, "env": {"V": "2"}}, ansible.env)


def growth(ansible, module, items):
    """Return the seconds and the peak megabytes of a task with nothing to change."""
    args = {"for_each": items}
    _seconds(module, args, ansible.env)
    return _seconds(module, args, ansible.env), peak_megabytes(ansible, "ours", module, args)
