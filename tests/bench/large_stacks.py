"""Stacks that are large in one way: a wide range of ports, or big secrets."""

import base64
import random
import time

from ..bed import binaries
from ..bed.docker import REGISTRY
from .measure import peak_megabytes

SERVICE = {"image": f"{REGISTRY}/app:1", "deploy": {"replicas": 0}}
SECRET_BYTES = 400_000
CONTENTS = {
    "Random bytes": lambda data: data,
    "Base64 lines": base64.encodebytes,
    "One long line": base64.b64encode,
}


def port_range(ansible, count):
    """Return the seconds of a first deployment and of a rerun, with the same range of ports in two files."""
    ports = f"10000-{10000 + count - 1}"
    file = {"services": {"app": SERVICE | {"ports": [f"{ports}:{ports}"]}}}
    seconds = []
    for changed in (True, False):
        started = time.perf_counter()
        payload = binaries.run("docker_stack", {"name": f"ports{count}", "compose": [file, file]}, ansible.env)
        seconds.append(time.perf_counter() - started)
        assert not payload.get("failed") and payload["changed"] == changed, payload
    return seconds


def big_secrets(ansible, name, encode):
    """Return the peak megabytes of a first deployment and of a rerun under --diff, with ten secrets."""
    secrets = {}
    for n in range(10):
        path = ansible.folder / f"secret{n}"
        path.write_bytes(encode(random.randbytes(SECRET_BYTES))[:SECRET_BYTES])
        secrets[path.name] = {"file": str(path)}
    file = {"services": {"app": SERVICE | {"secrets": list(secrets)}}, "secrets": secrets}
    args = {"name": name, "compose": [file], "_ansible_diff": True}
    return [peak_megabytes(ansible, "ours", "docker_stack", args) for _ in range(2)]
