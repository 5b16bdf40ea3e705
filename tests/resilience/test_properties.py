"""Walks a module through seeded random tasks. Stage.run also checks that no output ever holds the canary secret."""

import os

import pytest

TASKS = int(os.environ.get("TASKS", "12"))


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
