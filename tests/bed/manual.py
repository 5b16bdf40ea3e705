"""The examples of docs/releasing-to-ecs.md, as they stand on the page."""

import json
import re

from .host import ROOT


def blocks(language):
    page = (ROOT / "docs/releasing-to-ecs.md").read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def release(ansible, outputs, *args, **variables):
    """Run the playbook of a whole release, with these as Terraform's outputs."""
    (ansible.folder / "release.yml").write_text(blocks("yaml")[0])
    (ansible.folder / "outputs.json").write_text(json.dumps({name: {"type": "string", "value": value} for name, value in outputs.items()}))
    given = json.dumps({"migrate": ["sh", "-c", "exit 0"]} | variables)
    return ansible.playbook("release.yml", "-e", given, *args, env={"ANSIBLE_STDOUT_CALLBACK": "results"}, timeout=3600)
