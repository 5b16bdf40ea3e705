"""Runs a module's binary.

Each module has a generated subclass in plugins/action. Routing them all to one plugin in
meta/runtime.yml would work too, but Ansible would then import it anew in every task's fork.
"""

from __future__ import annotations

import inspect
import json
import os
import shlex
import subprocess
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.executor import module_common
from ansible.parsing.ajson import AnsibleJSONEncoder
from ansible.plugins.action import ActionBase
from ansible.vars.clean import remove_internal_keys

from .binaries import Binaries, platform_of
from .group_defaults import original_defaults
from .progress import shown_progress
from .remote_cache import run_cached
from .shell import Shell

Result = dict[str, Any]


class BinaryAction(ActionBase):
    module: str

    def run(self, tmp: None = None, task_vars: Result | None = None) -> Result:
        self._supports_async = True  # Core 2.14 overwrites a class attribute.
        task_vars = task_vars or {}
        result: Result = super().run(tmp, task_vars)
        self._binaries = Binaries(self.module)
        args = original_defaults(self._task, self._templar, self.module, task_vars) | self._task.args
        # Dates and vault values become plain JSON here; core 2.14 would refuse them.
        args = json.loads(json.dumps(args, cls=AnsibleJSONEncoder, vault_to_text=True))
        try:
            return result | (self._run_the_short_way(dict(args), task_vars) or self._run_the_ordinary_way(args, task_vars))
        finally:
            if not self._task.async_val:
                self._remove_tmp_path(self._connection._shell.tmpdir)

    def _run_the_short_way(self, args: Result, task_vars: Result) -> Result | None:
        """Run the binary where it is, or from the host's cache. None means that this cannot serve."""
        if self._task.async_val or self._is_become_unprivileged():
            return None
        self._update_module_args(self._task.action, args, task_vars)
        output = self._run_locally(args) if self._is_local() else run_cached(Shell(self), self._binaries, json.dumps(args).encode())
        if output is None:
            return None
        needs_profile = "profile" in inspect.signature(self._parse_returned_data).parameters
        result: Result = self._parse_returned_data(output, *(["legacy"] if needs_profile else []))
        remove_internal_keys(result)
        for stream in ("stdout", "stderr"):
            if stream in result:
                result.setdefault(f"{stream}_lines", (result[stream] or "").splitlines())
        return result

    def _is_local(self) -> bool:
        return bool(self._connection.transport == "local")

    def _platform(self) -> str:
        if self._is_local():
            return platform_of(f"{os.uname().sysname} {os.uname().machine}")
        output = self._low_level_execute_command("uname -sm", sudoable=False)
        if output["rc"] != 0 or not output["stdout_lines"]:
            raise AnsibleActionFail(f"cannot tell the host's platform: uname failed: {output['stderr'].strip()}")
        return platform_of(output["stdout_lines"][-1])

    def _run_locally(self, args: Result) -> Result | None:
        binary = self._binaries.get(self._platform())
        if not os.access(binary, os.X_OK):
            return None
        with shown_progress(args, self._task.no_log):
            if not self._connection.become:
                return self._spawn(binary, json.dumps(args).encode())
            shell = Shell(self)
            return shell.feed(lambda source: f"{shell.environment} {shlex.quote(binary)} {source}", json.dumps(args).encode())

    def _spawn(self, binary: str, args: bytes) -> Result:
        """Start the binary with no shell, which is quicker and keeps `environment` out of the process list."""
        environment: Result = {}
        self._compute_environment_string(environment)
        with subprocess.Popen(
            [binary],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self._loader.get_basedir(),
            env=os.environ | {str(name): str(value) for name, value in environment.items()},
        ) as process:
            try:
                stdout, stderr = process.communicate(args)
            finally:
                process.terminate()  # Matters when the task's timeout or Ctrl-C ends the wait.
        return {"rc": process.returncode, "stdout": stdout.decode(errors="replace"), "stderr": stderr.decode(errors="replace")}

    def _run_the_ordinary_way(self, args: Result, task_vars: Result) -> Result:
        """Have Ansible copy the binary and an args file, as for any binary module."""
        wrap_async = bool(self._task.async_val) and not self._connection.has_native_async
        self._binary = self._binaries.get(self._platform())
        result: Result = self._execute_module(module_args=args, task_vars=task_vars, wrap_async=wrap_async)
        return result

    def _configure_module(self, module_name: str, module_args: Result, task_vars: Result) -> Any:
        """Ship the binary in the place of the stub, for which Ansible would look for Python."""
        if module_name != self._task.action:
            return super()._configure_module(module_name=module_name, module_args=module_args, task_vars=task_vars)
        built = module_common.modify_module(
            module_name=module_name, module_path=self._binary, module_args=module_args, templar=self._templar, task_vars=task_vars
        )
        if isinstance(built, tuple):  # Before core 2.19.
            data, style, shebang = built
            return style, shebang, data, self._binary
        return built, self._binary
