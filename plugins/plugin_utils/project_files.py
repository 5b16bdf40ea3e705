"""Gathers the files that a task's `src` names on the controller, for its arguments. moduleutil/ansible/controller.go is the other side."""

from __future__ import annotations

import base64
import json
from collections.abc import Callable
from pathlib import Path

from ansible.errors import AnsibleActionFail, AnsibleError

from .core import CoreAction, Result

_FILES = "_ansible_longshore_files"


def holders_of_src(args: Result) -> list[Result]:
    """Return the task, and those of its items, that deploy a project from the controller."""
    if isinstance(args.get("for_each"), str) and args["for_each"].startswith("["):  # As `ansible -a` gives it.
        args["for_each"] = json.loads(args["for_each"])
    items = args["for_each"] if isinstance(args.get("for_each"), list) else []
    holders = [holder for holder in [args, *items] if isinstance(holder, dict) and holder.get("src") and isinstance(holder["src"], str)]
    return [holder for holder in holders if holder.get("state", args.get("state")) != "absent" or (holder is args and items)]


def attach(action: CoreAction, args: Result, task_vars: Result, run_here: Callable[[bytes], Result]) -> None:
    """Make each `src` absolute, and add the files that the projects name. Only the module can tell which those are."""
    holders = holders_of_src(args)
    if not holders:
        return
    for holder in holders:
        holder["src"] = _found(action, holder["src"])
    files = args[_FILES] = {}
    while True:
        output = run_here(json.dumps(args | {"_ansible_longshore_list_files": True}).encode())
        try:
            reply = json.loads(output["stdout"])
        except ValueError as error:
            raise AnsibleActionFail(f"finding the files of src failed: {output['stderr'].strip()}") from error
        if "longshore_files" not in reply:
            raise AnsibleActionFail(reply["msg"])
        files |= reply["longshore_files"]
        pending = [path for path, entry in files.items() if entry.get("pending")]
        if not pending:
            return
        files |= {path: _prepared(action, path, task_vars) for path in pending}


def _found(action: CoreAction, src: str) -> str:
    try:
        return action.find_file(src)
    except AnsibleError as error:  # Ansible's advice is the option remote_src, which only `copy` has.
        searched = str(error).partition("\nIf you are using a module")[0]
        raise AnsibleActionFail(f"src: {searched}\nFor files on the target, leave out src and name them in compose") from None


def _prepared(action: CoreAction, path: str, task_vars: Result) -> Result:
    """Decrypt a file, render it, or both."""
    stored = Path(path).read_bytes()
    try:
        content = action.render(path, task_vars).encode() if path.endswith(".j2") else action.decrypt(stored)
    except AnsibleError as error:
        return {"error": f"{path}: {error}"}
    return {"content": base64.b64encode(content).decode(), "vaulted": stored.startswith(b"$ANSIBLE_VAULT;")}
