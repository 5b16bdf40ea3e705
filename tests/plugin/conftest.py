"""The action plugin's tests run on the oldest and the newest ansible-core that the collection supports."""

import subprocess

import pytest

from ..bed.ansible import Ansible
from ..bed.host import ROOT, Unavailable, apt_turn
from ..bed.ssh import sshd


@pytest.fixture(scope="session", params=["newest", "2.14"])
def core(request):
    if request.param == "newest":
        return None
    with apt_turn():
        fetch = subprocess.run([ROOT / "tools/old-core"], capture_output=True, text=True)
    if fetch.returncode != 0:
        raise Unavailable(f"ansible-core 2.14 comes from Debian 12's packages; run the tests there: {fetch.stderr[-300:]}")
    return fetch.stdout.strip()


@pytest.fixture
def ansible(tmp_path, core):
    return Ansible(tmp_path, core)


@pytest.fixture(scope="session")
def ssh_server():
    with sshd() as server:
        yield server


@pytest.fixture
def ssh(ssh_server):
    ssh_server.empty_caches()
    return ssh_server
