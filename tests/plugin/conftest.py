"""The action plugin's tests run on the oldest, the pinned and the newest ansible-core, unless they have the mark one_core."""

import pytest

from ..bed.ansible import CORES
from ..bed.ssh import sshd


def pytest_generate_tests(metafunc):
    if "core" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("one_core"):
        metafunc.parametrize("core", CORES)


@pytest.fixture(scope="session")
def ssh_server():
    with sshd() as server:
        yield server


@pytest.fixture
def ssh(ssh_server):
    ssh_server.empty_caches()
    return ssh_server
