"""Runs the same tasks with the originals and with ours, each on a back end of its own, and compares the outcomes.

A file here has `tasks`, written with short module names, and `state`, as in the resilience scenarios.
Under `known`, a task lists each way in which the two differ, and why. Any other difference fails, and so does a listed one that is gone.
Under `says`, a task has a phrase that both failure messages must hold.
A task marked `final` is also run with ours on what the original left behind, and must find nothing to change.
With `final: relabels` it must change something that no diff shows: the hash in a secret's label.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import jmespath
import pytest
import yaml

from ..bed import docker
from ..bed.ansible import Ansible
from ..bed.aws import moto

NOT_RESULTS = {"changed", "failed", "invocation", "warnings", "deprecations", "exception", "diff"}


@contextmanager
def aws_account(folder):
    with moto(folder) as aws:
        yield aws.env, lambda service, operation, request: aws.call(service, operation, **request)


@contextmanager
def swarm(_):
    with docker.swarm() as manager:
        yield manager.env, manager.call


def play(case, collection, back_end, folder):
    folder.mkdir()
    ansible = Ansible(folder)
    tasks = [{key: value for key, value in task.items() if key not in ("known", "final", "says")} for task in case["tasks"]]
    final = [task for task, written in zip(tasks, case["tasks"], strict=True) if written.get("final")]
    takeover = [task | {"collections": ["longshore.containers"], "check_mode": True, "diff": True} for task in final]
    with back_end(folder) as (env, call):
        env = env | {"ANSIBLE_PIPELINING": "1"}
        run = ansible.tasks(tasks + takeover, env=env, collections=[collection], ignore_errors=True, vars=case.get("vars", {})).check()
        return run.results, [jmespath.search(expression, call(*request)) for *request, expression in case["state"]]


def missing_keys(theirs, ours, path=""):
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key, value in theirs.items():
            # The originals send empty values for omitted options, and the services echo them.
            is_echo = value == "" or (path and value in ({}, []))
            if not is_echo and not key.startswith("_") and (path or key not in NOT_RESULTS):
                yield from missing_keys(value, ours[key], f"{path}{key}.") if key in ours else [f"no {path}{key}"]
    elif isinstance(theirs, list) and isinstance(ours, list):
        for pair in zip(theirs[:1], ours[:1], strict=False):
            yield from missing_keys(*pair, path)
    elif isinstance(theirs, (dict, list)) != isinstance(ours, (dict, list)) or (isinstance(theirs, dict) != isinstance(ours, dict)):
        yield f"type of {path[:-1]}"


def differences(theirs, ours):
    if theirs["failed"] != ours["failed"]:
        return {"failed"}
    if theirs["failed"]:
        return set()
    return set(missing_keys(theirs, ours)) | ({"changed"} if theirs.get("changed", False) != ours.get("changed", False) else set())


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.yml")), ids=lambda path: path.stem)
def outcomes(request, tmp_path):
    case = yaml.safe_load(request.param.read_text())
    original, back_end = ("community.docker", swarm) if request.param.stem == "swarm" else ("community.aws", aws_account)
    with ThreadPoolExecutor() as pool:
        return case, *pool.map(lambda name: play(case, name, back_end, tmp_path / name), (original, "longshore.containers"))


def test_same_outcome(outcomes):
    case, (their_results, their_state), (our_results, our_state) = outcomes
    surprises = []
    count = len(case["tasks"])
    assert their_results[count:], "no task is marked final"
    relabelled = {task["name"] for task in case["tasks"] if task.get("final") == "relabels"}
    for result in their_results[count:]:
        shows_a_change = result["changed"] and result["diff"] != {"before": {}, "after": {}}
        if result["failed"] or shows_a_change or result["changed"] != (result["_task"]["name"] in relabelled):
            surprises.append(f"taking over {result['_task']['name']}: {result.get('diff') or result.get('msg')}")
    for task, theirs, ours in zip(case["tasks"], their_results[:count], our_results[:count], strict=True):
        found = differences(theirs, ours)
        if any(task.get("says", "") not in result.get("msg", "") for result in (theirs, ours)):
            found.add("msg")
        if found != set(task.get("known", {})) or (ours["failed"] and not task.get("known") and not task["name"].endswith("fails")):
            outlines = [{key: result.get(key) for key in ("changed", "failed", "msg")} for result in (theirs, ours)]
            surprises.append(f"{task['name']}: {sorted(found)}; theirs {outlines[0]}, ours {outlines[1]}")
    assert not surprises, "\n".join(surprises)
    assert all(our_state)
    assert our_state == their_state
