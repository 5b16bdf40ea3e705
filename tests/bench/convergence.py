"""How long after Swarm has finished an update a waiting task ends."""

import time
from datetime import datetime

from ..bed import binaries
from ..swarm.stacks import service


def after_an_update(engine, env):
    """Seconds, for a stack of one service."""
    for version in "12":
        compose = {"services": {"web": service(environment={"VERSION": version})}}
        payload = binaries.run("docker_stack", {"name": "updated", "compose": [compose], "wait": True}, env)
        assert not payload.get("failed"), payload["msg"]
    ended = time.time()
    completed = datetime.fromisoformat(engine.call("GET", "/services/updated_web")["UpdateStatus"]["CompletedAt"]).timestamp()
    engine.clear()
    return ended - completed
