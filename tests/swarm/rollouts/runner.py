"""Plays many cells at once, on swarms that keep Docker's own history of 5 tasks."""

import collections
import dataclasses
import queue
import re
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from ...bed import cluster, docker
from . import rules, stage, story, tale
from .cells import Cell

IMAGE = f"{docker.REGISTRY}/app:1"
MOST_CRASHES = 2  # Of the engine, under one cell.


@dataclasses.dataclass
class Outcome:
    cell: Cell | tale.Tale
    findings: list
    attempts: list = ()
    runs: list = ()
    looks: str = ""  # What the judge saw, if that was asked for.

    @property
    def faults(self):
        return [finding for finding in self.findings if finding not in rules.EXCUSED]

    def __str__(self):
        zero = min((item for item in [*(run.start for run in self.runs), *(task.began for task in self.attempts)]), default=0)
        lines = [f"{self.cell}: {'; '.join(self.findings)}"]
        lines += [f"  task {t.began - zero:.1f} to {t.ended - zero:.1f}, left v{t.version}: {t.payload.get('msg')}" for t in self.attempts]
        lines += [f"  v{run.version} {run.start - zero:.1f} to {run.end - zero:.1f} {run.ending} {run.code}" for run in self.runs]
        return "\n".join(lines)


@contextmanager
def one_node(**options):
    """Yield a manager, and an image with its digest, which spares each task a pull."""
    with docker.swarm("--debug=false", history=5, **options) as manager:
        yield manager, next(iter(manager.call("GET", f"/images/{IMAGE}/json")["RepoDigests"]), IMAGE)


@contextmanager
def three_nodes():
    with cluster.cluster() as engines:
        manager, *workers = engines.values()
        address, listen = cluster.ADDRESSES["node1"], {"ListenAddr": "0.0.0.0:2377"}
        manager.call("POST", "/swarm/init", listen | {"AdvertiseAddr": address})
        token = manager.call("GET", "/swarm")["JoinTokens"]["Worker"]
        for worker in workers:
            worker.call("POST", "/swarm/join", listen | {"RemoteAddrs": [address], "JoinToken": token})
        stage.until(lambda: [node["Status"]["State"] for node in manager.call("GET", "/nodes")] == ["ready"] * 3, "the workers")
        yield manager, IMAGE


def judge(cell, manager, image, traced):
    with tempfile.TemporaryDirectory(prefix="longshore-record-", ignore_cleanup_errors=True) as folder:
        played = (story.Story if isinstance(cell, Cell) else tale.Stack)(cell, manager, image, Path(folder))
        played.traced = traced
        try:
            return Outcome(cell, *played.play(), played.looks())
        except Exception as error:  # One cell must not end the run.
            return Outcome(cell, [f"not played: {error!r}"])
        finally:
            played.clear()


def over_the_ceiling(outcomes):
    found = [finding for outcome in outcomes for finding in outcome.findings]
    return list(rules.over_the_ceiling([outcome.cell for outcome in outcomes], found))


def run(cells, bed, swarms, width, report=lambda outcome: None, traced=False, places=None):
    """Return the outcomes. Docker 28 can crash when a service is removed as it trims the history: its cells then go to a new swarm.

    `places` is a semaphore for runs side by side, which limits their cells together.
    """
    places = places or threading.Semaphore(swarms * width)
    waiting, outcomes = queue.SimpleQueue(), []
    crashed = collections.Counter()
    for cell in cells:
        waiting.put(cell)

    def work(manager, image):
        while manager.answers():
            with places:
                try:
                    cell = waiting.get_nowait()
                except queue.Empty:
                    return
                outcome = None if stage.stopping.is_set() else judge(cell, manager, image, traced)
            if stage.stopping.is_set():
                return
            if not manager.answers():
                crashed[cell] += 1
                if crashed[cell] <= MOST_CRASHES:
                    waiting.put(cell)
                    return
                outcome = Outcome(cell, [f"not played: the engine crashed {crashed[cell]} times"])
            report(outcome)
            outcomes.append(dataclasses.replace(outcome, looks=""))

    def keep_a_swarm():
        while not waiting.empty() and not stage.stopping.is_set():
            with bed() as (manager, image):
                together(width, work, manager, image)
                if not manager.answers():
                    print("An engine crashed:", *re.findall(r"^panic.*", manager.log.read_text(errors="replace"), re.MULTILINE), flush=True)

    together(swarms, keep_a_swarm)
    return outcomes


def together(count, function, *args):
    with ThreadPoolExecutor(count) as pool:
        for future in [pool.submit(function, *args) for _ in range(count)]:
            future.result()
