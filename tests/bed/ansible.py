"""Runs Ansible on this checkout, with none of the person's own settings or credentials."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from .host import ROOT, fetched

CORES = ("oldest", "pinned", "newest")
FOREIGN = ("ANSIBLE_", "AWS_", "EC2_", "DOCKER_")


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str

    def check(self):
        assert self.status == 0, f"{self.stdout[-6000:]}\n{self.stderr[-3000:]}"
        return self

    @property
    def results(self):
        """The result of each task on each host, in order, from a run of Ansible.tasks."""
        return [json.loads(line.removeprefix("RESULT ")) for line in self.stdout.splitlines() if line.startswith("RESULT ")]


class Ansible:
    def __init__(self, folder, core="pinned"):
        self.folder = Path(folder)
        pinned = Path(os.environ.get("LONGSHORE_ANSIBLE") or Path(sys.executable).parent)
        self.programs = pinned if core == "pinned" else fetched("core", core)
        link = self.folder / "collections/ansible_collections/longshore/containers"
        link.parent.mkdir(parents=True)
        link.symlink_to(ROOT)
        (self.folder / "ansible.cfg").touch()
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(FOREIGN) and not k.lower().endswith("_proxy")}
        self.env = inherited | {
            "LC_ALL": "C.UTF-8",
            "ANSIBLE_CONFIG": str(self.folder / "ansible.cfg"),
            "ANSIBLE_HOME": str(self.folder / "home"),
            "ANSIBLE_COLLECTIONS_PATH": str(self.folder / "collections"),
            "ANSIBLE_LOOKUP_PLUGINS": str(ROOT / "tests/bed/lookup_plugins"),
            "ANSIBLE_CALLBACK_PLUGINS": str(ROOT / "tests/bed/callback_plugins"),
            "ANSIBLE_PYTHON_INTERPRETER": sys.executable,
            "ANSIBLE_LOCALHOST_WARNING": "0",
            "ANSIBLE_INVENTORY_UNPARSED_WARNING": "0",
            "ANSIBLE_INJECT_FACT_VARS": "0",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_EC2_METADATA_DISABLED": "true",
            # A proxy that cannot exist, so that a mistake cannot reach a real service.
            "HTTPS_PROXY": "http://127.0.0.1:0",
            "NO_PROXY": "127.0.0.1,localhost",
            "DOCKER_CONFIG": str(self.folder / "docker"),
            "DOCKER_HOST": f"unix://{self.folder}/no-engine.sock",
        }

    def run(self, program, *args, env=None, timeout=600):
        done = subprocess.run(
            [self.programs / program, *map(str, args)],
            cwd=self.folder,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    def playbook(self, path, *args, **options):
        return self.run("ansible-playbook", path, *args, **options)

    def tasks(self, tasks, *args, env=None, timeout=600, **play):
        """Run tasks, given as YAML or as a list, in one play. Run.results has their results."""
        tasks = yaml.safe_load(tasks) if isinstance(tasks, str) else tasks
        path = self.folder / "play.yml"
        path.write_text(yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, **play, "tasks": tasks}], sort_keys=False))
        return self.playbook(path, *args, env={"ANSIBLE_STDOUT_CALLBACK": "results"} | (env or {}), timeout=timeout)
