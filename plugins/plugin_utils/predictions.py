"""Remembers, for one run of Ansible, what tasks in check mode would have written, so that later ones can follow."""

from __future__ import annotations

import json
import os
from typing import Any

from .core import run_folder


def _path() -> str:
    return os.path.join(run_folder(), "longshore-predictions")


def offer(args: dict[str, Any], check_mode: bool) -> None:
    """Add the predictions so far to a task's arguments. A real run gets them too, to say which no longer hold."""
    known: dict[str, Any] = {}
    if os.path.exists(_path()):
        with open(_path()) as lines:
            for line in lines:
                if line.endswith("\n"):  # Another fork may be writing the last one.
                    known |= json.loads(line)
    if known or check_mode:
        args["_ansible_longshore_predictions"] = {key: value for key, value in known.items() if value is not None}


def collect(result: dict[str, Any]) -> dict[str, Any]:
    """Take a task's own predictions out of its result, and keep them."""
    if news := result.pop("longshore_predictions", None):
        with open(_path(), "a") as lines:
            lines.write(json.dumps(news) + "\n")
    return result
