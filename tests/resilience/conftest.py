import os
import random

import pytest

from ..bed import docker
from ..bed.modules import FAMILIES
from .proxy import proxy
from .scenario import AWS, SCENARIOS, LoneEngine, Stage, Swarm


@pytest.fixture(scope="session")
def swarm_service():
    with docker.swarm() as manager:
        yield Swarm(manager)


@pytest.fixture(scope="session")
def lone_engine():
    """For the module that starts and leaves swarms, which would take the shared one from the others."""
    with docker.engine() as engine:
        yield LoneEngine(engine)


@pytest.fixture(params=SCENARIOS, ids=lambda scenario: scenario.name)
def stage(request, ansible):
    is_docker = FAMILIES[request.param.module] == "docker"
    engine = "lone_engine" if request.param.module == "docker_swarm" else "swarm_service"
    service = request.getfixturevalue(engine) if is_docker else AWS(request.getfixturevalue("moto_server"))
    with proxy(service.connect) as between:
        yield Stage(request.param, service, between, ansible.env)


@pytest.fixture
def dice(request):
    """Seeded by the test's name and SEED, so that a failure can be repeated."""
    return random.Random(f"{request.node.name} {os.environ.get('SEED', '1')}")


@pytest.fixture
def either_form(stage, request):
    """Half of the tests run their tasks as items of for_each. FOR_EACH=all or none decides for all."""
    drawn = random.Random(f"form {request.node.name} {os.environ.get('SEED', '1')}").choice(["all", "none"])
    stage.in_fleet = os.environ.get("FOR_EACH", drawn) == "all"
