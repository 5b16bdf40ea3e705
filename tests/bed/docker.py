"""Throwaway Docker engines, each in namespaces of its own with loopback as its only network.

    with swarm() as manager:
        manager.call("GET", "/services")
        subprocess.run(["docker", "service", "ls"], env=os.environ | manager.env)

Any number can run side by side. None shares a socket, a file or a containerd with the machine's own engine.
"""

import base64
import http.client
import io
import json
import os
import re
import shutil
import socket
import subprocess
import tarfile
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .host import Unavailable, daemon, fetched, need_programs, need_root

# Both registries serve app:1, app:2 and app:latest, whose /etc/release holds the tag.
REGISTRY = "127.0.0.1:5000"
PRIVATE_REGISTRY = "127.0.0.1:5001"
USERNAME, PASSWORD = "docker", "harbour-pass"
PASSWORD_HASH = "$2b$04$longshorelongshorelonexUStTMtNvonr.h5Z8pPy2yaBgAJlKfC"
TAGS = ("1", "2", "latest")

USUAL_RELEASE = os.environ.get("ENGINE") or "newest"
# The later ones keep their images in containerd, as a new installation of Docker does.
SETTINGS = {
    "oldest": {},
    "newest": {"features": {"containerd-snapshotter": True}},
    "29": {"features": {"containerd-snapshotter": True, "time-namespaces": False}},  # Debian 12's runc has no time namespaces.
}
if USUAL_RELEASE not in SETTINGS:
    raise ValueError(f"ENGINE must be one of {', '.join(SETTINGS)}, not {USUAL_RELEASE}")
# What a test with the mark both_engines runs on.
BOTH_RELEASES = ["newest" if USUAL_RELEASE == "oldest" else USUAL_RELEASE, "oldest"]

# The shell is the namespace's init: when it is killed, every container and mount goes with it.
BOOT = """
for shared in /run/containerd /run/docker /etc/docker; do mkdir -p $shared && mount -t tmpfs tmpfs $shared || exit; done
ip link set lo up || exit
"$@" & wait $!
"""
# A request in the engine's debug log, before and since Docker 27. The bed's own requests name no API version.
REQUEST = re.compile(r'msg="(?:Calling (\w+) |handling (\w+) request".*?request-url="?)/v[\d.]+(/[^"? ]*)')


class EngineError(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status = status


class Engine:
    """A running engine, known by its folder. `pid` is a process in its network namespace."""

    def __init__(self, folder, pid=None):
        self.folder = Path(folder)
        self.pid = pid
        self.socket = self.folder / "docker.sock"
        self.log = self.folder / "dockerd.log"
        self.host = f"unix://{self.socket}"
        self.env = {"DOCKER_HOST": self.host, "BED_ENGINE": str(self.folder)}

    def inside(self, *command):
        """The command line that runs a command in the engine's network namespace."""
        return ["nsenter", f"--net=/proc/{self.pid}/ns/net", *map(str, command)]

    def call(self, method, path, body=None, headers=None):
        """Make a request. A JSON reply is decoded; any other is returned as bytes."""
        connection = http.client.HTTPConnection("docker")
        with socket.socket(socket.AF_UNIX) as connection.sock:
            connection.sock.settimeout(120)
            connection.sock.connect(str(self.socket))
            payload = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, payload, {"Content-Type": "application/json"} | (headers or {}))
            reply = connection.getresponse()
            content = reply.read()
        if reply.status >= 400:
            raise EngineError(reply.status, content.decode())
        try:
            return json.loads(content)
        except ValueError:
            return content

    def find(self, path):
        """The object at a path, or None."""
        try:
            return self.call("GET", path)
        except EngineError as error:
            if error.status != 404:
                raise
            return None

    def answers(self):
        with suppress(OSError, EngineError):
            return self.call("GET", "/_ping") == b"OK"
        return False

    def try_update(self, spec, query=""):
        """Update a service. Returns False if Swarm's own write to it came between the read and ours."""
        version = self.call("GET", f"/services/{spec['Name']}")["Version"]["Index"]
        try:
            self.call("POST", f"/services/{spec['Name']}/update?version={version}&{query}", spec)
        except EngineError as error:
            if "out of sequence" not in str(error):
                raise
            return False
        return True

    def calls(self):
        """Every request that a client other than the bed has made, such as "POST /services/create"."""
        return [f"{old or new} {path}" for old, new, path in REQUEST.findall(self.log.read_text(errors="replace"))]

    def writes(self):
        return sum(not call.startswith(("GET", "HEAD")) for call in self.calls())

    def load_images(self, registry=REGISTRY):
        """Make the busybox images app:1, app:2 and app:latest in the engine, and return their names."""
        for tag in TAGS:
            self.call("POST", f"/images/create?fromSrc=-&repo={registry}/app&tag={tag}&changes=ENV+PATH=/bin", root_filesystem(tag))
        return [f"{registry}/app:{tag}" for tag in TAGS]

    def clear(self):
        """Remove every service, container, secret, config and network that a test made."""
        for kind in ("services", "secrets", "configs"):
            for item in self.call("GET", f"/{kind}"):
                self.call("DELETE", f"/{kind}/{item['ID']}")
        deadline = time.monotonic() + 30
        while True:  # Swarm lists a removed service's tasks for a while, and the next test must not see them.
            self._remove([f"/containers/{item['Id']}?force=1" for item in self.call("GET", "/containers/json?all=1")])
            if not self.call("GET", "/tasks") or time.monotonic() > deadline:
                break
            time.sleep(0.1)
        built_in = ("bridge", "host", "none", "ingress", "docker_gwbridge")
        self._remove([f"/networks/{item['Id']}" for item in self.call("GET", "/networks") if item["Name"] not in built_in])

    def _remove(self, paths):
        for path in paths:
            with suppress(EngineError):  # Swarm is removing some of them itself.
                self.call("DELETE", path)


