"""What the tests of the stack modules share."""

import json
import subprocess
from pathlib import Path
from urllib.parse import quote

from ..bed import binaries
from ..bed.docker import REGISTRY
from ..bed.host import fetched

FILES = Path(__file__).parent / "compose"
SECRET = (FILES / "token.txt").read_text().strip()
CHECK = {"_ansible_check_mode": True}


def service(**keys):
    return {"image": f"{REGISTRY}/app:1", "command": "sleep 1d", "stop_grace_period": "0s"} | keys


class Stack:
    """One stack, as the modules, the docker program and the engine see it."""

    def __init__(self, name, engine, env):
        self.name, self.engine, self.env = name, engine, env

    def module(self, module, **args):
        payload = binaries.run(module, {"_ansible_diff": True} | args, self.env)
        assert SECRET not in json.dumps(payload)
        return payload

    def attempt(self, *compose, **args):
        items = [str(item) if isinstance(item, Path) else item for item in compose]
        return self.module("docker_stack", name=self.name, compose=items, **args)

    def deploy(self, *compose, **args):
        payload = self.attempt(*compose, **args)
        assert not payload.get("failed"), payload["msg"]
        return payload

    def refusal(self, *compose, **args):
        """The message of a failure that came before any write."""
        writes = self.engine.writes()
        payload = self.attempt(*compose, **args)
        assert (payload.get("failed"), payload["changed"], payload["rc"], self.engine.writes()) == (True, False, 1, writes), payload
        return payload["msg"]

    def docker(self, *args):
        docker = fetched("engine", "newest") / "docker"
        done = subprocess.run([docker, *map(str, args)], env=self.env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def objects(self, kind):
        return self.engine.call("GET", f"/{kind}?filters=" + quote(json.dumps({"label": [f"com.docker.stack.namespace={self.name}"]})))

    def specs(self, kind="services"):
        return {item["Spec"]["Name"].removeprefix(f"{self.name}_"): item["Spec"] for item in self.objects(kind)}

    def running(self):
        """The image and tag of each running task, by id."""
        tasks = [task for task in self.objects("tasks") if task["Status"]["State"] == "running"]
        return {task["ID"]: task["Spec"]["ContainerSpec"]["Image"].partition("@")[0].rpartition("/")[2] for task in tasks}
