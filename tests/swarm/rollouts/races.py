"""Two deploys of a stack at once. They end as one of them, whole, and the one that is overtaken writes nothing more."""

import dataclasses
import itertools
import threading
import time

from . import record
from .cells import BOTH, Cell
from .tale import COMPLETED, MIGRATION, ROLLBACK, SERVER, Tale

SERVERS = ("api", "web", "worker")


@dataclasses.dataclass(frozen=True)
class Race(Tale):
    first: str  # Version 2 is plain, failing, or gated by a migration. Version 3 is always good.
    after: int  # Version 3 begins when this many services have been written.
    wait: bool

    def files(self, stack, version):
        cells = dict.fromkeys(SERVERS, SERVER)
        if self.first == "failing" and version == "2":
            cells["api"] = Cell("crash-3")
        if self.first == "gated":
            cells["migrate"] = Cell("late-0", "none") if version == "2" else MIGRATION
        return stack.files(version, cells, self.first == "gated" and {"migrate": COMPLETED})

    def race(self, stack):
        """Return each version's payload, and the moments at which it wrote services."""
        writes, due = {"2": [], "3": []}, threading.Event()
        wait = ROLLBACK if self.wait else {}

        def listener(version):
            def hear(process, name, wrote):
                if wrote and "/services" in name:
                    writes[version].append(record.now())
                    if version == "2" and len(writes["2"]) == self.after:
                        due.set()
                        time.sleep(0.5)  # So that the other finds it halfway.

            return hear

        with stack.overheard(self.files(stack, "2") | wait, listener("2")) as first:
            assert not self.after or due.wait(60), "the first deploy wrote too little"
            with stack.overheard(self.files(stack, "3") | wait, listener("3")) as second:
                return {"2": stack.end(first), "3": stack.end(second)}, writes

    def play(self, stack):
        stack.prepare(self.files(stack, "1"))
        stack.come_up("1", *SERVERS)
        payloads, writes = self.race(stack)
        versions = {stack.version(service) for service in stack.services}
        if versions not in ([{"3"}] if self.after else [{"2"}, {"3"}]):
            yield "race: the stack is not the newer release, whole"
            return
        winner, loser = ("2", "3") if versions == {"2"} else ("3", "2")
        if any(moment > writes[winner][0] for moment in writes[loser]):
            yield "race: the overtaken release wrote again"
        if self.wait or payloads[winner].get("failed"):
            yield from stack.green(payloads[winner], winner, *SERVERS)
        was_up = all(stack.runs(service, loser) for service in SERVERS)
        if not payloads[loser].get("failed") and (not was_up if self.wait else len(writes[loser]) < len(stack.services)):
            yield "false green: the overtaken release never arrived"
        stack.come_up(winner, *SERVERS)


def tales():
    yield from itertools.starmap(Race, itertools.product(["plain"], range(4), BOTH))
    yield from (Race("failing", after, True) for after in (1, 3))
    yield from (Race("gated", 1, wait) for wait in BOTH)
