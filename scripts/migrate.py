#!/usr/bin/env python3
"""Report which tasks in a tree of playbooks and roles would move to longshore.containers, and what would behave differently.

With --write, change just the module names; comments and layout stay as they are.
Needs PyYAML, which every Python that runs Ansible has.
"""

from __future__ import annotations

import argparse
import configparser
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent
COLLECTION = "longshore.containers"
ORIGINALS = ("community.aws", "community.docker", "amazon.aws")
# Names that Ansible redirects to the originals.
OLD_HOMES = ("", "ansible.builtin", "ansible.legacy", "community.general")
# Only these look in library/.
LOCAL_HOMES = ("", "ansible.legacy")
NOT_MODULES = {".md", ".rst", ".txt", ".yml", ".yaml", ".pyc", ".bak", ".orig"}
# What a module that stays needs on its host. The first match counts.
PYTHON_LIBRARIES = {
    "docker_compose_v2*": "",
    "docker_context_info": "",
    "docker_image_build": "",
    "current_container_facts": "",
    "ec2_metadata_facts": "",
    "docker_compose": "docker and docker-compose",
    "docker_service": "docker and docker-compose",
    "docker_image_facts": "docker",
    "docker_*": "requests (docker before community.docker 3)",
    "*": "boto3 and botocore",
}
NO_ORIGINAL = {
    "application_autoscaling_schedule",
    "batch_info",
    "batch_job",
    "docker_swarm_run",
    "ecs_cluster_info",
    "ecs_ecr_login_info",
    "ecs_schedule",
    "ecs_task_info",
}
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

    @property
    def home(self) -> str:
        return self.name.rpartition(".")[0]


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


def read_short_names() -> dict[str, str]:
    """Map each short name of the originals, and of amazon.aws beneath them, to its collection."""
    listed = yaml.safe_load((ROOT / "scripts/short_names.yml").read_text(encoding="utf-8"))
    return {name: collection for collection, names in listed.items() for name in names.split()}


@cache
def configured_folders(project: Path, setting: str) -> list[Path]:
    config = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=(";",))
    config.read(project / "ansible.cfg", encoding="utf-8-sig")
    paths = config.get("defaults", setting, fallback="").split(os.pathsep)
    return [project / os.path.expanduser(os.path.expandvars(path.strip())) for path in paths if path]


@cache
def modules_provided(folder: Path, for_role: bool) -> dict[str, Path]:
    """Map the modules that a folder's own libraries give to the files below it."""
    # A role's library also serves the rest of a play that uses the role.
    owners = [folder, *folder.glob("roles/*"), *(role for roles in configured_folders(folder, "roles_path") for role in roles.glob("*"))]
    if for_role:  # The playbook that uses it may be in a folder beside roles/.
        owners += folder.glob("*")
    files = [file for owner in owners for file in owner.glob("library/*")]
    for library in configured_folders(folder, "library"):  # Ansible looks deeper into these.
        files += [file for pattern in ("*", "*/*", "*/*/*") for file in library.glob(pattern)]
    return {file.stem.removeprefix("_"): file for file in sorted(files) if file.is_file() and file.suffix not in NOT_MODULES}


def own_module(path: Path, name: str) -> Path | None:
    """Find a module that the project provides to a file, looking upwards as far as the top of its repository."""
    path = Path(os.path.abspath(path))
    for folder in path.parents:
        provided = modules_provided(folder, folder / "roles" in path.parents)
        if name in provided or (folder / ".git").exists():
            return provided.get(name)
    return None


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


def yaml_files(path: Path, skipped: list[Path]) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for folder, subfolders, names in os.walk(path):
        left_out = {name for name in subfolders if name.startswith(".") or name in NOT_OURS_TO_EDIT}
        skipped += [Path(folder, name) for name in sorted(left_out)]
        subfolders[:] = sorted(set(subfolders) - left_out)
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
        self.short_names = read_short_names()
        self.libraries: Counter[str] = Counter()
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
        except (OSError, UnicodeDecodeError, yaml.YAMLError, configparser.Error, RecursionError) as error:
            self.unreadable += 1
            print(f"{path}: left as it is: {' '.join(str(error).split())}", file=sys.stderr)

    def report(self, path: Path, use: Use) -> bool:
        """Print what becomes of a use, and return whether it moves."""
        name = use.short_name
        known = name in self.modules or name in self.short_names
        own = own_module(path, name) if known and use.home in LOCAL_HOMES else None
        if own:
            print(f"{path}:{use.line}: {use.name} is left alone: the project provides it as {own}")
            return False
        if name not in self.modules or use.home not in (*ORIGINALS, *OLD_HOMES):
            self.report_staying(path, use)
            return False
        module = self.modules[name]
        print(f"{path}:{use.line}: {use.name} -> {COLLECTION}.{name}")
        spellings = {*use.options, *(f"{option}={value}" for option, value in use.options.items())}
        for difference in self.differences:
            if difference.concerns(module) and (matched := [option for option in difference.options if option in spellings]):
                print(f"    {', '.join(matched)}: {difference.text}")
        return True

    def report_staying(self, path: Path, use: Use) -> None:
        collection = use.home.removeprefix("group/")
        if use.home in OLD_HOMES:
            collection = self.short_names.get(use.short_name, "")
        if collection not in self.short_names.values():
            return
        self.staying += 1
        also = " and community.general" if use.home == "community.general" else ""
        print(f"{path}:{use.line}: {use.name} stays, so keep {collection}{also} installed")
        needed = next(library for pattern, library in PYTHON_LIBRARIES.items() if fnmatchcase(use.short_name, pattern))
        if needed and not use.home.startswith("group/"):
            self.libraries[needed] += 1

    def summary(self) -> None:
        for module in sorted(set(self.moving)):
            for difference in self.differences:
                if difference.concerns(module) and not difference.options:
                    print(f"any {module} task: {difference.text}")
        for library, count in sorted(self.libraries.items()):
            print(f"Python libraries still needed on the hosts: {library}, for {count} that stay")
        if not self.libraries:
            print("Python libraries: after the move, no Docker or AWS module of the originals in the files read needs one on the hosts")
        print("Only modules are counted. A lookup, inventory, connection or other plugin of the originals still needs its collection")
        verb = "moved" if self.write else "would move (use --write)"
        print(f"{len(self.moving)} {verb}, {self.staying} stay, {self.unreadable} files could not be handled")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="playbooks, or folders to search")
    parser.add_argument("--write", action="store_true", help="rewrite the module names in place")
    arguments = parser.parse_args()
    scan = Scan(arguments.write)
    skipped: list[Path] = []
    files = {file.resolve(): file for path in arguments.paths for file in yaml_files(path, skipped)}
    for file in files.values():
        scan.file(file)
    named = {path.resolve() for path in arguments.paths}
    for folder in dict.fromkeys(skipped):
        if folder.resolve() not in named:
            kind = "hidden folder" if folder.name.startswith(".") else "installed packages"
            print(f"{folder}: skipped ({kind}); name it as a PATH to have it read")
    scan.summary()
    return 1 if scan.unreadable else 0


if __name__ == "__main__":
    sys.exit(main())
