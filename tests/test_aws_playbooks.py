import pytest

from .bed.host import ROOT

PLAYBOOKS = sorted(path for family in ("ecs", "batch") for path in ROOT.glob(f"tests/playbooks/{family}/*.yml"))


@pytest.mark.parametrize("playbook", PLAYBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_playbook(ansible, aws, playbook):
    ansible.playbook(playbook).check()
