"""Plays one cell on an engine, and gathers what the rules need."""

import dataclasses
import random
import select
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from ...bed import binaries
from ...bed.docker import EngineError
from . import deploy, record

PATIENCE = 180


@dataclasses.dataclass
class Attempt:
    """A task that ran to its end, and the service's spec just after it."""

    began: float
    ended: float
    payload: dict
    version: str
    action: str
    cut_short: bool
    dropped: frozenset = frozenset()  # The versions of which the engine had dropped a start by then.


def until(condition, what):
    deadline = record.now() + PATIENCE
    while not condition():
        if record.now() > deadline:
            raise TimeoutError(f"waiting for {what}")
        time.sleep(0.3)


class Story:
    def __init__(self, cell, engine, image, folder):
        self.cell, self.engine, self.image, self.folder = cell, engine, image, folder
        self.name = f"cell{cell.seed}"
        self.dropped = set()
        (folder / "log").touch()

    def start(self, version, **args):
        module, own = deploy.task(self.cell, version, self.name, self.image, self.folder)
        return binaries.start(module, own | args, self.engine.env)

    def finish(self, process):
        """A module waits out its deadline for an engine that has crashed, and the matrix need not."""
        while not select.select([process.stdout], [], [], 3)[0]:
            if not self.engine.answers():
                process.kill()
            self.note_drops()
        return binaries.finish(process)

    def spec(self):
        """The version and the failure action that the service has now."""
        service = self.engine.find(f"/services/{self.name}_app")
        if not service:
            return "", ""
        return service["Spec"]["TaskTemplate"]["ContainerSpec"]["Args"][-1], service["Spec"].get("UpdateConfig", {}).get(
            "FailureAction", ""
        )

    def tasks(self, service="app"):
        return self.engine.find(f'/tasks?filters={{"service":["{self.name}_{service}"]}}') or []

    def states(self, service="app"):
        return [task["Status"]["State"] for task in self.tasks(service)]

    def note_drops(self):
        """Called during a wait too, since the engine keeps only the last five tasks of a replica."""
        with suppress(OSError):  # The runner deals with an engine that has crashed.
            self.dropped |= record.dropped_versions(self.tasks())

    def runs(self):
        return list(record.read(self.folder).values())

    def prepare(self):
        """Bring up version 1 without the judge's help."""
        payload = binaries.finish(self.start("1"))
        assert not payload.get("failed"), payload["msg"]
        state = "running" if self.cell.previous == "healthy" else "complete"
        until(lambda: self.states().count(state) == len(self.runs()) == self.cell.wanted, "version 1")
        if self.cell.neighbour == "crashing":
            until(lambda: "failed" in self.states("neighbour"), "the neighbour's crash")

    def interrupt(self):
        process = self.start("2", wait=True, on_failure=self.cell.on_failure)
        until(lambda: process.poll() is not None or self.spec()[0] == "2", "the write")
        time.sleep(random.Random(self.cell.seed).uniform(0, 2))
        process.kill()
        binaries.finish(process)

    def attempt(self, wait_timeout=0):
        began = record.now()
        payload = self.finish(self.start("2", wait=True, on_failure=self.cell.on_failure, wait_timeout=wait_timeout or PATIENCE))
        attempt = Attempt(began, record.now(), payload, *self.spec(), bool(wait_timeout))
        self.note_drops()
        attempt.dropped = frozenset(self.dropped)
        if not payload.get("failed") and self.cell.behaviour.startswith(("crash-", "one-shot")):
            until(lambda: not any(run.version == "2" and run.alive(attempt.ended) and not run.ending for run in self.runs()), "the exit")
        return attempt

    def play(self):
        if self.cell.previous:
            self.prepare()
        attempts = []
        if self.cell.interrupted:
            self.interrupt()
        else:
            attempts.append(self.attempt(self.cell.wait_timeout))
        attempts.append(self.attempt())
        time.sleep(2)  # Work that the last task started again has yet to show.
        return attempts, self.runs()

    def clear(self):
        for service in ("app", "neighbour"):
            with suppress(OSError, EngineError):
                self.engine.call("DELETE", f"/services/{self.name}_{service}")


def play(cell, engine, image):
    with tempfile.TemporaryDirectory(prefix="longshore-record-", ignore_cleanup_errors=True) as folder:
        story = Story(cell, engine, image, Path(folder))
        try:
            return story.play()
        finally:
            story.clear()
