import pytest

from ..bed import docker
from ..bed.host import ROOT

PLAYBOOKS = sorted(ROOT.glob("tests/swarm/playbooks/*.yml"))
ON_THE_OLDEST_TOO = ("network", "run", "secret", "service", "stack")
RUNS = [(path, docker.USUAL_RELEASE) for path in PLAYBOOKS] + [(path, "oldest") for path in PLAYBOOKS if path.stem in ON_THE_OLDEST_TOO]


@pytest.mark.parametrize(("playbook", "release"), RUNS, ids=[f"swarm/{path.stem}-{release}" for path, release in RUNS])
def test_playbook(ansible, swarm, playbook):
    ansible.playbook(playbook).check()
