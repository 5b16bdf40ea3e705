"""A later ansible-core may drop anything private. Each name is renamed in turn, throughout a copy of the newest core."""

import ast
import json
import re
import subprocess

import pytest

from ..bed.host import ROOT

UTILITIES = ROOT / "plugins/plugin_utils"
PUBLIC_IMPORTS = {"ansible.errors", "ansible.module_utils", "ansible.release", "ansible.utils.display"}
CREATE = {"longshore.containers.ecs_cluster": {"name": "prod", "state": "present"}, "ignore_errors": True}


def private_names(path):
    """Return the private attributes that a file uses and does not define."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    attributes = [node for node in nodes if isinstance(node, ast.Attribute) and re.match(r"_[a-z]", node.attr)]
    own = {node.attr for node in attributes if isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return {node.attr for node in attributes} - own


# The last ones have no underscore, or core.py overrides them. Ansible computes the name _shell, so its tmpdir goes instead.
NAMES = sorted(private_names(UTILITIES / "core.py") - {"_shell"})
NAMES += ["_configure_module", "_supports_async", "DEFAULT_LOCAL_TMP", "as_result_dict", "get_basedir", "get_ds"]
NAMES += ["has_native_async", "modify_module", "remove_internal_keys", "tmpdir"]
ONLY_FOR_THE_ORDINARY_WAY = {"_configure_module", "_execute_module", "_supports_async", "has_native_async", "modify_module"}
ONLY_FOR_SRC = {"_find_needle", "_shared_loader_obj", "_vault"}

pytestmark = [pytest.mark.one_core, pytest.mark.newest_core]


def test_only_one_file_uses_it():
    for path in set(UTILITIES.glob("*.py")) - {UTILITIES / "core.py"}:
        assert private_names(path) == set(), path
        assert set(re.findall(r"^\s*(?:from|import) (ansible\S*)", path.read_text(), re.MULTILINE)) <= PUBLIC_IMPORTS, path


def edit_throughout(ansible, name, pattern, replacement):
    """Point `ansible` at a copy of its core with an edit in every file that has a name, and return the core's version."""
    original, copy = ansible.programs.parent / "root/usr/lib/python3/dist-packages", ansible.folder / "core"
    subprocess.run(["cp", "-as", original, copy], check=True)
    for found in subprocess.check_output(["grep", "-rlw", "--include=*.py", "--include=base.yml", name], cwd=original, text=True).split():
        (copy / found).unlink()
        (copy / found).write_text(re.sub(pattern, replacement, (original / found).read_text()))
    for module in [*copy.rglob(name), *copy.rglob(f"{name}.py")]:
        module.rename(module.with_stem(f"{name}_moved"))
    command = ansible.folder / "ansible-playbook"
    command.write_text((ansible.programs / command.name).read_text().replace(str(original), str(copy)))
    command.chmod(0o755)
    ansible.programs = ansible.folder
    return re.search(r"__version__ = '(.+)'", (original / "ansible/release.py").read_text())[1]


EDITS = {name: (name, rf"\b{name}\b", f"{name}_moved") for name in NAMES}
EDITS["another signature"] = ("_update_module_args", r"(def _update_module_args\(\s*self,|self\._update_module_args\()", r"\1 __name__,")


@pytest.mark.parametrize(("name", "pattern", "replacement"), EDITS.values(), ids=EDITS)
def test_a_core_without(ansible, aws, name, pattern, replacement):
    version = edit_throughout(ansible, name, pattern, replacement)
    task = CREATE | {"async": 60, "poll": 1} if name in ONLY_FOR_THE_ORDINARY_WAY else CREATE
    if name in ONLY_FOR_SRC:
        task = {"longshore.containers.docker_stack": {"name": "shop", "src": "."}, "ignore_errors": True}
    (ansible.folder / "play.yml").write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "tasks": [task, {"debug": None}]}]))
    run = ansible.playbook("play.yml").check()
    said = " ".join((run.stdout + run.stderr).split())
    assert "Hello world!" in said, "the play must go on"
    if aws.call("ecs", "ListClusters")["clusterArns"]:
        assert "changed=1" in said and "ignored=0" in said
        assert name == "has_native_async" or re.search(rf"WARNING.*ansible-core {version}, which lacks .*{name}.*ordinary way", said)
    else:
        assert re.search(rf"ansible-core {version}, which lacks .*{name}.*Nothing was run", said), said
        assert aws.calls() == []
