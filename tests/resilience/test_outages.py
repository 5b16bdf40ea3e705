"""Takes the service away for 20 seconds within each kind of wait. All the cases run side by side.

A file in waits/ holds `module`, `setup`, `create` and `state` as a plan does, with ${id} in every name, and:

    write, look  regular expressions for the call that starts the work, and for the call that the wait repeats
    unfinished   a pattern and its replacement, which turn the first look's answer into "not yet": moto finishes at once
    ends         the state when the task has ended
    fails        a part of the message, if the task is to fail with or without an outage
    alone        true if it needs a swarm of its own
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from ..bed import docker
from ..bed.ansible import Ansible
from ..bed.modules import FAMILIES
from .outage import KINDS, Outage, OutageHandler
from .proxy import proxy, sure
from .scenario import AWS, Scenario, Stage, Swarm, read_folder

WAITS = read_folder("waits")
CASES = [(name, kind) for name in WAITS for kind in KINDS]


class PatientAWS(AWS):
    """With the module's own timeout: on a busy machine a short one would repeat writes."""

    def connection(self, address):
        return {option: value for option, value in super().connection(address).items() if option != "aws_config"}


class PatientSwarm(Swarm):
    def connection(self, address):
        return {option: value for option, value in super().connection(address).items() if option != "timeout"}


def play(name, kind, service, env):
    wait = WAITS[name]
    with ExitStack() as stack:
        if wait.get("alone"):
            service = PatientSwarm(stack.enter_context(docker.swarm()))
        between = stack.enter_context(proxy(service.connect, OutageHandler))
        stage = Stage(Scenario(wait["module"], wait["create"], wait["state"]), service, between, env)
        stage.kept["id"] = f"{name}-{kind}".replace("_", "-")
        stage.set_up(wait.get("setup", []))
        between.outage = outage = Outage(kind, wait["write"], wait["look"], wait.get("unfinished"))
        stack.callback(outage.cancel)
        payload = stage.run(wait["create"] | {"wait_timeout": 120})
        return payload, outage, between.writes, stage.state()


@pytest.fixture(scope="module")
def outcomes(request, tmp_path_factory):
    """Plays every selected case to its end, and gives each one's future."""
    chosen = [item.callspec.params["case"] for item in request.session.items if item.path == request.path]
    families = {FAMILIES[WAITS[name]["module"]] for name, _ in chosen}
    services = {}
    if "docker" in families:
        swarm = request.getfixturevalue("swarm_service")
        swarm.reset()
        services["docker"] = PatientSwarm(swarm.engine)
    if "aws" in families:
        services["aws"] = PatientAWS(request.getfixturevalue("moto_server"))
        services["aws"].reset()
        services["aws"].known("subnets")  # The first use makes them, which two threads must not do at once.
    env = Ansible(tmp_path_factory.mktemp("outages")).env
    with ThreadPoolExecutor(len(chosen)) as pool:
        return {(name, kind): pool.submit(play, name, kind, services[FAMILIES[WAITS[name]["module"]]], env) for name, kind in chosen}


@pytest.mark.xdist_group("outages")  # Each worker that got a case would play them all.
@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_a_wait_outlasts_an_outage(outcomes, case):
    wait = WAITS[case[0]]
    payload, outage, writes, state = outcomes[case].result()
    failed, message = payload.get("failed", False), payload.get("msg", "")
    assert outage.timer, f"the outage was never set up: {message}"
    assert failed == ("fails" in wait), message
    assert wait.get("fails", "") in message
    assert outage.looks_afterwards, f"the task ended without seeing the outcome: {message}"
    assert payload["changed"]
    writes = [call for call in writes if not call.name.endswith("/configs/ID/update")]  # A record of releases is updated at each stage.
    assert writes == sure(writes), "a write was made twice"
    assert state == wait["ends"]
