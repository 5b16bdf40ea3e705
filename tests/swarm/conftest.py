import pytest

from ..bed import docker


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
