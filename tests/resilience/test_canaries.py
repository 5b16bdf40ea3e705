"""Fails a task at one call, with a canary in all that can carry a secret or a variable, and looks for it in the result.

A file in canaries/ is named after its scenario. Its `args` are laid over the scenario's, its `update` over those in the
second step, and its `files` are written to ${folder}, with ${step} filled in. ${canary_base64} is a canary in Base64.
${canary} differs from one step to the next and from one place to the next, so masking one never hides another.
A seeded sample runs by default; `make faults` runs all.
"""

import base64
import itertools
import json
import os
import re

import pytest

from .proxy import REFUSALS, sure
from .scenario import SCENARIOS, read_folder

MARK = "tw33t-tw33t"
SAMPLE = 4
CANARIES = read_folder("canaries")


def encoded(text):
    return base64.b64encode(text.encode()).decode()


# Base64 spells a text in one of three ways, by what stands before it.
FORMS = [MARK, *(encoded("-" * shift + MARK)[4:-4] for shift in range(3))]


def plant(stage, step, folder):
    """Write the step's files and return its arguments."""
    places = itertools.count()

    def canary(match):
        text = f"{step}x{next(places)}-{MARK}"
        return encoded(text) if match[1] else text

    planted = json.loads(re.sub(r"\$\{canary(_base64)?\}", canary, json.dumps(CANARIES.get(stage.scenario.name, {}))))
    for name, text in planted.get("files", {}).items():
        (folder / name).write_text(text.replace("${step}", str(step)))
    stage.kept["folder"] = str(folder)
    args = stage.scenario.steps[step]
    if args is stage.scenario.delete:
        return args
    args = args | planted.get("args", {}) | (planted.get("update", {}) if step else {})
    return {option: value for option, value in args.items() if value is not None}


def reach(stage, step, folder):
    """What the earlier steps stored is a canary too."""
    stage.prepare(0)
    for earlier in range(step):
        stage.succeed(plant(stage, earlier, folder))
    return plant(stage, step, folder)


@pytest.mark.parametrize("stage", SCENARIOS, ids=lambda scenario: scenario.name, indirect=True)
def test_no_failure_holds_a_canary(stage, dice, tmp_path):
    """Stage.run also looks for the credentials, which every scenario has."""
    cases, on_writes = [], []
    stage.prepare(0)
    for step in range(len(stage.scenario.steps)):
        stage.succeed(plant(stage, step, tmp_path))
        for at in stage.proxy.calls:
            here = list(itertools.product([step], [at], REFUSALS, [False, True]))
            cases += here
            on_writes += here if at in sure(stage.proxy.writes) else []
    if os.environ.get("FAULTS") != "all":
        cases = dice.sample(on_writes, SAMPLE if stage.scenario.name in CANARIES else 1)
    failures, leaks = 0, []
    for step, at, fault, diff in cases:
        payload = stage.run(reach(stage, step, tmp_path) | {"_ansible_diff": diff}, at=at, fault=fault)
        if payload.get("failed"):
            failures += 1
            found = re.findall(rf".{{0,80}}(?:{'|'.join(map(re.escape, FORMS))})", json.dumps(payload))
            leaks += [f"step {step}, {fault} at {at}, diff={diff}: {text}" for text in found]
    assert not leaks, "\n".join(leaks)
    assert failures > len(cases) / 2
