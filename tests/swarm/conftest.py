import pytest

from ..bed import binaries, docker


@pytest.fixture(scope="session")
def swarm_manager():
    with docker.swarm() as manager:
        yield manager


@pytest.fixture
def swarm(swarm_manager, ansible):
    """An empty swarm of one manager, which `ansible` is pointed at."""
    ansible.env |= swarm_manager.env
    yield swarm_manager
    swarm_manager.clear()


@pytest.fixture
def run(swarm, ansible):
    """Run a module's binary against the swarm, which is quicker than a playbook where there are many runs."""
    return lambda module, **args: binaries.run(module, args, ansible.env)
