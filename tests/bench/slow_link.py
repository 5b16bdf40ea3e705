"""A TCP relay on loopback that delays every byte, to stand in for a network."""

import queue
import socket
import threading
import time
from contextlib import contextmanager, suppress


def _background(target, *args):
    threading.Thread(target=target, args=args, daemon=True).start()


def _carry(source, sink, delay):
    in_flight = queue.SimpleQueue()

    def deliver():
        with suppress(OSError):
            while (chunk := in_flight.get())[1]:
                time.sleep(max(chunk[0] - time.monotonic(), 0))
                sink.sendall(chunk[1])
            sink.shutdown(socket.SHUT_WR)

    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _background(deliver)
    with suppress(OSError):
        while data := source.recv(1 << 16):
            in_flight.put((time.monotonic() + delay, data))
    in_flight.put((0, b""))


@contextmanager
def slow_link(port, round_trip):
    """Yield a port that leads to `port` with that many seconds of added round trip."""

    def accept():
        with suppress(OSError):
            while True:
                near, _ = listener.accept()
                far = socket.create_connection(("127.0.0.1", port))
                _background(_carry, near, far, round_trip / 2)
                _background(_carry, far, near, round_trip / 2)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        _background(accept)
        yield listener.getsockname()[1]
