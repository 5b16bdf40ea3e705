"""Plays one cell on an engine, and gathers what the rules need."""

import dataclasses
import random
import time

from . import deploy, record, rules
from .stage import PATIENCE, Stage, until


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


class Story(Stage):
    def __init__(self, cell, engine, image, folder):
        super().__init__(f"cell{cell.seed}", engine, image, folder)
        self.cell = cell
        (folder / "log").touch()

    def start(self, version, **args):
        module, own = deploy.task(self.cell, version, self.name, self.image, self.folder)
        return self.launch(module, own | args)

    def spec(self):
        """The version and the failure action that the service has now."""
        spec = self.find("app")
        return record.version(spec), spec.get("UpdateConfig", {}).get("FailureAction", "")

    def states(self, service="app"):
        return [task["Status"]["State"] for task in self.tasks(service)]

    def runs(self):
        return list(record.read(self.folder).values())

    def prepare(self):
        """Bring up version 1 without the judge's help."""
        payload = self.finish(self.start("1"))
        assert not payload.get("failed"), payload["msg"]
        state = "running" if self.cell.previous == "healthy" else "complete"
        until(lambda: self.cell.wanted == len(self.runs()) == self.states().count(state), "version 1")
        if self.cell.neighbour == "crashing":
            until(lambda: "failed" in self.states("neighbour"), "the neighbour's crash")

    def interrupt(self):
        process = self.start("2", wait=True, on_failure=self.cell.on_failure)
        until(lambda: process.poll() is not None or self.version("app") == "2", "the write")
        time.sleep(random.Random(self.cell.seed).uniform(0, 2))
        process.kill()
        process.wait()

    def attempt(self, wait_timeout=0):
        began = record.now()
        payload = self.finish(self.start("2", wait=True, on_failure=self.cell.on_failure, wait_timeout=wait_timeout or PATIENCE))
        attempt = Attempt(began, self.ended, payload, *self.spec(), bool(wait_timeout), frozenset(self.dropped))
        if not payload.get("failed") and self.cell.behaviour.startswith("crash-"):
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
        if rules.finishes(self.cell) or self.cell.previous not in ("", "healthy"):
            time.sleep(2)  # Work that the last task started again has yet to show.
        runs = self.runs()
        return list(rules.findings(self.cell, attempts, runs)), attempts, runs
