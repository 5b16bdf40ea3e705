"""Installs the collection outside the checkout, in each way that users can, and runs the demo from there."""

import json
import shutil
import subprocess

import pytest

from .. import demo
from ..bed.binaries import binary
from ..bed.host import ROOT

DEMO_MODULES = "ecs_cluster ecs_taskdefinition ecs_service"
NO_GO = {"PATH": "/nonexistent"}

pytestmark = pytest.mark.one_core


def make(*args):
    subprocess.run(["make", *args], cwd=ROOT, check=True)


@pytest.fixture
def install(ansible, tmp_path):
    def install(source):
        shutil.rmtree(tmp_path / "collections")
        ansible.run("ansible-galaxy", "collection", "install", source, "-p", tmp_path / "collections").check()
        go_cache = subprocess.check_output(["go", "env", "GOCACHE"], text=True).strip()
        ansible.env |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "GOCACHE": go_cache}
        return tmp_path / "collections/ansible_collections/longshore/containers"

    return install


def run_demo(ansible, aws):
    return [run.stderr.count("longshore.containers: building") for run in demo.check(ansible, aws)]


def test_binary_package(ansible, aws, install, tmp_path):
    make("dist", f"MODULES={DEMO_MODULES}", f"DIST={tmp_path}")
    installed = install(next(tmp_path.glob("longshore-containers-*.tar.gz")))
    ansible.env |= NO_GO
    assert run_demo(ansible, aws) == [0, 0, 0]

    (platform,) = (installed / "bin").iterdir()
    platform.rename(platform.with_name("darwin_amd64" if platform.name != "darwin_amd64" else "linux_amd64"))
    (result,) = ansible.tasks([{"longshore.containers.ecs_cluster": "name=x state=present"}]).results
    assert f"make dist PLATFORMS={platform.name}" in result["msg"]


def test_git_url(ansible, aws, install):
    """This sees only what is committed."""
    install(f"git+file://{ROOT}")
    assert run_demo(ansible, aws) == [3, 0, 0]


def test_source_package(ansible, aws, install, tmp_path):
    make("dist-source", f"DIST={tmp_path}", "REPOSITORY=https://example.org/ours#main")
    (package,) = tmp_path.glob("source/*.tar.gz")
    assert package.stat().st_size < 20_000_000
    installed = install(package)
    assert json.loads((installed / "MANIFEST.json").read_text())["collection_info"]["repository"] == "https://example.org/ours#main"
    assert (installed / "CHANGELOG.md").exists()
    task = [{"longshore.containers.ecs_cluster": "name={{ inventory_hostname }} state=present"}]
    (result,) = ansible.tasks(task, env=NO_GO).results
    assert "Install Go on the controller" in result["msg"]

    (tmp_path / "hosts.json").write_text(json.dumps({"all": {"hosts": {name: {"ansible_connection": "local"} for name in "abc"}}}))
    raced = ansible.tasks(task, "-i", "hosts.json", hosts="all").check()
    assert [result["changed"] for result in raced.results] == [True] * 3
    assert raced.stderr.count("longshore.containers: building ecs_cluster") == 1


@pytest.mark.parametrize("module", sorted(path.name for path in ROOT.glob("modules/*")))
def test_binary_size(module):
    assert binary(module).stat().st_size < 14e6
