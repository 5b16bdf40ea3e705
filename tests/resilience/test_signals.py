"""Sends SIGINT or SIGKILL at one call, then runs the task again. A seeded sample runs by default; `make faults` runs all."""

import os
import time

import pytest

from .proxy import SIGNALS
from .scenario import SCENARIOS, Scenario, read_folder

PLANS = {name: Scenario(**fields) for name, fields in read_folder("plans").items()}
BAD_PLANS = {name: plan for name, plan in PLANS.items() if plan.bad}


def settled(stage, *acceptable):
    """Swarm may still be starting or stopping a task."""
    deadline = time.monotonic() + 30
    while (state := stage.state()) not in acceptable and time.monotonic() < deadline:
        time.sleep(0.2)
    return state


def moments(proxy, dice, signals):
    """Each call of the run just made, with each signal. The sample takes writes, where things get lost."""
    if os.environ.get("FAULTS") == "all":
        return [(at, signal) for at in proxy.calls for signal in SIGNALS]
    return [(dice.choice(proxy.writes), signal) for signal in signals]


def check_report(stage, payload, before, wanted):
    """A run that got SIGINT must answer, and tell the truth."""
    assert payload is not None, "SIGINT killed the module"
    assert payload["changed"] or stage.state() == before, payload
    assert stage.proxy.writes or not payload["changed"], payload
    if not payload.get("failed"):
        assert settled(stage, wanted) == wanted, "the run claimed a success that it had not reached"
    elif stage.scenario.whole:
        assert settled(stage, before, wanted) in (before, wanted), payload["msg"]


def signal_good_step(stage, step, dice, signals):
    args = stage.scenario.steps[step]
    stage.prepare(step)
    assert stage.succeed(args)["changed"]
    wanted = stage.state()
    for at, signal in moments(stage.proxy, dice, signals):
        print(f"step {step}: {signal} at {at}")
        stage.prepare(step)
        before = stage.state()
        payload = stage.run(args, at=at, fault=signal)
        if signal == "interrupt":
            check_report(stage, payload, before, wanted)
            assert not payload.get("failed") or "interrupt" in payload["msg"], payload["msg"]
        if stage.scenario.repeats:
            assert stage.state() in (before, wanted)
            continue
        rerun = stage.succeed(args)
        assert rerun["changed"] == bool(stage.proxy.writes), rerun
        assert settled(stage, wanted) == wanted
        assert not stage.succeed(args)["changed"]


@pytest.mark.parametrize("stage", SCENARIOS, ids=lambda scenario: scenario.name, indirect=True)
def test_a_life_cycle(stage, dice):
    steps = range(len(stage.scenario.steps))
    for step in steps if os.environ.get("FAULTS") == "all" else [dice.choice(steps)]:
        signal_good_step(stage, step, dice, ["interrupt"])  # The sample of test_faults has kills.


@pytest.mark.parametrize("stage", PLANS.values(), ids=PLANS, indirect=True)
def test_good_content_arrives(stage, dice):
    signal_good_step(stage, 1, dice, SIGNALS)


@pytest.mark.parametrize("stage", BAD_PLANS.values(), ids=BAD_PLANS, indirect=True)
def test_bad_content_costs_nothing(stage, dice):
    args = stage.scenario.create | stage.scenario.bad
    stage.prepare(1)
    before = stage.state()
    assert stage.run(args).get("failed")
    assert stage.proxy.writes, "the bad content is refused before any write, so it tests no undo"
    assert settled(stage, before) == before
    for at, signal in moments(stage.proxy, dice, SIGNALS):
        print(f"{signal} at {at}")
        stage.prepare(1)
        payload = stage.run(args, at=at, fault=signal)
        if signal == "interrupt":
            check_report(stage, payload, before, before)
            assert payload.get("failed"), payload
        rerun = stage.run(args)
        assert rerun.get("failed"), rerun
        assert settled(stage, before) == before, rerun["msg"]


@pytest.mark.parametrize("stage", [each for each in SCENARIOS if each.module in ("docker_config", "ecs_cluster")], indirect=True)
def test_a_write_whose_reply_is_lost_during_a_signal_counts(stage):
    stage.prepare(1)
    at = stage.proxy.writes[0]
    stage.prepare(0)
    payload = stage.run(stage.scenario.create, at=at, fault="interrupt and lost reply")
    assert payload["changed"], payload.get("msg")
