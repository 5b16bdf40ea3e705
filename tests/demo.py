"""`make demo`: deploys a Fargate service to a local stand-in for AWS."""

import json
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


def main():
    print(f"Running {PLAYBOOK.relative_to(ROOT)} against moto on loopback. No AWS account is used.")
    with tempfile.TemporaryDirectory() as folder, moto(folder) as aws:
        ansible = Ansible(folder)
        ansible.env |= aws.env | {"ANSIBLE_FORCE_COLOR": str(sys.stdout.isatty())}
        for title, run in perform(ansible, aws):
            print(f"\n=== {title} ===\n{run.stdout}{run.stderr}", end="", flush=True)
            if run.status != 0:
                return run.status
    return 0


if __name__ == "__main__":
    sys.exit(main())
