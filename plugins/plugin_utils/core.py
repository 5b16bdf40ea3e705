"""Every use of Ansible's private API. No other file makes one.

No import of anything private may fail at the top: that would abort the whole play.
"""

from __future__ import annotations

import importlib
import inspect
import os
import subprocess
import traceback
from contextlib import suppress
from functools import reduce
from typing import Any

from ansible import constants
from ansible.plugins.action import ActionBase
from ansible.release import __version__ as core_version

Result = dict[str, Any]

with suppress(ImportError):  # Every task's fork would otherwise import this anew to read its result.
    importlib.import_module("ansible.module_utils._internal._json._profiles._module_legacy_m2c")

# What each way of running a binary needs: attributes of the action, or module:attribute.
# After the name of a function come our arguments to it: _ for each positional one, then the keywords.
_BOTH_WAYS = (
    "_task.get_ds()",
    "_connection._shell.tmpdir",
    "_templar.template(_)",
    "_low_level_execute_command(_ in_data sudoable)",
    "_remove_tmp_path(_)",
    "ansible.constants:DEFAULT_LOCAL_TMP",
)
_SHORT_WAY = (
    "_compute_environment_string(_)",
    "_is_become_unprivileged()",
    "_is_pipelining_enabled(_)",
    "_loader.get_basedir()",
    "_make_tmp_path()",
    "_parse_returned_data",
    "_transfer_data(_ _)",
    "_update_module_args(_ _ _)",
)
_ORDINARY_WAY = (
    "_execute_module(module_args task_vars wrap_async)",
    "_supports_async",
    "ansible.executor.module_common:modify_module(module_name module_path module_args templar task_vars)",
    "ansible.plugins.action:ActionBase._configure_module(_ module_name module_args task_vars)",
)
_PROJECT_FILES = ("_find_needle(_ _)", "_loader._vault.decrypt", "_shared_loader_obj.lookup_loader")


def run_folder() -> str:
    """Return the controller's private folder for this run of Ansible."""
    return str(constants.DEFAULT_LOCAL_TMP)


def linted_arguments() -> Result:
    """Return the arguments of the task that ansible-lint is looking at. A core that cannot tell only makes it stricter."""
    load = getattr(importlib.import_module("ansible.module_utils.basic"), "_load_params", dict)
    return dict(load() or {})


def hang_up(interruption: BaseException) -> None:
    """End the process, such as ssh, that a connection was waiting for. Ansible leaves it running, and with it the binary."""
    for frame, _ in traceback.walk_tb(interruption.__traceback__):
        for process in [value for value in frame.f_locals.values() if isinstance(value, subprocess.Popen)]:
            with suppress(OSError):  # It may be sudo's, and then learns of it from its output.
                process.terminate()
            if process.stdout:
                process.stdout.close()


