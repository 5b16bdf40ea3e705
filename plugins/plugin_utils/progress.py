"""Shows the lines that a binary on the controller appends to a file while it waits."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ansible.utils.display import Display

from .core import run_folder


@contextmanager
def shown_progress(args: dict[str, Any], no_log: bool) -> Iterator[None]:
    if no_log:
        yield
        return
    path = args["_ansible_longshore_progress"] = os.path.join(run_folder(), f"longshore-progress-{os.getpid()}")
    finished = threading.Event()
    with open(path, "w+", encoding="utf-8", errors="replace") as lines:

        def relay() -> None:
            while not finished.wait(0.5):
                for line in lines.readlines():
                    Display().display(line.rstrip(), stderr=True)  # Stdout belongs to the callback, which may print JSON.

        thread = threading.Thread(target=relay, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()
            os.unlink(path)
