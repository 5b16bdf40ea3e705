#!/usr/bin/env python3
"""Report which tasks in a tree of playbooks and roles would move to longshore.containers, and what would behave differently.

With --write, change just the module names; comments and layout stay as they are.
Needs PyYAML, which every Python that runs Ansible has.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
COLLECTION = "longshore.containers"
ORIGINALS = ("community.aws", "community.docker")
# Names that Ansible redirects to the originals.
OLD_HOMES = ("", "ansible.builtin", "ansible.legacy", "community.general")
NO_ORIGINAL = {"batch_info", "batch_job", "ecs_cluster_info"}
TASK_LISTS = ("pre_tasks", "tasks", "post_tasks", "handlers", "block", "rescue", "always")
NOT_OURS_TO_EDIT = {"ansible_collections", "node_modules", "site-packages"}


@dataclass(frozen=True)
class Difference:
    modules: list[str]
    options: list[str]  # Each a name, or name=value.
    text: str

    def concerns(self, module: str) -> bool:
        return any(fnmatchcase(module, pattern) for pattern in self.modules)


@dataclass(frozen=True)
class Use:
    """A place where a file names a module."""

    offset: int
    line: int
    name: str
    options: dict[str, str]

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


def read_modules() -> dict[str, str]:
    """Map each name that can move, old ones too, to its module."""
    modules = {}
    for stub in (ROOT / "plugins/modules").glob("*.py"):
        older = re.search(r"An older name of C\((\w+)\)", stub.read_text(encoding="utf-8"))
        modules[stub.stem] = older[1] if older else stub.stem
    return {name: module for name, module in modules.items() if module not in NO_ORIGINAL}


def read_differences() -> list[Difference]:
    """The manual's tables are the one list of differences."""
    differences = []
    for line in (ROOT / "docs/migrating.md").read_text(encoding="utf-8").splitlines():
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
        if len(cells) == 4 and cells[0].startswith("`"):
            modules, options = (re.findall(r"`([^`]+)`", cell) for cell in cells[:2])
            differences.append(Difference(modules, options, f"before: {cells[2]}. Now: {cells[3]}."))
    return differences


def entries(node: yaml.Node | None, seen: tuple[yaml.Node, ...] = ()) -> list[tuple[yaml.Node, yaml.Node]]:
    """Return a mapping's keys and values, with those that it merges in."""
    if not isinstance(node, yaml.MappingNode) or node in seen:
        return []
    found = []
    for key, value in node.value:
        if key.value == "<<":
            for merged in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                found += entries(merged, (*seen, node))
        elif isinstance(key, yaml.ScalarNode):
            found.append((key, value))
    return found


def options_in(node: yaml.Node | None) -> dict[str, str]:
    if isinstance(node, yaml.ScalarNode):
        return dict(re.findall(r"(\w+)=(\S*)", node.value))
    options = {}
    for key, value in entries(node):
        options[key.value] = value.value if isinstance(value, yaml.ScalarNode) else ""
        options.update({f"{key.value}.{inner.value}": "" for inner, _ in entries(value)})
    return options


def use_at(node: yaml.Node, text: str, options: dict[str, str]) -> Iterator[Use]:
    """Yield the module that a key, or the first word of a value, names."""
    if isinstance(node, yaml.ScalarNode) and node.value.split():
        name = node.value.split()[0]
        # The node's text may start with an anchor, a tag or a quote.
        written = re.compile(rf"(?<![\w.&!]){re.escape(name)}(?![\w.])").search(text, node.start_mark.index, node.end_mark.index)
        if written:
            yield Use(written.start(), text.count("\n", 0, written.start()) + 1, name, options)


