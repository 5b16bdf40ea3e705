import functools
from contextlib import ExitStack

import pytest

from ..bed import binaries, docker
from .stacks import Stack


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_engines"):
        metafunc.parametrize("release", docker.BOTH_RELEASES)


@pytest.fixture
def release():
    """The engine's release. A test with the mark both_engines runs on the oldest too."""
    return docker.USUAL_RELEASE


@pytest.fixture(scope="session")
def managers():
    """Returns the manager of a release's swarm, which it starts on first use."""
    with ExitStack() as stack:
        yield functools.cache(lambda release: stack.enter_context(docker.swarm(release=release)))


@pytest.fixture
def swarm(managers, release, ansible):
    """An empty swarm of one manager, which `ansible` is pointed at."""
    manager = managers(release)
    ansible.env |= manager.env
    yield manager
    manager.clear()


@pytest.fixture
def run(swarm, ansible):
    """Run a module's binary against the swarm, which is quicker than a playbook where there are many runs."""
    return lambda module, **args: binaries.run(module, args, ansible.env)


@pytest.fixture
def stack(swarm, ansible):
    return Stack("shop", swarm, ansible.env)