def root_filesystem(release):
    applets = subprocess.run(["busybox", "--list"], check=True, capture_output=True, text=True).stdout.split()
    files = {"etc/release": f"{release}\n", "etc/passwd": "root:x:0:0::/:/bin/sh\noperator:x:11:0::/:/bin/sh\n", "etc/group": "root:x:0:\n"}
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
        tar.add(shutil.which("busybox"), "bin/busybox")
        for applet in sorted(set(applets) - {"busybox"}):
            link = tarfile.TarInfo(f"bin/{applet}")
            link.type, link.linkname = tarfile.SYMTYPE, "busybox"
            tar.addfile(link)
        temporary = tarfile.TarInfo("tmp")
        temporary.type, temporary.mode = tarfile.DIRTYPE, 0o1777
        tar.addfile(temporary)
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    return archive.getvalue()


@contextmanager
def engine(*flags, hostname="manager", release=None, old_image_store=False):
    """An engine with no images and in no swarm. `flags` go to dockerd; `release` is a key of SETTINGS."""
    release = release or USUAL_RELEASE
    settings = SETTINGS[release]
    if old_image_store and settings:
        settings = {"features": settings["features"] | {"containerd-snapshotter": False}}
    need_root("A Docker engine for the Swarm tests")
    need_programs(iptables="iptables", ip="iproute2", unshare="util-linux", busybox="busybox-static")
    need_programs(dmsetup="dmsetup")  # For its library, which the oldest engine links.
    if subprocess.run(["ldd", shutil.which("busybox")], capture_output=True).returncode == 0:
        raise Unavailable("the test images need a static busybox: install busybox-static")
    path = f"{fetched('engine', release)}:{os.environ['PATH']}"
    with ExitStack() as stack:
        # Not under pytest's folders, whose names are too long for a socket.
        started = Engine(stack.enter_context(tempfile.TemporaryDirectory(prefix="longshore-")))
        (started.folder / "daemon.json").write_text(json.dumps(settings))
        command = ["unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc"]
        command += ["sh", "-c", f"echo {hostname} >/proc/sys/kernel/hostname\n{BOOT}", "sh", "dockerd", "--debug", "--host", started.host]
        for flag, name in {"config-file": "daemon.json", "data-root": "data", "exec-root": "exec", "pidfile": "pid"}.items():
            command.append(f"--{flag}={started.folder / name}")
        env = {"PATH": path, "GOGC": os.environ.get("GOGC", "100")}
        try:
            process = stack.enter_context(daemon([*command, *flags], started.log, started.answers, env=env))
        except RuntimeError as error:
            raise Unavailable(f"dockerd cannot run here; use a virtual machine or a privileged container. {error}") from error
        stack.callback(process.kill)
        started.pid = process.pid
        try:
            yield started
        finally:
            # The engine removes the cgroups of its containers, which no namespace would.
            with suppress(OSError, EngineError):
                for container in started.call("GET", "/containers/json"):
                    with suppress(EngineError):
                        started.call("DELETE", f"/containers/{container['Id']}?force=1")


@contextmanager
def registries(host):
    """Serve the test images at REGISTRY and, behind a password, at PRIVATE_REGISTRY, in an engine's namespace."""
    need_programs(**{"docker-registry": "docker-registry"})
    passwords = host.folder / "htpasswd"
    passwords.write_text(f"{USERNAME}:{PASSWORD_HASH}\n")
    with ExitStack() as stack:
        for address, extra in {REGISTRY: {}, PRIVATE_REGISTRY: {"auth": {"htpasswd": {"realm": "bed", "path": str(passwords)}}}}.items():
            storage = {"filesystem": {"rootdirectory": str(host.folder / "registry")}}
            config, log = (host.folder / f"registry-{address[-4:]}.{suffix}" for suffix in ("yml", "log"))
            config.write_text(json.dumps({"version": "0.1", "storage": storage, "http": {"addr": address}} | extra))
            command = host.inside("docker-registry", "serve", config)
            stack.enter_context(daemon(command, log, lambda log=log: "listening on" in log.read_text()))
        host.load_images()
        pushed = host.call("POST", f"/images/{REGISTRY}/app/push", headers={"X-Registry-Auth": base64.b64encode(b"{}").decode()})
        assert b'"error"' not in pushed, pushed
        yield


@contextmanager
def swarm(*flags, history=100, **options):
    """A swarm of one manager, with the registries and their images.

    Docker keeps a history of 5 tasks for each replica. It can crash if a service is removed just as it trims that, so ours is longer.
    """
    with engine(*flags, **options) as manager, registries(manager):
        spec = {"Orchestration": {"TaskHistoryRetentionLimit": history}}
        manager.call("POST", "/swarm/init", {"ListenAddr": "127.0.0.1:2377", "AdvertiseAddr": "127.0.0.1", "Spec": spec})
        yield manager