def uses_in(node: yaml.Node | None, text: str, seen: set[int]) -> Iterator[Use]:
    """Walk a list of plays or tasks. Variables and arguments are not entered, so their keys are never taken for modules."""
    if not isinstance(node, yaml.SequenceNode) or id(node) in seen:
        return
    seen.add(id(node))
    for task in node.value:
        keywords = {key.value: value for key, value in entries(task)}
        extra = options_in(keywords.get("args"))
        for key, value in entries(task):
            if key.value in TASK_LISTS:
                yield from uses_in(value, text, seen)
            elif key.value == "module_defaults":
                for scope in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    for name, defaults in entries(scope):
                        yield from use_at(name, text, options_in(defaults))
            elif key.value in ("action", "local_action"):
                named = next((inner for name, inner in entries(value) if name.value == "module"), value)
                yield from use_at(named, text, extra | options_in(value) | options_in(named))
            else:
                yield from use_at(key, text, extra | options_in(value))


def yaml_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name not in NOT_OURS_TO_EDIT)
        yield from (Path(folder, name) for name in sorted(names) if name.endswith((".yml", ".yaml")))


def replace_file(path: Path, text: str) -> None:
    """Swap the whole file at once, so that an interruption cannot leave half of it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".longshore-") as folder:
        new, status = Path(folder, path.name), path.stat()
        new.write_bytes(text.encode("utf-8"))
        with suppress(OSError):  # The group goes first: only root can keep another's ownership, and not everywhere.
            os.chown(new, -1, status.st_gid)
            os.chown(new, status.st_uid, -1)
        shutil.copymode(path, new)
        new.replace(path)


class Scan:
    def __init__(self, write: bool) -> None:
        self.write = write
        self.modules = read_modules()
        self.differences = read_differences()
        self.moving: list[str] = []
        self.staying = 0
        self.unreadable = 0

    def file(self, path: Path) -> None:
        try:
            text = path.read_bytes().decode("utf-8")
            documents = list(yaml.compose_all(text, Loader=yaml.SafeLoader))
            uses = {use.offset: use for document in documents for use in uses_in(document, text, set())}
            moves = [use for _, use in sorted(uses.items()) if self.report(path, use)]
            for use in reversed(moves):
                text = f"{text[: use.offset]}{COLLECTION}.{use.short_name}{text[use.offset + len(use.name) :]}"
            if self.write and moves:
                replace_file(path.resolve(), text)
            self.moving += [self.modules[use.short_name] for use in moves]
        except (OSError, UnicodeDecodeError, yaml.YAMLError, RecursionError) as error:
            self.unreadable += 1
            print(f"{path}: left as it is: {' '.join(str(error).split())}", file=sys.stderr)

    def report(self, path: Path, use: Use) -> bool:
        """Print what becomes of a use, and return whether it moves."""
        home, _, name = use.name.rpartition(".")
        if name not in self.modules or home not in (*ORIGINALS, *OLD_HOMES):
            if home.removeprefix("group/") in ORIGINALS:
                self.staying += 1
                print(f"{path}:{use.line}: {use.name} stays, so keep {home.removeprefix('group/')} installed")
            return False
        module = self.modules[name]
        print(f"{path}:{use.line}: {use.name} -> {COLLECTION}.{name}")
        spellings = {*use.options, *(f"{option}={value}" for option, value in use.options.items())}
        for difference in self.differences:
            if difference.concerns(module) and (matched := [option for option in difference.options if option in spellings]):
                print(f"    {', '.join(matched)}: {difference.text}")
        return True

    def summary(self) -> None:
        for module in sorted(set(self.moving)):
            for difference in self.differences:
                if difference.concerns(module) and not difference.options:
                    print(f"any {module} task: {difference.text}")
        verb = "moved" if self.write else "would move (use --write)"
        print(f"{len(self.moving)} {verb}, {self.staying} stay, {self.unreadable} files could not be handled")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="playbooks, or folders to search")
    parser.add_argument("--write", action="store_true", help="rewrite the module names in place")
    arguments = parser.parse_args()
    scan = Scan(arguments.write)
    files = {file.resolve(): file for path in arguments.paths for file in yaml_files(path)}
    for file in files.values():
        scan.file(file)
    scan.summary()
    return 1 if scan.unreadable else 0


if __name__ == "__main__":
    sys.exit(main())
