"""A waiting deploy through ansible-playbook, its start included, against the docker program."""

import json
import time

from ..swarm.stacks import Stack, service


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(ansible, engine):
    """Return our seconds and the program's, for each kind of work."""
    file = ansible.folder / "ten.yml"
    file.write_text(json.dumps({"version": "3.8", "services": {f"app{n}": service() for n in range(10)}}))
    task = [{"longshore.containers.docker_stack": {"name": "ten", "compose": [str(file)], "wait": True}}]
    ansible.tasks(task, "--check").check()  # It unpacks the program.
    ours = timed(lambda: ansible.tasks(task).check())
    engine.clear()
    theirs = timed(lambda: Stack("ten", engine, ansible.env).docker("stack", "deploy", "--detach=false", "-c", file, "ten"))
    engine.clear()
    return {"First deploy": (ours, theirs)}
