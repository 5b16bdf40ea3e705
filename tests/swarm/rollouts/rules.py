"""The rules of docs/safe-deploys.md, applied to the containers' record. Only the engine's tasks can excuse a red result."""

import dataclasses
import itertools
import math

from .cells import Cell
from .record import DROP_ERROR

AFTER_THE_PROOF = "after the proof"
DROPPED = "the engine dropped a start, and Swarm gave up"
# The outcomes that are no fault while they are rare: which cells are prone to each, and how many are expected for each such cell.
EXCUSED = {
    AFTER_THE_PROOF: (lambda cell: isinstance(cell, Cell) and cell.behaviour == "crash-8" and not cell.monitor, 1),
    DROPPED: (lambda cell: True, 0.0015),
}
DEFAULT_MONITOR = 5
# On a busy machine, a container may write down its start this long after Swarm has seen it run.
FIRST_LINE = 1
# A busy engine learns of an exit late, so one this close to the task's end may have come after its last look.
LAST_LOOK = 3


def finishes(cell):
    """Whether the work is one-shot or periodic, and not long-running."""
    if cell.label:
        return cell.label != "long-running"
    if cell.previous == "healthy":
        return False
    ends_well = cell.behaviour in ("exit-0", "one-shot")
    if cell.module == "stack" and cell.condition == "none" and not cell.has_port and not cell.checked:
        return True
    return cell.job or cell.behaviour == "periodic" or cell.previous == "one-shot" or (ends_well and cell.condition != "any")


def failures(cell, runs, moment):
    ended = [run for run in runs if run.version == "2" and run.end <= moment]
    if cell.behaviour.startswith("sick-"):
        return ended
    return [run for run in ended if run.ending == "exit" and (run.code or not finishes(cell))]


def completed(runs, version):
    return [run for run in runs if (run.version, run.ending, run.code) == (version, "exit", 0)]


def green_work(cell, attempt, runs):
    if sum(run.end <= attempt.ended for run in completed(runs, "2")) < cell.wanted:
        yield "false green: the work had not completed"


def has_stayed_up(run, moment, monitor):
    return moment - run.start >= monitor - FIRST_LINE


def green_server(cell, attempt, runs):
    crashes = cell.behaviour.startswith("crash-")
    if crashes:
        up = [run for run in runs if run.version == "2" and run.start <= attempt.ended < run.end + LAST_LOOK]
    else:
        up = [run for run in runs if run.version == "2" and run.ready <= attempt.ended < run.end]
    if len(up) < cell.wanted:
        yield "false green: the new version was not up"
    if any(run.version == "1" and run.alive(attempt.ended) for run in runs):
        yield "false green: the old version was still up"
    monitor = cell.monitor or DEFAULT_MONITOR
    earlier = failures(cell, runs, up[-1].start) if crashes and up else []
    if any(run.ending == "exit" and run.end - run.start < monitor for run in up):
        yield "false green: a crash inside the monitor period"
    elif any(attempt.ended - run.start < crash.end - crash.start for run in up for crash in earlier):
        yield "false green: it had not outlived an earlier crash"
    elif not all(has_stayed_up(run, attempt.ended, monitor) for run in up):
        yield "false green: it had not been up for the monitor period"
    elif crashes and up:
        yield AFTER_THE_PROOF


def green(cell, attempt, runs):
    if cell.label != "ignore":
        yield from (green_work if finishes(cell) else green_server)(cell, attempt, runs)
    if attempt.version != "2" or (cell.action and attempt.action != cell.action):
        yield "false green: the service has another spec"
    if cell.neighbour == "crashing":
        yield "false green: the neighbour is down"
    if cell.neighbour == "unplaced" and "neighbour" not in str(attempt.payload.get("warnings")):
        yield "message: no warning of the neighbour"


def swarm_gives_up(cell):
    """Whether one dropped start can end the rollout: Swarm does not try again, or stops the update."""
    return cell.condition == "none" or cell.max_attempts or (cell.previous and cell.action != "continue")


