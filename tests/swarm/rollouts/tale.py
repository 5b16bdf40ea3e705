"""Cells that take several services through several tasks. Each is its own script, and is judged by the containers' record too."""

import dataclasses
import socket
import threading
import time
import zlib
from contextlib import contextmanager

from ...resilience import proxy
from . import deploy, record, rules
from .cells import Cell
from .stage import PATIENCE, Stage, until
from .story import Attempt

SERVER = Cell("healthy")
MIGRATION = Cell("one-shot", "none")
WAIT = {"wait": True}
ROLLBACK = WAIT | {"on_failure": "rollback"}
COMPLETED = "service_completed_successfully"


class Tale:
    """A frozen dataclass, whose play(stack) yields its findings."""

    is_quick = False
    monitor = 0

    def __str__(self):
        return ",".join([f"tale={type(self).__name__.lower()}", *(f"{key}={value}" for key, value in vars(self).items() if value)])


class Stack(Stage):
    def __init__(self, tale, engine, image, folder):
        super().__init__(f"tale{zlib.crc32(str(tale).encode())}", engine, image, folder)
        self.tale, self.services, self.attempts = tale, set(), []

    def files(self, version, cells, needs=None):
        """The arguments for a release. `cells` describes the services by name, and `needs` is the conditions that web waits for."""
        services = {}
        for name, cell in cells.items():
            self.services.add(name)
            (self.folder / name).mkdir(exist_ok=True)
            (self.folder / name / "log").touch()
            cell = dataclasses.replace(cell, previous=cell.behaviour, monitor=0 if cell.job else self.tale.monitor)
            services[name] = deploy.compose_service(cell, version, self.image, self.folder / name)
            if cell.monitor:
                services[name]["deploy"]["rollback_config"] = {"monitor": deploy.seconds(cell.monitor)}
        if needs:
            services["web"]["depends_on"] = {name: {"condition": condition} for name, condition in needs.items()}
        return deploy.stack(self.name, services)

    def start(self, args, module="docker_stack", **env):
        process = self.launch(module, {"name": self.name} | ({"wait_timeout": PATIENCE} if args.get("wait") else {}) | args, **env)
        process.began = record.now()
        return process

    def end(self, process):
        payload = self.finish(process) or {"failed": True, "msg": "killed"}
        versions = "".join(self.version(service) or "-" for service in sorted(self.services))
        self.attempts.append(Attempt(process.began, self.ended, payload, versions, "", False))
        return payload

    def run(self, args, module="docker_stack"):
        return self.end(self.start(args, module))

    def prepare(self, args):
        """Run a task that only sets the scene."""
        payload = self.run(args)
        assert not payload.get("failed"), payload["msg"]
        return payload

    def runs(self, service, version=None):
        return [run for run in record.read(self.folder / service).values() if version in (None, run.version)]

    def up(self, service, moment=None):
        """The versions of a service's containers that were up at a moment, or are now."""
        return [run.version for run in self.runs(service) if run.alive(moment or record.now())]

    def come_up(self, version, *services):
        """For after a task that did not wait."""
        until(lambda: all(self.up(service) == [version] for service in services), f"version {version}")

    def green(self, payload, version, *services, replicas=1):
        """The findings for a waiting task that has just ended, and must have brought these servers to a version."""
        if payload.get("failed"):
            yield "false red"
            return
        yield from self.running("false green", version, *services, replicas=replicas)
        monitor = self.tale.monitor or rules.DEFAULT_MONITOR
        runs = [run for service in services for run in self.runs(service, version) if run.alive(self.ended)]
        if not all(rules.has_stayed_up(run, self.ended, monitor) for run in runs):
            yield "false green: it had not been up for the monitor period"

    def red(self, payload, *words):
        if not payload.get("failed"):
            yield "false green: the release had failed"
        elif not all(word in payload["msg"] for word in words):
            yield "message: it does not name the cause"
        elif payload.get("rollout", {}).get("state") == "timed_out":
            yield "message: a known failure was left to the deadline"

    def running(self, kind, version, *services, replicas=1):
        for service in services:
            if self.version(service) != version or self.up(service, self.ended) != [version] * replicas:
                yield f"{kind}: {service} does not run version {version} alone"

    def ran_once(self, service, *versions):
        for version in versions:
            done = rules.completed(self.runs(service), version)
            if not done:
                yield f"false green: version {version} of {service} had not completed"
            elif self.runs(service, version)[-1] != done[0]:
                yield f"finished work: version {version} of {service} ran again"

    def changes_nothing(self, args):
        """The findings for the same task once more."""
        before = [len(self.runs(service)) for service in self.services]
        payload = self.run(args)
        time.sleep(2)  # What it started has yet to show.
        if payload.get("failed") or payload["changed"] or before != [len(self.runs(service)) for service in self.services]:
            yield "rerun: it did not leave a finished release alone"

    @contextmanager
    def overheard(self, args, hear, ahead=lambda process, writes: None):
        """Yield a task's process. hear(process, name, wrote) is called for each call, between the engine's answer and its delivery.

        ahead(process, writes) is called before the engine gets the call, which it never does if the process has ended by then.
        """
        started = threading.Event()

        class Handler(proxy.Handler):
            def forward(self, body):
                name, writes = self.identify(body)
                started.wait()
                ahead(process, writes)
                if process.returncode is not None:
                    raise ConnectionAbortedError
                reply = super().forward(body)
                hear(process, name, writes and reply[0] < 400)
                return reply

        with proxy.proxy(self.connect, Handler) as between:
            process = self.start(args, DOCKER_HOST=f"tcp://{between.address}")
            started.set()
            yield process

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(self.engine.socket))
        return connection

    def play(self):
        findings = []
        try:
            for finding in self.tale.play(self):
                findings.append(finding)
        except (AssertionError, TimeoutError) as error:
            findings.append(f"not played: {error!r}")
        if findings and self.dropped and any(record.DROP_ERROR in attempt.payload.get("msg", "") for attempt in self.attempts):
            findings = [rules.DROPPED]
        runs = [dataclasses.replace(run, version=f"{run.version} {name}") for name in sorted(self.services) for run in self.runs(name)]
        return findings, self.attempts, runs