class CoreAction(ActionBase):
    def _has(self, path: str) -> bool:
        name, called, arguments = path.removesuffix(")").partition("(")
        module, _, attributes = name.rpartition(":")
        positional = [None] * arguments.split().count("_")
        keywords = {keyword: None for keyword in arguments.split() if keyword != "_"}
        try:
            found: Any = reduce(getattr, attributes.split("."), importlib.import_module(module) if module else self)
            if called:
                inspect.signature(found).bind(*positional, **keywords)
        except (AttributeError, ImportError, TypeError):
            return False
        return True

    def _lacking(self, needs: tuple[str, ...]) -> list[str]:
        return [path.partition("(")[0] for path in needs if not self._has(path)]

    def lacking_for_the_short_way(self) -> list[str]:
        lacking = self._lacking(_BOTH_WAYS + _SHORT_WAY)
        if lacking:
            return lacking
        try:  # Once the binary has run, it is too late to learn that its result cannot be read.
            readable = self.parse({"rc": 0, "stdout": '{"changed": true}', "stderr": ""})["changed"] is True
        except Exception as error:
            return [f"a result parser that we know ({error})"]
        return [] if readable else ["a result parser that we know"]

    def lacking_for_the_ordinary_way(self) -> list[str]:
        return self._lacking(_BOTH_WAYS + _ORDINARY_WAY)

    def lacking_for_src(self) -> list[str]:
        return self._lacking(_PROJECT_FILES)

    def begin(self, task_vars: Result) -> Result:
        self._supports_async = True  # Core 2.14 overwrites a class attribute.
        result: Result = ActionBase.run(self, None, task_vars)
        return result

    @property
    def task(self) -> Any:
        return self._task

    @property
    def connection(self) -> Any:
        return self._connection

    def find_file(self, name: str) -> str:
        """Return the absolute path of a file or folder on the controller, found as `copy` finds its `src`."""
        return os.path.abspath(str(self._find_needle("files", name)))

    def decrypt(self, vaulted: bytes) -> bytes:
        return bytes(self._loader._vault.decrypt(vaulted))

    def render(self, path: str, task_vars: Result) -> str:
        lookups = self._shared_loader_obj.lookup_loader
        lookup = lookups.get("ansible.builtin.template", loader=self._loader, templar=self._templar)
        as_text = {"convert_data": False} if tuple(map(int, core_version.split(".")[:2])) < (2, 19) else {}
        variables = task_vars | {"ansible_search_path": self._task.get_search_path()}
        return str(lookup.run([path], variables=variables, **as_text)[0] or "")

    def hide(self, result: Result) -> Result:
        """Keep a result from being printed, as no_log does. Old cores go by the task, and new ones by the result."""
        self._task.no_log = True
        return result | {"_ansible_no_log": True}

    def task_as_written(self) -> Result:
        return self._task.get_ds() or {}

    def template(self, value: Any) -> Any:
        return self._templar.template(value)

    def playbook_folder(self) -> str:
        return str(self._loader.get_basedir())

    def becomes_unprivileged(self) -> bool:
        return bool(self._is_become_unprivileged())

    def pipelines(self) -> bool:
        return bool(self._is_pipelining_enabled("new"))

    def with_ansible_keys(self, args: Result, task_vars: Result) -> Result:
        args = dict(args)
        self._update_module_args(self._task.action, args, task_vars)
        return args

    def task_environment(self) -> tuple[Result, str]:
        """Return the task's `environment`, as a dict and as the prefix of a command."""
        variables: Result = {}
        return variables, self._compute_environment_string(variables)

    def command(self, line: str, stdin: bytes | None = None, become: bool = True) -> Result:
        output: Result = self._low_level_execute_command(line, in_data=stdin, sudoable=become)
        return output

    def put_in_temporary_folder(self, name: str, data: bytes) -> str:
        folder = self._connection._shell.tmpdir or self._make_tmp_path()
        return str(self._transfer_data(f"{folder.rstrip('/')}/{name}", data))

    def remove_temporary_folder(self) -> None:
        self._remove_tmp_path(self._connection._shell.tmpdir)

    def parse(self, output: Result) -> Result:
        """Turn a command's output into a result, without the keys that only Ansible may set."""
        profile = ["legacy"] if "profile" in inspect.signature(self._parse_returned_data).parameters else []
        parsed = self._parse_returned_data(output, *profile)
        if not isinstance(parsed, dict):  # From core 2.21.
            parsed.remove_internal_keys()
            return dict(parsed.as_result_dict(for_round_trip=True))
        importlib.import_module("ansible.vars.clean").remove_internal_keys(parsed)
        return parsed

    def ship_and_run(self, binary: str, args: Result, task_vars: Result) -> Result:
        """Have Ansible copy the binary and an args file, as for any binary module."""
        self._binary = binary
        wrap_async = bool(self._task.async_val) and not getattr(self._connection, "has_native_async", False)
        # Mitogen lays a class over this one, with its own versions of these three methods, which know only Python modules.
        self._configure_module = self._configure_binary
        self._is_pipelining_enabled: Any = lambda *_, **__: False
        result: Result = ActionBase._execute_module(self, module_args=args, task_vars=task_vars, wrap_async=wrap_async)
        return result

    def _configure_binary(self, module_name: str, module_args: Result, task_vars: Result) -> Any:
        """Ship the binary in the place of the stub, for which Ansible would look for Python."""
        if module_name != self._task.action:
            return ActionBase._configure_module(self, module_name=module_name, module_args=module_args, task_vars=task_vars)
        built = importlib.import_module("ansible.executor.module_common").modify_module(
            module_name=module_name, module_path=self._binary, module_args=module_args, templar=self._templar, task_vars=task_vars
        )
        if isinstance(built, tuple):  # Before core 2.19.
            data, style, shebang = built
            return style, shebang, data, self._binary
        return built, self._binary
