import json

import pytest

from ..bed import cluster
from ..bed.host import ROOT, need_programs

PLAYBOOKS = sorted(ROOT.glob("tests/playbooks/cluster/*.yml"))


@pytest.fixture(scope="module")
def running_engines():
    with cluster.cluster() as engines:
        yield engines


@pytest.fixture
def engines(running_engines, ansible):
    """Three engines in no swarm. `ansible` is pointed at node1."""
    cluster.disband(running_engines.values())
    ansible.env |= running_engines["node1"].env
    return running_engines


@pytest.mark.parametrize("playbook", PLAYBOOKS, ids=lambda path: f"cluster/{path.stem}")
def test_playbook(ansible, engines, playbook):
    need_programs(openssl="openssl")
    known = {name: {"host": engine.host, "folder": str(engine.folder)} for name, engine in engines.items()}
    ansible.playbook(playbook, "-e", json.dumps(known | {"scratch": str(ansible.folder)})).check()
