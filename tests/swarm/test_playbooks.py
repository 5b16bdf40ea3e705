import pytest

from ..bed.host import ROOT

PLAYBOOKS = sorted(ROOT.glob("tests/playbooks/swarm/*.yml"))


@pytest.mark.parametrize("playbook", PLAYBOOKS, ids=lambda path: f"swarm/{path.stem}")
def test_playbook(ansible, swarm, playbook):
    ansible.playbook(playbook).check()
