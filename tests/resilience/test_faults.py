"""Spoils one call at a time. A seeded sample runs by default; `make faults` sets FAULTS=all."""

import json
import os
import re
import time

import pytest

from ..bed import binaries
from .proxy import FAULTS, sure
from .scenario import SCENARIOS

SAMPLE = 4


def rehearse(stage):
    """Return, for each step run without faults, its calls, its writes and the state that it leaves."""
    stage.prepare(0)
    outcomes = []
    for args in stage.scenario.steps:
        before = stage.state()
        assert stage.succeed(args)["changed"]
        outcomes.append((stage.proxy.calls, stage.proxy.writes, stage.state()))
        assert outcomes[-1][2] != before, "the scenario's state does not show this step"
    return outcomes


def converge(stage, args, payload):
    if not stage.scenario.repeats:
        again = stage.succeed(args)
        assert not (again["changed"] and payload and not payload.get("failed")), "the first run claimed a success that it had not reached"
        assert not stage.succeed(args)["changed"]


@pytest.mark.usefixtures("either_form")
def test_one_spoilt_call(stage, dice, record_property):
    outcomes = rehearse(stage)
    cases = [(step, at, fault) for step, (calls, _, _) in enumerate(outcomes) for at in calls for fault in FAULTS]
    if os.environ.get("FAULTS") != "all":  # Writes are where things get lost or doubled, so they get most of the sample.
        on_writes = [(step, at, fault) for step, at, fault in cases if at in sure(outcomes[step][1])]
        cases = [*dice.sample(on_writes, SAMPLE - 1), dice.choice(cases)]
    injected = 0
    for step, at, fault in cases:
        _, _, wanted = outcomes[step]
        args = stage.scenario.steps[step]
        print(f"step {step}: {fault} at {at}")
        stage.prepare(step)
        before = stage.state()
        payload = stage.run(args, at=at, fault=fault)
        injected += stage.proxy.injected  # A wait may need fewer looks than in the rehearsal.
        gave_up = payload is None or payload.get("failed")
        if payload is None:
            assert fault == "kill"
        elif gave_up:
            assert re.match(r"\w+ing .+: .", payload["msg"]), "a failure must say what was being done, and why it failed"
        converge(stage, args, payload)
        assert stage.state() in ([before, wanted] if gave_up and stage.scenario.repeats else [wanted])
    assert injected > len(cases) / 2
    record_property("faults", injected)


def test_two_copies_at_once(stage):
    if stage.scenario.repeats:
        return assert_both_start(stage)
    for step, (_, _, wanted) in enumerate(rehearse(stage)):
        args = stage.scenario.steps[step]
        stage.prepare(step)
        payloads = [binaries.finish(copy) for copy in [stage.start(args), stage.start(args)]]
        assert [payload.get("msg") for payload in payloads if payload.get("failed")] == []
        assert any(payload["changed"] for payload in payloads)
        assert not stage.succeed(args)["changed"]
        assert stage.state() == wanted


def assert_both_start(stage):
    """Two runs of a task that starts something must start two, at once as one after the other."""
    stage.prepare(1)
    stage.succeed(stage.scenario.create)
    wanted = stage.state()
    stage.prepare(0)
    for copy in [stage.start(stage.scenario.create), stage.start(stage.scenario.create)]:
        assert binaries.finish(copy)["changed"]
    assert stage.state() == wanted


def ageless(payload):
    gauges = r'"(SystemTime|NFd|NGoroutines|NEventsListener)": [^,]+'
    return re.sub(rf"(Less than a second|About a minute|\d+ \w+) ago|{gauges}", "", json.dumps(payload), flags=re.IGNORECASE)


def settled_answer(stage, module, args):
    """Swarm goes on filling in what was just created."""
    answers = []
    while len(answers) < 2 or answers[-1] != answers[-2]:
        assert len(answers) < 20, f"{module} never gives the same answer twice"
        time.sleep(0.5)
        answers.append(ageless(stage.succeed(args, module)))
    return answers[-1]


@pytest.mark.parametrize("stage", [scenario for scenario in SCENARIOS if scenario.readers], ids=lambda each: each.name, indirect=True)
def test_a_spoilt_read_is_never_taken_for_an_answer(stage, dice):
    stage.prepare(1)
    for module, args in stage.scenario.readers.items():
        answer = settled_answer(stage, module, args)
        assert not stage.succeed(args, module)["changed"]
        assert stage.proxy.writes == []
        assert ageless(stage.succeed(args | {"_ansible_check_mode": True}, module)) == answer
        cases = [(at, fault) for at in stage.proxy.calls for fault in FAULTS if fault != "kill"]
        if os.environ.get("FAULTS") != "all":
            cases = dice.sample([(at, fault) for at, fault in cases if at in sure(stage.proxy.calls)], 2)
        for at, fault in cases:
            spoilt = ageless(stage.run(args, module, at, fault))
            assert stage.proxy.injected
            assert spoilt in (answer, ageless(stage.succeed(args, module))), f"{module}: {fault} at {at}"


def test_every_module_is_in_a_scenario():
    covered = {module for scenario in SCENARIOS for module in (scenario.module, *scenario.readers)}
    assert covered == {path.name for path in binaries.ROOT.glob("modules/*")}
