"""Three throwaway engines, each in a network namespace of its own, joined by veth to a switch in a fourth.

    with cluster() as engines:
        engines["node2"].call("GET", "/info")

They are in no swarm, hold the test images, and reach nothing but each other.
"""

import os
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from . import docker
from .host import daemon

ADDRESSES = {"node1": "192.0.2.1", "node2": "192.0.2.2", "node3": "192.0.2.3"}


def configure(pid, *commands):
    script = "\n".join(commands)
    subprocess.run(["nsenter", f"--net=/proc/{pid}/ns/net", "ip", "-batch", "-"], input=script, text=True, check=True)


@contextmanager
def switch():
    """Yield a process in a namespace that holds only a bridge. In an engine's own, its firewall would drop the traffic."""
    with tempfile.NamedTemporaryFile("r") as log:
        command = ["unshare", "--net", "sh", "-c", "echo ready; exec sleep infinity"]
        with daemon(command, log.name, lambda: "ready" in Path(log.name).read_text(), env={"PATH": os.environ["PATH"]}) as process:
            configure(process.pid, "link add switch type bridge", "link set switch up")
            yield process.pid


@contextmanager
def cluster():
    with ExitStack() as stack:
        engines = {name: stack.enter_context(docker.engine(hostname=name)) for name in ADDRESSES}
        hub = stack.enter_context(switch())
        for name, engine in engines.items():
            configure(hub, f"link add {name} type veth peer name eth0 netns {engine.pid}", f"link set {name} master switch up")
            configure(engine.pid, f"address add {ADDRESSES[name]}/24 dev eth0", "link set eth0 up")
            engine.load_images()
        yield engines
