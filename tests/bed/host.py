"""What the test bed needs from this machine: ports, background processes and system packages."""

import fcntl
import functools
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Unavailable(Exception):
    """This machine cannot run a service. The message says why and what to do."""


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def daemon(command, log, ready, env=None, timeout=60):
    """Run a command in the background, from when ready() is true until the block ends."""
    with open(log, "wb") as output:
        process = subprocess.Popen(
            command, cwd=ROOT, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
        )
    try:
        deadline = time.monotonic() + timeout
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start:\n{Path(log).read_text()[-3000:]}")
            time.sleep(0.05)
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def need_root(purpose):
    if sys.platform != "linux" or os.geteuid() != 0:
        raise Unavailable(f"{purpose} needs root on Linux: run the tests as root, in a container or virtual machine")


@functools.cache
def fetched(kind, release):
    """Return the folder of the commands of a release of ansible-core or Docker that tools/fetch knows."""
    fetch = subprocess.run([ROOT / "tools/fetch", kind, release], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if fetch.returncode != 0:
        raise Unavailable(f"the {release} {kind} cannot be fetched, which takes Debian 12 and micromamba: {fetch.stderr[-300:]}")
    return Path(fetch.stdout.strip())


@contextmanager
def apt_turn():
    """apt fails rather than wait when two test workers use it at once."""
    with open(Path(tempfile.gettempdir()) / f"longshore-apt-{os.geteuid()}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def need_programs(**packages):
    """Make sure that programs exist, given as program=Debian package. On Debian, as root, install the missing ones."""
    with apt_turn():
        missing = sorted({package for program, package in packages.items() if not shutil.which(program)})
        if not missing:
            return
        if os.geteuid() != 0 or not shutil.which("apt-get"):
            raise Unavailable(f"install these packages (Debian's names): {' '.join(missing)}")
        announce(f"Installing Debian packages for the tests: {' '.join(missing)}")
        env = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-q"], env=env, check=True)
        subprocess.run(["apt-get", "install", "-qy", "--no-install-recommends", *missing], env=env, check=True)
        if absent := [program for program in packages if not shutil.which(program)]:
            raise Unavailable(f"this release of Debian keeps {', '.join(absent)} in another package: install that")


def announce(message):
    """Tell the person at the terminal, past pytest's capture."""
    print(message, file=sys.stderr, flush=True)
    with suppress(OSError), open("/dev/tty", "w") as terminal:
        print(message, file=terminal)
