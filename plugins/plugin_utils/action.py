"""Runs a module's binary.

Each module has a generated subclass in plugins/action. Routing them all to one plugin in
meta/runtime.yml would work too, but Ansible would then import it anew in every task's fork.
"""

from __future__ import annotations

import datetime
import json
import os
import shlex
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from subprocess import PIPE
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.release import __version__ as core_version
from ansible.utils.display import Display

from . import predictions, project_files
from .binaries import Binaries, platform_of
from .core import CoreAction, Result, hang_up
from .group_defaults import original_defaults
from .orphan import interrupted_if_orphaned
from .progress import shown_progress
from .remote_cache import run_cached
from .shell import Shell

# Gives a binary its arguments, and returns its output.
Feed = Callable[[bytes], Result]


def _plain(value: Any) -> Any:
    """Convert what JSON has no form for. Core 2.14 would refuse dates and vault values."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (set, frozenset)):
        return list(value)
    return value.decode() if isinstance(value, bytes) else str(value)


def _own_platform() -> str:
    return platform_of(f"{os.uname().sysname} {os.uname().machine}")


def _unknown_core(lacking: list[str]) -> str:
    return f"longshore.containers does not know ansible-core {core_version}, which lacks {', '.join(dict.fromkeys(lacking))}"


def _cannot_run(lacking: list[str]) -> AnsibleActionFail:
    return AnsibleActionFail(f"{_unknown_core(lacking)}. Nothing was run: upgrade the collection, or use an earlier core")


class BinaryAction(CoreAction):
    module: str
    family: str

    def run(self, tmp: None = None, task_vars: Result | None = None) -> Result:
        task_vars = task_vars or {}
        short_lacks = self.lacking_for_the_short_way()
        if (short_lacks or self.task.async_val) and (ordinary_lacks := self.lacking_for_the_ordinary_way()):
            raise _cannot_run(short_lacks + ordinary_lacks)
        if short_lacks:
            Display().warning(f"{_unknown_core(short_lacks)}. Tasks take Ansible's ordinary way for binary modules, which is slower")
        result = self.begin(task_vars)
        self._binaries = Binaries(self.module)
        args = original_defaults(self, self.module, self.family, task_vars) | self.task.args
        args = json.loads(json.dumps(args, default=_plain))
        args["_ansible_longshore_module"] = self.module  # A bundled program holds many.
        if self.module == "docker_stack":
            if project_files.holders_of_src(args) and (src_lacks := self.lacking_for_src()):
                raise _cannot_run(src_lacks)
            project_files.attach(self, args, task_vars, self._run_on_the_controller)
        if self.task.async_val:  # Its result does not come back this way.
            args["_ansible_longshore_async"] = True
        else:
            args["_ansible_longshore_register"] = bool(self.task.register)
            predictions.offer(args, self.task.check_mode)
        try:
            with interrupted_if_orphaned():
                outcome = None if short_lacks else self._run_the_short_way(args, task_vars)
                if outcome is None and (ordinary_lacks := self.lacking_for_the_ordinary_way()):
                    raise _cannot_run(ordinary_lacks)
                result |= predictions.collect(outcome or self.ship_and_run(self._binaries.get(self._platform()), args, task_vars))
            return self.hide(result) if result.pop("longshore_no_log", False) else result
        except BaseException as interruption:  # The task's timeout is no Exception.
            hang_up(interruption)
            raise
        finally:
            if "ansible_job_id" not in result:  # A job that has started removes its own arguments.
                self.remove_temporary_folder()

    def _run_the_short_way(self, args: Result, task_vars: Result) -> Result | None:
        """Run the binary where it is, or from the host's cache. None means that this cannot serve."""
        if self.task.async_val or self.becomes_unprivileged():
            return None
        if self._is_local():
            output = self._run_locally(args, task_vars)
        else:
            output = run_cached(Shell(self), self._binaries, json.dumps(self.with_ansible_keys(args, task_vars)).encode())
        if output is None:
            return None
        result = self.parse(output)
        for stream in ("stdout", "stderr"):
            if stream in result:
                result.setdefault(f"{stream}_lines", (result[stream] or "").splitlines())
        return result

    def _is_local(self) -> bool:
        return bool(self.connection.transport == "local")

    def _run_on_the_controller(self, args: bytes) -> Result:
        with self._started(self._binaries.get(_own_platform()), inherit=self._is_local()) as feed:
            return feed(args)

    def _platform(self) -> str:
        if self._is_local():
            return _own_platform()
        output = self.command("uname -sm", become=False)
        if output["rc"] != 0 or not output["stdout_lines"]:
            raise AnsibleActionFail(f"cannot tell the host's platform: uname failed: {output['stderr'].strip()}")
        return platform_of(output["stdout_lines"][-1])

    def _run_locally(self, args: Result, task_vars: Result) -> Result | None:
        binary = self._binaries.get(self._platform())
        if not os.access(binary, os.X_OK):
            return None
        with nullcontext(self._through_a_shell(binary)) if self.connection.become else self._started(binary) as feed:
            args = self.with_ansible_keys(args, task_vars)  # The binary is loading meanwhile.
            with shown_progress(args, self.task.no_log):
                return feed(json.dumps(args).encode())

    def _through_a_shell(self, binary: str) -> Feed:
        shell = Shell(self)
        return lambda args: shell.feed(lambda source: f"{shell.environment} {shlex.quote(binary)} {source}", args)

    @contextmanager
    def _started(self, binary: str, inherit: bool = True) -> Iterator[Feed]:
        """Start the binary with no shell, which is quicker and keeps `environment` out of the process list."""
        own = {str(name): str(value) for name, value in self.task_environment()[0].items()}
        environment = (dict(os.environ) | own if own else None) if inherit else own

        def feed(args: bytes) -> Result:
            stdout, stderr = process.communicate(args)
            return {"rc": process.returncode, "stdout": stdout.decode(errors="replace"), "stderr": stderr.decode(errors="replace")}

        with subprocess.Popen([binary], stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=self.playbook_folder(), env=environment) as process:
            try:
                yield feed
            finally:
                process.terminate()  # Matters when the task's timeout or Ctrl-C ends the wait.
