import pytest

from ..bed.host import ROOT

PLAYBOOKS = sorted(ROOT.glob("tests/aws/*/*.yml"))


@pytest.mark.parametrize("playbook", PLAYBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_playbook(ansible, aws, playbook):
    ansible.playbook(playbook).check()
