"""Applies the module_defaults that a playbook wrote for the original modules."""

from __future__ import annotations

from typing import Any

from .core import CoreAction

# Groups first, then the collections whose entry for the module itself overrides them.
_ORIGINALS = {
    "aws": (("ansible.builtin.aws", "amazon.aws.aws", "community.aws.aws"), ("community.aws", "amazon.aws")),
    "docker": (("ansible.builtin.docker", "community.docker.docker", "community.general.docker"), ("community.docker",)),
}


def original_defaults(action: CoreAction, module: str, family: str, task_vars: dict[str, Any]) -> dict[str, Any]:
    task = action.task
    entries: dict[str, Any] = {}
    for scope in task.module_defaults or []:  # Outermost first; an inner entry replaces an outer one whole.
        entries.update(scope)
    groups, collections = _ORIGINALS[family]
    names = [name for name in entries if name.removeprefix("group/") in groups] + [f"{home}.{module}" for home in collections]

    old_core = "omit" in task_vars  # Before 2.19, omit is a variable and the entries arrive templated.
    # `omit` in the task removes a default too, and only the task as written still shows it.
    written = action.task_as_written()
    given = set(task.args).union(*(part for part in (written.get(task.action), written.get("args")) if isinstance(part, dict)))
    defaults: dict[str, Any] = {}
    for name in names:
        entry = entries.get(name) or {}
        if isinstance(entry, str):
            entry = action.template(entry)
        defaults.update({key: value for key, value in entry.items() if key not in given})
    if old_core:
        return {key: value for key, value in defaults.items() if value != task_vars["omit"]}
    return dict(action.template(defaults)) if defaults else {}
