"""A server that depends on a migration or a database, and a release that is tried again after its migration failed."""

import dataclasses
import itertools
import time

from . import rules
from .cells import BOTH, Cell
from .tale import COMPLETED, MIGRATION, ROLLBACK, SERVER, WAIT, Tale

# The first version, a second that passes, and one that fails. Only depends_on says that this migration is a one-shot.
NEEDED = {
    "migration": [Cell(behaviour, "on-failure", max_attempts=1) for behaviour in ("one-shot", "late-0", "late-1")],
    "job": [Cell(behaviour, "none") for behaviour in ("job-passes", "job-late-0", "job-late-1")],
    "database": [Cell(behaviour) for behaviour in ("slow", "slow", "sick-clean")],
}
WAITS = {"no": {}, "leave": WAIT | {"on_failure": "leave"}, "rollback": ROLLBACK}


@dataclasses.dataclass(frozen=True)
class Dependency(Tale):
    needed: str
    fails: bool
    wait: str
    update: bool

    def files(self, stack, version, cell):
        condition = "service_healthy" if self.needed == "database" else COMPLETED
        return stack.files(version, {self.needed: cell, "web": SERVER}, {self.needed: condition})

    def play(self, stack):
        first, passing, failing = NEEDED[self.needed]
        if self.update:
            stack.prepare(self.files(stack, "1", first))
            stack.come_up("1", "web")
        task = self.files(stack, "2", failing if self.fails else passing) | WAITS[self.wait]
        payload = stack.run(task)
        yield from self.failed(stack, payload) if self.fails else self.passed(stack, payload, task)
        if self.needed != "database":
            yield from stack.ran_once(self.needed, *["1"] * self.update, *["2"] * (not self.fails))

    def passed(self, stack, payload, task):
        if self.wait != "no" or payload.get("failed"):
            yield from stack.green(payload, "2", "web", *["database"] * (self.needed == "database"))
        assert stack.version("web") == "2", "web was not written"
        stack.come_up("2", "web")
        runs = stack.runs(self.needed, "2")
        held = [run.ready for run in runs] if self.needed == "database" else [run.end for run in rules.completed(runs, "2")]
        touched = [run.start for run in stack.runs("web", "2")] + [run.end for run in stack.runs("web", "1")]
        if not held or min(touched) < min(held):
            yield "order: web was touched before its dependency held"
        yield from stack.changes_nothing(task)

    def failed(self, stack, payload):
        yield from stack.red(payload, self.needed, "health" if self.needed == "database" else "exit code 1")
        if self.needed == "database" and self.update and self.wait == "rollback":
            yield from stack.running("way back", "1", "database")
        elif self.wait != "rollback" and stack.version(self.needed) != "2":
            yield "way back: the service was not left"
        time.sleep(1)  # A write to web has yet to show.
        old = ["1"] * self.update
        if stack.version("web") != "".join(old) or not [run.version for run in stack.runs("web")] == stack.up("web") == old:
            yield "order: web was touched though its dependency failed"


@dataclasses.dataclass(frozen=True)
class Retry(Tale):
    migration: str
    gated: bool
    mended: bool

    def files(self, stack, version, behaviour):
        files = stack.files(version, {"migrate": Cell(behaviour, "none"), "web": SERVER}, self.gated and {"migrate": COMPLETED})
        if self.migration == "job":
            files["compose"][0]["services"]["migrate"]["deploy"]["mode"] = "replicated-job"
        return files

    def play(self, stack):
        stack.prepare(self.files(stack, "1", MIGRATION.behaviour) | WAIT)
        task = self.files(stack, "2", "mendable") | ROLLBACK
        yield from self.goes_back(stack, stack.run(task))
        if self.mended:
            (stack.folder / "migrate" / "mended").touch()
        payload = stack.run(task)
        if len(stack.runs("migrate", "2")) != 2:
            yield "failed work: it did not run once for each task"
        if self.mended:
            yield from stack.green(payload, "2", "web")
            yield from stack.changes_nothing(task)
        else:
            yield from self.goes_back(stack, payload)
        yield from stack.ran_once("migrate", "1", *["2"] * self.mended)
        done = [run.end for run in rules.completed(stack.runs("migrate"), "2")]
        if self.gated and any(not done or run.start < done[0] for run in stack.runs("web", "2")):
            yield "order: web was touched before its dependency held"

    def goes_back(self, stack, payload):
        yield from stack.red(payload, "migrate", "exit code 1")
        yield from stack.running("way back", "1", "web")


def tales():
    yield from itertools.starmap(Dependency, itertools.product(NEEDED, BOTH, WAITS, BOTH))
    yield from itertools.starmap(Retry, itertools.product(("one-shot", "job"), BOTH, BOTH))
