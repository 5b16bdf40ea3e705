"""A proxy whose service goes away in the middle of a wait, and comes back."""

import re
import socket
import threading

from .proxy import Handler

SECONDS = 20
KINDS = ("500", "refused")


class Outage:
    """Begins once the first `look` after the `write` has its answer, so the module is in its wait by then."""

    def __init__(self, kind, write, look, unfinished=None):
        self.kind, self.write, self.look, self.unfinished = kind, write, look, unfinished
        self.began, self.ended = threading.Event(), threading.Event()
        self.looks_afterwards = 0
        self.timer = None

    @property
    def is_on(self):
        return self.began.is_set() and not self.ended.is_set()

    def begin(self, server):
        self.began.set()
        if self.kind == "refused":
            server.shutdown()
            server.socket.shutdown(socket.SHUT_RDWR)  # A process that another thread is starting may hold a copy.
            server.socket.close()
            # A socket that is bound and does not listen refuses connections, and keeps the port from others.
            server.socket = socket.socket()
            server.server_bind()
        self.timer = threading.Timer(SECONDS, self.end, [server])
        self.timer.start()

    def cancel(self):
        """For a task that gave up while the service was away."""
        if self.timer:
            self.timer.cancel()

    def end(self, server):
        self.ended.set()
        if self.kind == "refused":
            server.server_activate()
            server.serve_forever(0.1)


class OutageHandler(Handler):
    """Plays the server's `outage`, if it has one."""

    def serve(self):
        outage = getattr(self.server, "outage", None)
        if not outage or not outage.is_on:
            return super().serve()
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        return self.reset() if outage.kind == "refused" else self.refuse(500, "ServerException", "Something broke")

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = serve

    def forward(self, body):
        status, headers, content = super().forward(body)
        outage = getattr(self.server, "outage", None)
        if outage and re.search(outage.look, self.identify(body)[0]):
            outage.looks_afterwards += outage.ended.is_set()
            if not outage.began.is_set() and any(re.search(outage.write, call.name) for call in self.server.writes):
                if outage.unfinished:
                    content = re.sub(*outage.unfinished, content.decode()).encode()
                outage.begin(self.server)
        return status, headers, content
