"""Walks a module through seeded random tasks. Stage.run also checks that no output ever holds the canary secret."""

import itertools
import os

import pytest

from ..bed.host import ROOT
from .scenario import SCENARIOS

TASKS = int(os.environ.get("TASKS", "12"))
# Their task is the whole definition. So is that of a Swarm service with its image; the one without is tested.
WHOLE_DEFINITIONS = {"ecs_taskdefinition", "batch_job_definition", "docker_stack"}
# They do something, and keep no resource that a task could name.
ACTIONS = {"ecs_task", "batch_job", "docker_prune", "docker_swarm_run"}
NAMED = [scenario for scenario in SCENARIOS if scenario.named]


def random_task(scenario, dice):
    if scenario.delete and dice.random() < 0.15:
        return scenario.delete
    drawn = {option: dice.choice(values) for option, values in scenario.variants.items() if dice.random() < 0.5}
    return {option: value for option, value in (scenario.create | drawn).items() if value is not None}


@pytest.mark.usefixtures("either_form")
def test_check_mode_predicts_and_a_rerun_finds_nothing(stage, dice):
    stage.prepare(0)
    for _ in range(TASKS):
        args = random_task(stage.scenario, dice) | {"_ansible_diff": True}
        print(args)
        predicted = stage.succeed(args | {"_ansible_check_mode": True})
        assert stage.proxy.writes == []
        real = stage.succeed(args)
        assert bool(stage.proxy.writes) == real["changed"]
        assert (predicted["changed"], predicted.get("diff")) == (real["changed"], real.get("diff"))
        if not stage.scenario.repeats:
            assert not stage.succeed(args)["changed"]
            assert stage.proxy.writes == []


@pytest.mark.parametrize("stage", NAMED, ids=lambda scenario: scenario.name, indirect=True)
def test_naming_a_resource_changes_nothing(stage):
    stage.prepare(0)
    stage.set_up(stage.scenario.configure)
    before = stage.state()
    for args, in_fleet, check in itertools.product(stage.scenario.named, (False, True), (True, False)):
        stage.in_fleet = in_fleet
        payload = stage.succeed(args | {"_ansible_check_mode": check, "_ansible_diff": True})
        assert (payload["changed"], stage.proxy.writes) == (False, []), f"{args}: {payload.get('diff')}"
    assert stage.state() == before


def test_every_module_that_keeps_a_resource_is_named():
    writers = {path.name for path in ROOT.glob("modules/*") if not path.name.endswith("_info")}
    assert {scenario.module for scenario in NAMED if scenario.configure} == writers - WHOLE_DEFINITIONS - ACTIONS
