"""Stops a task whose ansible-playbook has been killed. Ansible's worker outlives that, and would see the task through."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LOOKS = 0.25


@contextmanager
def interrupted_if_orphaned() -> Iterator[None]:
    """End the worker once its parent is gone. SIGINT would not do: a job in the background ignores it."""
    parent, done = multiprocessing.parent_process(), threading.Event()

    def watch(parent_id: int | None) -> None:
        while not done.wait(_SECONDS_BETWEEN_LOOKS):
            if os.getppid() != parent_id:
                os.kill(os.getpid(), signal.SIGTERM)
                return

    if parent and parent.pid == os.getppid():
        threading.Thread(target=watch, args=[parent.pid], daemon=True).start()
    try:
        yield
    finally:
        done.set()
