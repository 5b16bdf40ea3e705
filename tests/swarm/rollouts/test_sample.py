"""A seeded sample of the matrix. `make rollouts` runs it all."""

import dataclasses
import os

import pytest

from . import cells, dependencies, kills, races, rules, runner
from .cells import Cell
from .record import Run
from .story import Attempt

SEED = int(os.environ.get("SEED", "0"))
PERIODIC_WAY_BACK = Cell("exit-1", previous="periodic", action="rollback")
OLD_TROUBLE = Cell("healthy", module="stack", previous="healthy", action="pause", neighbour="crashing")
IN_TURNS = Cell("one-shot", "none", previous="one-shot", interrupted=True, action="rollback", replicas=3, delay=3)
TALES = [dependencies.Retry("one-shot", gated=True, mended=True), races.Race("plain", 1, wait=True), kills.Kill("failing", 12)]


def check(chosen, bed):
    outcomes = runner.run(chosen, bed, 1, len(chosen))
    assert len(outcomes) == len(chosen)
    if faults := [str(outcome) for outcome in outcomes if outcome.faults] + runner.over_the_ceiling(outcomes):
        pytest.fail("\n".join(faults))


def test_one_cell_of_each_behaviour():
    """Each is run once, where a second deploy of a crash loop would take a minute.

    Beside other tests, an engine with its images in containerd drops starts, and such a cell shows nothing of the judge.
    """
    quick = [cell for cell in cells.crossed() if cell.interrupted or not cell.behaviour.startswith(("crash-", "sick-"))]
    chosen = [*cells.one_of_each(quick, 1, SEED), PERIODIC_WAY_BACK, IN_TURNS, OLD_TROUBLE, *TALES]
    check(chosen, lambda: runner.one_node(old_image_store=True))


def test_containers_on_other_nodes():
    chosen = [
        Cell("sick-clean", "none", "stack"),
        Cell("exit-1", previous="healthy", action="pause", interrupted=True),
        Cell("one-shot", "on-failure", mode="global", previous="one-shot", action="rollback"),
    ]
    check([dataclasses.replace(cell, remote=True) for cell in chosen], runner.three_nodes)


UPDATE = Cell("exit-1", previous="healthy")
OLD, CRASH = Run("1", 0, 0, 5, "stopped"), Run("2", 6, end=6, ending="exit", code=1)
RED = {"failed": True, "msg": "exit code 1"}


@pytest.mark.parametrize(
    ("cell", "payload", "runs", "finding"),
    [
        (UPDATE, {}, [OLD, CRASH], "false green: the new version was not up"),
        (Cell("crash-3"), {}, [Run("2", 9, 9, 12, "exit", 1)], "false green: a crash inside the monitor period"),
        (Cell("crash-8", monitor=12), {}, [Run("2", 4, 4, 12, "exit", 1)], "false green: a crash inside the monitor period"),
        (
            Cell("crash-8"),
            {},
            [Run("2", -5, -5, 3, "exit", 1), Run("2", 4, 4, 12, "exit", 1)],
            "false green: it had not outlived an earlier crash",
        ),
        (Cell("crash-8"), {}, [Run("2", 4, 4, 12, "exit", 1)], rules.AFTER_THE_PROOF),
        (Cell("healthy"), {}, [Run("2", 8, 8)], "false green: it had not been up for the monitor period"),
        (Cell("late-0", "none", "stack"), {}, [Run("2", 1, end=11, ending="exit")], "false green: the work had not completed"),
        (Cell("late-1", "none", "stack"), {}, [Run("2", 1, 1)], "false green: the work had not completed"),
        (Cell("healthy"), RED | {"msg": "set longshore.rollout"}, [Run("2", 6, 6)], "false red: it needs the label"),
        (Cell("job-passes"), {}, [Run("2", 9, end=11, ending="exit")], "false green: the work had not completed"),
        (Cell("healthy"), RED, [Run("2", 6, 6)], "false red"),
        (Cell("sick-dirty"), RED, [Run("2", 6, end=8, ending="stopped")], "message: it does not name the cause"),
        (UPDATE, RED, [OLD, CRASH], "way back: the old version is not running"),
        (PERIODIC_WAY_BACK, RED, [Run("1", -1, end=-1, ending="exit"), CRASH], "way back: the old version is not running"),
        (Cell("one-shot", "none"), {}, [Run("2", 1, end=2, ending="exit")] * 2, "finished work: version 2 ran again"),
    ],
)
def test_the_rules_catch_a_wrong_result(cell, payload, runs, finding):
    assert list(rules.findings(cell, [Attempt(0, 10, payload, "2", "", False)], runs)) == [finding]


def test_failed_work_must_run_again():
    attempts = [Attempt(began, began + 10, RED, "2", "", False) for began in (0, 10)]
    assert list(rules.findings(Cell("job-fails", "none"), attempts, [CRASH])) == ["failed work: it did not run again"]
    assert not list(rules.findings(Cell("job-fails", "none"), attempts, [CRASH, Run("2", 12, end=12, ending="exit", code=1)]))


def test_no_way_back_is_owed_from_a_version_that_was_green():
    cell, runs = Cell("crash-8", previous="healthy"), [OLD, Run("2", 6, 6, 14, "exit", 1)]
    green, red = Attempt(0, 12, {}, "2", "", False), Attempt(15, 20, RED, "2", "", False)
    assert list(rules.findings(cell, [green, red], runs)) == [rules.AFTER_THE_PROOF]
    assert list(rules.findings(cell, [red], runs)) == ["way back: the old version is not running"]


BLAMES_THE_ENGINE = {"failed": True, "msg": "Swarm gave up: context canceled", "rollout": {"reason": "context canceled"}}


@pytest.mark.parametrize(
    ("cell", "payload", "runs", "dropped", "finding"),
    [
        (Cell("healthy", "none"), BLAMES_THE_ENGINE, [], {"2"}, rules.DROPPED),
        (Cell("healthy", "none"), BLAMES_THE_ENGINE, [], set(), "false red"),
        (Cell("healthy", "none"), BLAMES_THE_ENGINE, [], {"1"}, "false red"),
        (Cell("healthy", "any"), BLAMES_THE_ENGINE, [], {"2"}, "false red"),
        (Cell("healthy", "none"), RED, [], {"2"}, "message: it does not name the dropped start"),
        (UPDATE, RED | {"msg": "exit code 1, context canceled"}, [OLD, CRASH], {"1"}, rules.DROPPED),
        (UPDATE, RED | {"msg": "exit code 1, context canceled"}, [OLD, CRASH], set(), "way back: the old version is not running"),
    ],
)
def test_only_the_engine_excuses_a_red_task(cell, payload, runs, dropped, finding):
    assert list(rules.findings(cell, [Attempt(0, 10, payload, "2", "", False, dropped)], runs)) == [finding]


@pytest.mark.parametrize(("excused", "ceiling"), [(rules.AFTER_THE_PROOF, 207), (rules.DROPPED, 9)])
def test_an_excuse_has_a_ceiling(excused, ceiling):
    matrix = [*cells.crossed(), *cells.special()]
    for chosen, most in ((matrix, ceiling), ([UPDATE], 1)):
        assert not list(rules.over_the_ceiling(chosen, [excused] * most))
        assert list(rules.over_the_ceiling(chosen, [excused] * (most + 1)))
