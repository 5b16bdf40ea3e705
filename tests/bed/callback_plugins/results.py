"""Prints each task's result as a line of JSON, with the task's name, host and duration under `_task`."""

import json
import time

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "results"

    def v2_playbook_on_task_start(self, task, is_conditional):
        self._started = time.perf_counter()

    def _print(self, result, failed):
        task = {"name": result._task.name, "host": result._host.name, "seconds": time.perf_counter() - self._started}
        self._display.display("RESULT " + json.dumps({**result._result, "failed": failed, "_task": task}, default=str))

    def v2_runner_on_ok(self, result):
        self._print(result, False)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self._print(result, True)

    def v2_runner_on_unreachable(self, result):
        self._print(result, True)
