"""Declares a module's options to ansible-lint, which runs a stub's main() with a task's arguments."""

from __future__ import annotations

from typing import Any

from ansible.module_utils import basic

from .core import linted_arguments


def declare(name: str, argument_spec: dict[str, dict[str, Any]], **rules: Any) -> None:
    if "for_each" in linted_arguments():  # What is required may be in the items.
        argument_spec = {option: traits | {"required": False} for option, traits in argument_spec.items()}
        rules = {kind: rule for kind, rule in rules.items() if not kind.startswith("required_")}
    module = basic.AnsibleModule(argument_spec=argument_spec, supports_check_mode=True, **rules)
    module.fail_json(msg=f"{name} is a binary that only the collection's action plugin can run")
