"""Runs a command on the task's host and gets data to it, never on a command line."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from typing import Any

from .core import CoreAction

Output = dict[str, Any]

_FORCED_TERMINAL = re.compile(r"(^|\s)-[46AaCfGgKkMNnqsVvXxYy]*t|(?i:requesttty[\s=]+(yes|force))")
_SUDO_WANTS_TERMINAL = re.compile(r"must have a tty|no tty present|terminal is required")


class Shell:
    def __init__(self, action: CoreAction) -> None:
        self._action = action
        self._connection = action.connection
        self._use_stdin = self._stdin_arrives()
        self._sent: dict[bytes, str] = {}
        _, self.environment = action.task_environment()

    def _stdin_arrives(self) -> bool:
        if not self._connection.has_pipelining or self._terminal_is_forced():
            return False
        become = self._connection.become
        if not become:
            return True
        # With a password and no pipelining, a local become drops stdin and the binary would wait forever.
        has_password = bool(self._action.get_become_option("become_pass"))
        return self._action.pipelines() or (become.name == "sudo" and not has_password)

    def _terminal_is_forced(self) -> bool:
        if self._connection.transport != "ssh":
            return False
        options = (self._connection.get_option(name) or "" for name in ("ssh_args", "ssh_common_args", "ssh_extra_args"))
        return any(_FORCED_TERMINAL.search(text) for text in options)

    def feed(self, command: Callable[[str], str], data: bytes) -> Output:
        """Run a command that reads data. It is given a redirection to put after its reader, or "" for stdin."""
        if self._use_stdin:
            output = self._action.command(command(""), stdin=data)
            if output["stdout"].strip() or not _SUDO_WANTS_TERMINAL.search(output["stderr"]):
                return output
            self._use_stdin = False  # sudo has requiretty, and ran nothing.
        return self._action.command(command(f"<{shlex.quote(self._file_with(data))}"))

    def _file_with(self, data: bytes) -> str:
        """Put data in the task's private temporary folder, which the action removes."""
        if data not in self._sent:
            self._sent[data] = self._action.put_in_temporary_folder(f"input{len(self._sent)}", data)
        return self._sent[data]
