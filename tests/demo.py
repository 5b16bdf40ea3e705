"""`make demo`: deploys a Fargate service to a local stand-in for AWS. CORE=oldest or newest picks another ansible-core."""

import json
import re
import sys
import tempfile

from .bed.ansible import Ansible
from .bed.aws import moto
from .bed.host import ROOT

PLAYBOOK = ROOT / "docs/examples/fargate_service.yml"
ACTS = {
    "The first run creates everything": [],
    "The second run changes nothing": [],
    "--check --diff shows what a new image would change": ["--check", "--diff", "-e", "image=nginx:1.28"],
}


def perform(ansible, aws):
    """Yield each act's title and run."""
    for title, args in ACTS.items():
        yield title, ansible.playbook(PLAYBOOK, "-e", json.dumps(aws.network()), *args)


def check(ansible, aws):
    """Perform, check what happened, and return the runs."""
    runs = [run.check() for _, run in perform(ansible, aws)]
    assert [re.search(r"changed=(\d+)", run.stdout)[1] for run in runs] == ["3", "0", "2"]
    assert re.search(r'^\+\s+"image": "nginx:1.28"', runs[2].stdout, re.MULTILINE)
    service = aws.call("ecs", "DescribeServices", cluster="demo", services=["web"])["services"][0]
    assert service["taskDefinition"].endswith("/web:1")
    return runs


def main():
    print(f"Running {PLAYBOOK.relative_to(ROOT)} against moto on loopback. No AWS account is used.")
    with tempfile.TemporaryDirectory() as folder, moto(folder) as aws:
        ansible = Ansible(folder, *sys.argv[1:])
        ansible.env |= aws.env | {"ANSIBLE_FORCE_COLOR": str(sys.stdout.isatty())}
        for title, run in perform(ansible, aws):
            print(f"\n=== {title} ===\n{run.stdout}{run.stderr}", end="", flush=True)
            if run.status != 0:
                return run.status
    return 0


if __name__ == "__main__":
    sys.exit(main())
