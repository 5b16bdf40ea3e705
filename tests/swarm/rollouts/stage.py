"""What every cell needs: a name of its own on an engine, the modules' processes, and clearing up."""

import json
import os
import re
import select
import threading
import time
from contextlib import suppress

from ...bed import binaries
from ...bed.docker import REGISTRY, EngineError
from . import deploy, record

PATIENCE = 180
# Set to end a run early. The cells under way are given up.
stopping = threading.Event()


def until(condition, what, pause=0.3):
    deadline = record.now() + PATIENCE
    while not condition():
        if record.now() > deadline or stopping.is_set():
            raise TimeoutError(f"waiting for {what}")
        time.sleep(pause)


class Stage:
    def __init__(self, name, engine, image, folder):
        self.name, self.engine, self.image, self.folder = name, engine, image, folder
        self.services = {"app", "neighbour"}
        self.processes, self.dropped = [], set()
        self.traced = False
        self.ended = 0  # When the last task did.

    def launch(self, module, args, **env):
        trace = {"LONGSHORE_TRACE": str(self.folder / "trace")} if self.traced else {}
        self.processes.append(binaries.start(module, args, self.engine.env | trace | env))
        return self.processes[-1]

    def finish(self, process):
        """A module waits out its deadline for an engine that has crashed, and the matrix need not."""
        output, more = b"", True
        checked = record.now()
        while more:  # Blanks may come long before the result.
            if select.select([process.stdout], [], [], 3)[0]:
                output += (more := os.read(process.stdout.fileno(), 1 << 16))
            if more and record.now() - checked >= 3 and not output.strip():
                checked = record.now()
                if stopping.is_set() or not self.note_drops():
                    process.kill()
        self.ended = record.now()
        payload = None if process.wait() < 0 else json.loads(output)
        if payload and payload.get("failed"):
            self.note_drops()
        return payload

    def find(self, service):
        """A service's spec, which is empty if there is none."""
        return (self.engine.find(f"/services/{self.name}_{service}") or {}).get("Spec", {})

    def version(self, service):
        return record.version(self.find(service))

    def tasks(self, service):
        return self.engine.find(f'/tasks?filters={{"service":["{self.name}_{service}"]}}') or []

    def note_drops(self):
        """Called during a wait too, since the engine keeps only the last five tasks of a replica. Returns whether it answers."""
        with suppress(OSError, EngineError):
            for service in self.services - {"neighbour"}:
                self.dropped |= record.dropped_versions(self.tasks(service))
            return True
        return self.engine.answers()

    def looks(self):
        """What the judge saw, as JSON lines with nothing of this machine or this run in the specs."""
        trace = self.folder / "trace"
        text = trace.read_text() if trace.exists() else ""
        for own, plain in {self.folder: "/record", deploy.WORKLOAD: "/workload.sh", self.engine.folder: "", f"{REGISTRY}/": ""}.items():
            text = text.replace(str(own), plain)
        text = re.sub(r'"Target":"[0-9a-z]{25}"', '"Target":"host"', text.replace(self.name, "cell"))
        text = re.sub(r"@sha256:\w+", "@sha256:" + "0" * 64, text)
        text = re.sub(r'("longshore.login":)"[^"]*"', r'\1"login"', text)
        return "".join(f"{line}\n" for line in text.splitlines() if is_whole(line))

    def clear(self):
        for process in self.processes:
            process.kill()
            process.stdout.close()
            process.wait()
        paths = [f"/services/{self.name}_{service}" for service in self.services] + [f"/configs/longshore.stack.{self.name}"]
        for path in paths + [f"/configs/longshore.service.{self.name}_{service}" for service in self.services - {"neighbour"}]:
            with suppress(OSError, EngineError):
                self.engine.call("DELETE", path)


def is_whole(line):
    """A kill can cut a line short."""
    with suppress(ValueError):
        return json.loads(line)
    return False
