"""Applies the module_defaults that a playbook wrote for the original modules."""

from __future__ import annotations

from typing import Any

# Groups first, then the collection whose entry for the module itself overrides them.
_AWS = (("ansible.builtin.aws", "amazon.aws.aws", "community.aws.aws"), "community.aws")
_DOCKER = (("ansible.builtin.docker", "community.docker.docker", "community.general.docker"), "community.docker")


def original_defaults(task: Any, templar: Any, module: str, task_vars: dict[str, Any]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for scope in task.module_defaults or []:  # Outermost first; an inner entry replaces an outer one whole.
        entries.update(scope)
    groups, collection = _DOCKER if module.startswith("docker_") else _AWS
    names = [name for name in entries if name.removeprefix("group/") in groups] + [f"{collection}.{module}"]

    old_core = "omit" in task_vars  # Before 2.19, omit is a variable and the entries arrive templated.
    # `omit` in the task removes a default too, and only the task as written still shows it.
    written = task.get_ds() or {}
    given = set(task.args).union(*(part for part in (written.get(task.action), written.get("args")) if isinstance(part, dict)))
    defaults: dict[str, Any] = {}
    for name in names:
        entry = entries.get(name) or {}
        if isinstance(entry, str):
            entry = templar.template(entry)
        defaults.update({key: value for key, value in entry.items() if key not in given})
    if old_core:
        return {key: value for key, value in defaults.items() if value != task_vars["omit"]}
    return dict(templar.template(defaults)) if defaults else {}
