"""An HTTP proxy between a module and its service, which counts calls and spoils a chosen one."""

import http.client
import json
import re
import signal
import socket
import struct
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from ..bed.aws.permissions import scheduler_operation

FAULTS = ("throttle", "500", "reset", "lost reply", "hang", "truncated", "kill")
SIGNALS = ("interrupt", "kill")
# An outage refuses every later call too, so an undo fails as well.
REFUSALS = ("refusal", "echo", "echoing outage")
HOP_HEADERS = {"connection", "content-length", "transfer-encoding"}
DOCKER_ID = re.compile(r"\b([0-9a-f]{64}|[0-9a-z]{25})\b")


class Call(NamedTuple):
    """Names a call across runs, which its position would not: polls and retries come and go."""

    name: str
    repeats: int  # How many calls of that name came before it.


def sure(calls):
    """The calls that the next run makes too, where a repeat may be a retry."""
    return [call for call in calls if not call.repeats]


class Proxy(ThreadingHTTPServer):
    def __init__(self, connect, handler):
        """`connect` returns a socket to the real service."""
        super().__init__(("127.0.0.1", 0), handler)
        self.connect = connect
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.lock = threading.Lock()
        self.arm()

    def arm(self, at=None, fault=None):
        """Start counting afresh, and spoil the Call `at`."""
        self.calls, self.writes, self.at, self.fault, self.injected = [], [], at, fault, False
        self.victim = None

    def next_fault(self, name, writes):
        with self.lock:
            call = Call(name, sum(earlier.name == name for earlier in self.calls))
            self.calls.append(call)
            self.writes += [call] * writes
            lasts = self.injected and self.fault == "echoing outage"
            if call != self.at and not lasts:
                return None
            self.injected = True
            return self.fault

    def handle_error(self, request, client_address):
        """A module that gave up on a call has closed its end; that is expected."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.next_fault(*self.identify(body))
        victim = self.server.victim  # The next run may have begun by the time that the service answers.
        if fault == "throttle":
            return self.refuse(429, "ThrottlingException", "Rate exceeded")
        if fault == "500":
            return self.refuse(500, "ServerException", "Something broke")
        if fault in REFUSALS:
            return self.refuse(400, "ClientException", "Not allowed" if fault == "refusal" else f"Not allowed: {body.decode()}")
        if fault in ("interrupt", "interrupt and lost reply"):
            victim.send_signal(signal.SIGINT)
            time.sleep(0.05)  # So that it arrives while the call is on its way.
        if fault == "reset":
            return self.reset()
        status, headers, content = self.forward(body)
        if fault == "kill":
            victim.kill()
        if fault == "hang":
            self.rfile.read()  # Until the module gives up.
        if fault in ("lost reply", "interrupt and lost reply", "kill", "hang") or (fault == "truncated" and not content):
            return self.reset()
        self.answer(status, headers, content, len(content) // 2 if fault == "truncated" else None)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = serve

    def identify(self, body):
        """Return the call's name, and whether it writes."""
        if "AWS4" not in self.headers.get("Authorization", ""):
            return f"{self.command} {DOCKER_ID.sub('ID', self.path.partition('?')[0])}", self.command not in ("GET", "HEAD")
        action = body.decode().partition("&")[0].removeprefix("Action=") if body.startswith(b"Action=") else None
        action = action or scheduler_operation(self.command, self.path.partition("?")[0])
        call = self.headers.get("X-Amz-Target", "").rpartition(".")[2] or action or self.path.split("/")[2]
        return call, self.command != "GET" and not call.lower().startswith(("describe", "list", "get", "batchget"))

    def forward(self, body):
        connection = http.client.HTTPConnection("service")
        with self.server.connect() as connection.sock:
            connection.request(self.command, self.path, body, dict(self.headers))
            reply = connection.getresponse()
            return reply.status, reply.getheaders(), reply.read()

    def answer(self, status, headers, content, cut=None):
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() not in HOP_HEADERS:
                self.send_header(name, value)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content[:cut])
        self.close_connection = cut is not None

    def refuse(self, status, code, message):
        self.answer(status, [("Content-Type", "application/json")], json.dumps({"__type": code, "message": message}).encode())

    def reset(self):
        self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close_connection = True

    def log_message(self, *args):
        """Keep quiet."""


@contextmanager
def proxy(connect, handler=Handler):
    with Proxy(connect, handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
