"""`make rollouts`: the whole matrix. It prints each fault as it comes, and then the counts."""

import argparse
import collections
import dataclasses
import json
import os
import random
import re
import subprocess
import sys
from contextlib import ExitStack

from . import cells, runner

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", default="", help="a regular expression for the cells' names")
parser.add_argument("--sample", type=int, help="at most this many cells on one node, and as many on three")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--swarms", type=int, default=max(1, os.cpu_count() // 2), help="single managers side by side")
parser.add_argument("--width", type=int, default=10, help="cells at once on each swarm")
parser.add_argument("--load", action="store_true", help="keep every core busy twice over")
parser.add_argument("--log", default=os.devnull, help="a file for every outcome, as JSON lines")
options = parser.parse_args()


def chosen(candidates):
    matching = [cell for cell in candidates if re.search(options.only, str(cell))]
    return random.Random(options.seed).sample(matching, len(matching))[: options.sample]


def report(outcome):
    print(json.dumps(dataclasses.asdict(outcome)), file=log, flush=True)
    if outcome.faults:
        print(outcome, flush=True)


with ExitStack() as stack:
    log = stack.enter_context(open(options.log, "w"))
    for _ in range(2 * os.cpu_count() * options.load):
        burner = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
        stack.callback(burner.kill)
    outcomes = runner.run(chosen([*cells.crossed(), *cells.special()]), runner.one_node, options.swarms, options.width, report)
    outcomes += runner.run(chosen(cells.remote(4, options.seed)), runner.three_nodes, 1, options.width, report)

print(f"{len(outcomes)} cells, {sum(len(outcome.attempts) for outcome in outcomes)} tasks judged, load average {os.getloadavg()[1]:.0f}")
for finding, count in collections.Counter(finding for outcome in outcomes for finding in outcome.findings).most_common():
    print(f"{count:6} {finding}")
too_common = runner.over_the_ceiling(outcomes)
for line in too_common:
    print(line)
sys.exit(not outcomes or bool(too_common) or any(outcome.faults for outcome in outcomes))
