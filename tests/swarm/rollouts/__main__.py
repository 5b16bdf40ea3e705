"""`make rollouts`: the whole matrix. It prints each fault as it comes, and then the counts, also if it is interrupted."""

import argparse
import collections
import dataclasses
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from ...bed.host import ROOT
from . import cells, dependencies, kills, logins, races, runner, stage

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", default="", help="a regular expression for the cells' names")
parser.add_argument("--sample", type=int, help="at most this many cells on one node, and as many on three")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--swarms", type=int, default=max(1, os.cpu_count() // 2), help="single managers side by side")
parser.add_argument("--width", type=int, default=18, help="cells at once for each of those")
parser.add_argument("--load", action="store_true", help="keep every core busy twice over")
parser.add_argument("--log", type=Path, help="a file for every outcome, as JSON lines. The cells that it has already are not played")
parser.add_argument("--again", action="store_true", help="play those of the log's cells again that had a fault")
parser.add_argument("--record", action="store_true", help="replace the judge's test data with the looks of the cells that pass")
options = parser.parse_args()
reporting = threading.Lock()


def chosen(candidates):
    """In a random order, which spreads the load, but with quick cells last, so that the run does not end on a few long ones."""
    matching = [cell for cell in candidates if re.search(options.only, str(cell))]
    drawn = random.Random(options.seed).sample(matching, len(matching))[: options.sample]
    last = [cell for cell in drawn if cell.is_quick][: 4 * options.swarms * options.width]
    return [cell for cell in drawn if cell not in last] + last


def report(outcome):
    name = str(outcome.cell)
    entry = {"cell": name, "findings": outcome.findings, "attempts": outcome.attempts, "runs": outcome.runs}
    with reporting:
        kept = looks / f"{zlib.crc32(name.encode()):08x}"
        kept.unlink(missing_ok=True)
        if outcome.looks and not outcome.faults:
            kept.write_text(f"{name}\n{outcome.looks}")
        print(json.dumps(entry, default=plain), file=log, flush=True)
        if outcome.faults:
            print(outcome, flush=True)


def plain(value):
    return dataclasses.asdict(value) if dataclasses.is_dataclass(value) else sorted(value)


def logged(candidates):
    """The last outcome that the log has for each of the cells."""
    entries = {entry["cell"]: entry for entry in map(json.loads, filter(stage.is_whole, path.read_text().splitlines()))}
    found = [runner.Outcome(cell, entry["findings"], entry["attempts"]) for cell in candidates if (entry := entries.get(str(cell)))]
    return [outcome for outcome in found if not (options.again and outcome.faults)]


def play(beds, done):
    places = threading.Semaphore(0)
    with ThreadPoolExecutor() as pool:
        runs = [
            pool.submit(runner.run, [cell for cell in some if cell not in done], bed, swarms, options.width, report, options.record, places)
            for some, bed, swarms in beds
        ]
        for _ in range(options.width):  # One by one: an engine that gets all at once drops starts.
            places.release(options.swarms)
            stage.stopping.wait(0.5)
        return [outcome for run in runs for outcome in run.result()]


def record():
    """The judge's own test packs the looks, and replays them."""
    command = ["go", "test", "-count=1", "-run", "TestReplay", "./moduleutil/docker/judge"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | {"RECORD_LOOKS": str(looks)}, start_new_session=True).returncode


os.environ.setdefault("GOGC", "400")  # The engines collect their garbage less often, which saves about a tenth of the work.
for number in (signal.SIGINT, signal.SIGTERM):
    signal.signal(number, lambda *_: stage.stopping.set())
tales = [tale for module in (dependencies, kills, logins, races) for tale in module.tales()]
local, remote = chosen([*cells.crossed(), *cells.special(), *tales]), chosen(dict.fromkeys(cells.remote(4, options.seed)))
with ExitStack() as stack:
    path = (options.log or Path(stack.enter_context(tempfile.TemporaryDirectory())) / "log").resolve()
    log, looks = stack.enter_context(path.open("a")), path.with_name(f"{path.name}.looks")
    looks.mkdir(exist_ok=True)
    if outcomes := logged(local + remote):
        print(f"{len(outcomes)} cells are taken from the log", flush=True)
    began = time.monotonic()
    with ExitStack() as burners:
        for _ in range(2 * os.cpu_count() * options.load):
            burner = burners.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            burners.callback(burner.kill)
        beds = [(local, runner.one_node, options.swarms), (remote, runner.three_nodes, 1)]
        outcomes += play(beds, {outcome.cell for outcome in outcomes})

    tasks = sum(len(outcome.attempts) for outcome in outcomes)
    print(f"{len(outcomes)} of {len(local + remote)} cells, {tasks} tasks judged", end=", ")
    print(f"{time.monotonic() - began:.0f} seconds, load average {os.getloadavg()[1]:.0f}")
    for finding, count in collections.Counter(finding for outcome in outcomes for finding in outcome.findings).most_common():
        print(f"{count:6} {finding}")
    too_common = runner.over_the_ceiling(outcomes)
    print(*too_common, sep="\n", end="\n" * bool(too_common), flush=True)
    unrecorded = options.record and record()
is_whole = outcomes and len(outcomes) == len(local + remote)
sys.exit(bool(not is_whole or too_common or unrecorded or any(outcome.faults for outcome in outcomes)))
