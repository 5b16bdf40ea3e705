"""Swarm can act so late on a failed update that it undoes the task's own way back. A proxy brings that about."""

import json

from ..resilience.proxy import Handler, proxy
from ..resilience.scenario import Swarm
from .releases import container, live, project, statuses
from .rollouts.stage import until


class UndoesTheWayBack(Handler):
    def forward(self, body):
        status, headers, content = super().forward(body)
        if status != 200 or "/services" not in self.path:
            return status, headers, content
        if "/update" in self.path and container(json.loads(body))["Hostname"] == "good":
            self.server.ways_back += 1
            if self.server.ways_back == 1:
                until(lambda: self.server.engine.try_update(json.loads(body), "rollback=previous"), "the late rollback")
        elif self.command == "GET" and self.server.ways_back == 1:
            reply = json.loads(content)
            for service in reply if isinstance(reply, list) else [reply]:
                service.pop("PreviousSpec", None)  # As after a rollback of Swarm's own.
            content = json.dumps(reply).encode()
        return status, headers, content


def test_the_task_goes_back_once_more(stack):
    stack.deploy(project(web=live(hostname="good")), wait=True)
    specs = stack.specs()
    with proxy(Swarm(stack.engine).connect, UndoesTheWayBack) as between:
        between.ways_back, between.engine = 0, stack.engine
        bad = project(web=live(hostname="bad", command="false"))
        failed = stack.attempt(bad, on_failure="rollback", docker_host=f"tcp://{between.address}")
    assert failed["rollout"]["rollback"] == "completed", failed["msg"]
    assert between.ways_back > 1
    assert (stack.specs(), len(stack.running())) == (specs, 1)
    assert statuses(stack.engine) == {1: "good", 2: "rolled_back"}
