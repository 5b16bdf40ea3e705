"""The action plugin's tests run on the oldest, the pinned and the newest ansible-core."""

import pytest

from ..bed.ansible import CORES
from ..bed.ssh import sshd


@pytest.fixture(params=CORES)
def core(request):
    return request.param


@pytest.fixture(scope="session")
def ssh_server():
    with sshd() as server:
        yield server


@pytest.fixture
def ssh(ssh_server):
    ssh_server.empty_caches()
    return ssh_server