def dropped_start(attempt, where):
    """The finding when the engine's record excuses a task, which must still say what happened."""
    return DROPPED if DROP_ERROR in str(attempt.payload.get(where)) else "message: it does not name the dropped start"


def false_red(cell, message):
    return "false red: it needs the label" if "longshore.rollout" in message and not cell.label else "false red"


def red(cell, attempt, runs):
    message, state = attempt.payload["msg"], attempt.payload.get("rollout", {}).get("state")
    if attempt.cut_short or cell.neighbour == "crashing":
        if not (state == "timed_out" if attempt.cut_short else "neighbour" in message and "exit code 7" in message):
            yield "message: it does not name the cause"
        if attempt.version != "2":
            yield "way back: a healthy version was rolled back"
        return
    failed = failures(cell, runs, attempt.ended)
    if cell.behaviour == "flaky" or cell.label == "ignore" or len(failed) <= cell.max_attempts:
        yield dropped_start(attempt, "rollout") if "2" in attempt.dropped and swarm_gives_up(cell) else false_red(cell, message)
        return
    if ("health" if cell.behaviour.startswith("sick-") else f"exit code {failed[-1].code}") not in message:
        yield "message: it does not name the cause"
    if state == "timed_out":
        yield "message: a known failure was left to the deadline"
    yield from way_back(cell, attempt, runs)


def is_back(cell, attempt, runs):
    if cell.previous == "periodic":
        return attempt.action == cell.action and any(attempt.began < run.end < attempt.ended for run in completed(runs, "1"))
    return [run.version for run in runs if run.alive(attempt.ended)] == ["1"] * cell.wanted


def way_back(cell, attempt, runs):
    due = cell.on_failure == "rollback" and cell.previous in ("healthy", "periodic")
    claimed = "previous version is running" in attempt.payload["msg"]
    if (due or claimed) and (attempt.version != "1" or not is_back(cell, attempt, runs)):
        yield dropped_start(attempt, "msg") if "1" in attempt.dropped else "way back: the old version is not running"
    if cell.on_failure == "leave" and cell.action != "rollback" and attempt.version != "2":
        yield "way back: the service was not left"


def tried_again(cell, attempts, runs):
    """One-shot work that a task saw fail runs again with the next."""
    for first, second in itertools.pairwise(attempts):
        has_failed = first.payload.get("failed") and failures(cell, runs, first.ended)
        if has_failed and not any(run.version == "2" and run.end > second.began for run in runs):
            yield dropped_start(second, "rollout") if "2" in second.dropped else "failed work: it did not run again"


def findings(cell, attempts, runs):
    """Every breach of the rules, and what is EXCUSED."""
    for attempt in attempts:
        yield from (red if attempt.payload.get("failed") else green)(cell, attempt, runs)
        if "1" in attempt.dropped and "rolling back failed" in attempt.payload.get("msg", ""):
            cell = dataclasses.replace(cell, on_failure="either")  # The next task may find no version that is known to have worked.
        if not attempt.payload.get("failed") and cell.on_failure == "rollback":
            cell = dataclasses.replace(cell, on_failure="either")  # Version 2 is now the last that is known to have worked.
    if finishes(cell):
        yield from tried_again(cell, attempts, runs)
    # A periodic service that goes back starts a run.
    returns = sum(bool(attempt.payload.get("failed")) for attempt in attempts) if cell.previous == "periodic" else 0
    if cell.previous not in ("", "healthy") and sum(run.version == "1" for run in runs) > cell.wanted * (1 + returns):
        yield "finished work: version 1 ran again"
    if finishes(cell) and len(completed(runs, "2")) > cell.wanted:
        yield "finished work: version 2 ran again"


def over_the_ceiling(cells, found):
    """A line for each excused outcome that is more common than chance explains: three standard deviations, plus one."""
    for outcome, (is_prone, rate) in EXCUSED.items():
        expected = rate * sum(map(is_prone, cells))
        ceiling = int(expected + 3 * math.sqrt(expected)) + 1
        if found.count(outcome) > ceiling:
            yield f"{outcome}: {found.count(outcome)} times, and the ceiling is {ceiling}"
