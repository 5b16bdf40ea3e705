"""A renewed login restarts nothing, leaves the way back as it is, and takes no paused update further."""

import dataclasses
import itertools
import time

from ...bed.docker import REGISTRY
from .cells import BOTH, Cell
from .stage import until
from .tale import ROLLBACK, SERVER, WAIT, Tale


def release(stack, version, cell, password):
    files = stack.files(version, {"web": cell})
    files["compose"][0]["services"]["web"]["image"] = image(version)
    return files | {"registry_auth": {"username": "deployer", "password": password}}


def image(version):
    return f"{REGISTRY}/app:{'latest' if version == '3' else version}"


def leave(stack, way, number):
    """Go back from version 2, as the stack or as its service."""
    if way == "stack":
        return stack.run({"rollback_from": number} | WAIT)
    return stack.run({"name": f"{stack.name}_web", "rollback_from": image("2")} | WAIT, "docker_swarm_service")


@dataclasses.dataclass(frozen=True)
class Login(Tale):
    """Between releases."""

    way: str
    wait: bool

    def play(self, stack):
        for version in "12":
            number = stack.prepare(release(stack, version, SERVER, "first-token") | {"wait": self.wait})["release"]
            stack.come_up(version, "web")
            until(lambda: [task["Status"]["State"] for task in stack.tasks("web")].count("running") == 1, "Swarm")
        until(lambda: stack.engine.find(f"/services/{stack.name}_web").get("UpdateStatus", {}).get("State") == "completed", "the update")
        for password in ("second-token", "third-token"):
            if not stack.prepare(release(stack, "2", SERVER, password))["changed"]:
                yield "login: it was not renewed"
        time.sleep(2)  # A restart has yet to show.
        if len(stack.runs("web")) != 2 or stack.up("web") != ["2"]:
            yield "login: it restarted a task"
        if self.way == "failure":
            yield from stack.red(stack.run(release(stack, "3", Cell("exit-1"), "third-token") | ROLLBACK), "exit code 1")
            yield from stack.running("way back", "2", "web")
        else:
            yield from stack.green(leave(stack, self.way, number), "1", "web")


@dataclasses.dataclass(frozen=True)
class PausedLogin(Tale):
    """While Swarm has paused a bad update at the first of three replicas."""

    way: str
    wait: bool

    def play(self, stack):
        # The delay gives Swarm the time to see the failure before it turns to the next replica.
        good, bad = (Cell(behaviour, replicas=3, action="pause", delay=delay) for behaviour, delay in (("healthy", 0), ("exit-1", 4)))
        stack.prepare(release(stack, "1", good, "first-token") | WAIT)
        number = stack.run(release(stack, "2", bad, "first-token") | {"wait": self.wait})["release"]
        until(lambda: stack.engine.find(f"/services/{stack.name}_web").get("UpdateStatus", {}).get("State") == "paused", "the pause")
        time.sleep(2)  # A replica that Swarm had turned to has yet to stop.
        survivors = stack.up("web").count("1")
        assert survivors, "Swarm paused too late"
        stack.run(release(stack, "2", bad, "second-token"))
        time.sleep(bad.delay + 3)
        if stack.up("web").count("1") != survivors:
            yield "login: it took a paused update further"
        if self.way == "failure":
            yield from stack.red(stack.run(release(stack, "2", bad, "second-token") | ROLLBACK), "exit code 1")
            yield from stack.running("way back", "1", "web", replicas=3)
        else:
            yield from stack.green(leave(stack, self.way, number), "1", "web", replicas=3)


def tales():
    for tale, way, wait in itertools.product((Login, PausedLogin), ("stack", "service", "failure"), BOTH):
        yield tale(way, wait)
