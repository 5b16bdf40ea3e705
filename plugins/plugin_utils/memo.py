"""Shares work between forks. Each task is a new process, so only files last."""

from __future__ import annotations

import fcntl
import hashlib
import os
from collections.abc import Callable

from .core import run_folder


def user_cache(*parts: str) -> str:
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "longshore", *parts)


def make_once(path: str, make: Callable[[str], object], is_made: Callable[[str], bool] = os.path.isfile) -> str:
    """Have one fork make the file, at the temporary path that `make` is given, while the others wait."""
    if not is_made(path):
        with open(f"{path}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not is_made(path):
                make(f"{path}.part")
                os.replace(f"{path}.part", path)
    return path


def make_in_cache(path: str, make: Callable[[str], object], is_made: Callable[[str], bool] = os.path.isfile) -> str:
    """`make_once` in the user's cache or, where that cannot be written, for this run of Ansible alone."""
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        return make_once(path, make, is_made)
    except OSError:
        return make_once(os.path.join(run_folder(), "-".join(path.split(os.sep)[-2:])), make, is_made)


def for_this_run(key: str, compute: Callable[[], bytes]) -> bytes:
    """Compute a value once for each run of Ansible."""

    def write(path: str) -> None:
        with open(path, "wb") as file:
            file.write(compute())

    name = "longshore-" + hashlib.sha256(os.fsencode(key)).hexdigest()
    with open(make_once(os.path.join(run_folder(), name), write), "rb") as file:
        return file.read()
