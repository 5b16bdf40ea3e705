"""The Galaxy package, installed outside the checkout with no Go."""

import json
import lzma
import os
import re
import shutil
import subprocess

import pytest

from .. import demo
from ..bed import docker
from ..bed.host import ROOT, need_programs

CLUSTER = [{"longshore.containers.ecs_cluster": "name=x state=present"}]

pytestmark = pytest.mark.one_core


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(["make", "dist-galaxy", f"DIST={folder}"], cwd=ROOT, check=True)
    (made,) = folder.glob("galaxy/*.tar.gz")
    return made


@pytest.fixture
def installed(package, ansible, tmp_path):
    shutil.rmtree(tmp_path / "collections")
    ansible.run("ansible-galaxy", "collection", "install", package, "-p", tmp_path / "collections").check()
    ssh_only = tmp_path / "path"
    ssh_only.mkdir()
    need_programs(ssh="openssh-client")
    for program in ("ssh", "sftp", "scp"):
        (ssh_only / program).symlink_to(shutil.which(program))
    ansible.env |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PATH": str(ssh_only)}
    return tmp_path / "collections/ansible_collections/longshore/containers"


def test_it_fits_galaxy_and_runs_the_demo(package, installed, ansible, aws, tmp_path):
    assert package.stat().st_size < 20_000_000
    index = json.loads((installed / "bundle/index.json").read_text())
    for platform in ("linux_amd64", "linux_arm64", "darwin_arm64"):
        held = [module for entry in index if entry["platform"] == platform for module in entry["modules"]]
        assert sorted(held) == sorted(path.name for path in installed.glob("modules/*")) == sorted(os.listdir(ROOT / "modules"))
    demo.check(ansible, aws)

    (program,) = (path for path in (tmp_path / "cache/longshore/bundle").iterdir() if not path.suffix)
    program.write_bytes(bytes(program.stat().st_size))
    assert [result["changed"] for result in ansible.tasks(CLUSTER).check().results] == [True]

    program.unlink()
    for archive in installed.glob("bundle/*.xz"):
        archive.write_bytes(archive.read_bytes()[:1000])
    assert "does not match its digest" in ansible.tasks(CLUSTER).results[0]["msg"]


def test_a_read_only_home_runs_the_demo_and_a_stack_over_ssh(installed, ansible, aws, ssh):
    del ansible.env["XDG_CACHE_HOME"]
    scratch = str(ansible.folder / "scratch")
    ansible.env |= {
        "HOME": "/proc/sys",
        "ANSIBLE_LOCAL_TEMP": scratch,
        "ANSIBLE_SSH_CONTROL_PATH_DIR": scratch,
    }  # Not even root can write there.
    demo.check(ansible, aws)
    (ansible.folder / "hosts.json").write_text(json.dumps({"all": {"hosts": {"node": ssh.host("root")}}}))
    (ansible.folder / "compose.yaml").write_text(f"services: {{web: {{image: '{docker.REGISTRY}/app:1', deploy: {{replicas: 0}}}}}}")
    with docker.swarm() as manager:
        stack = {"longshore.containers.docker_stack": {"name": "shop", "src": "compose.yaml"}}
        ansible.tasks([stack], "-i", "hosts.json", hosts="node", environment=manager.env).check()
        assert manager.call("GET", "/services/shop_web")["Spec"]["Name"] == "shop_web"


def test_the_readme_links_to_the_repository(installed):
    links = re.findall(r"\]\(([^)]+)\)", (installed / "README.md").read_text())
    assert len(links) > 40 and all(link.startswith(("https://", "#")) for link in links)


def test_a_host_gets_one_program_for_all_its_swarm_tasks(installed, ansible, ssh):
    (ansible.folder / "hosts.json").write_text(json.dumps({"all": {"hosts": {"node": ssh.host("root")}}}))
    tasks = [
        {"longshore.containers.docker_secret": {"for_each": [{"name": name, "data": "s3cret"} for name in "ab"]}},
        {"longshore.containers.docker_network": {"name": "front", "driver": "overlay"}},
        {"longshore.containers.docker_swarm_service": {"name": "web", "image": f"{docker.REGISTRY}/app:1", "replicas": 0}},
    ]
    with docker.swarm() as manager:
        run = ansible.tasks(tasks, "-i", "hosts.json", "-vvv", hosts="node", environment=manager.env).check()
        assert sorted(secret["Spec"]["Name"] for secret in manager.call("GET", "/secrets")) == ["a", "b"]
        assert manager.call("GET", "/services/web")["Spec"]["Name"] == "web"
    assert run.stdout.count("SSH: EXEC") == 3 + 2  # The first task's miss and upload, and then one for each.
    assert [path.name.partition("-")[0] for path in ssh.cache("root").iterdir()] == ["longshore_docker"]


def test_the_arm64_programs_run(installed, ansible, aws, tmp_path):
    need_programs(**{"qemu-aarch64": "qemu-user"})
    index = json.loads((installed / "bundle/index.json").read_text())
    unpacked = lzma.decompress((installed / "bundle/arm64.xz").read_bytes())

    def content(family, platform):
        (entry,) = (entry for entry in index if (entry["name"], entry["platform"]) == (f"longshore_{family}", platform))
        return unpacked[entry["offset"] :][: entry["size"]]

    assert {content(family, "darwin_arm64")[:8] for family in ("aws", "docker")} == {bytes.fromhex("cffaedfe0c000001")}  # Mach-O for arm64.

    def run(family, module, **args):
        program = tmp_path / family
        program.write_bytes(content(family, "linux_arm64"))
        program.chmod(0o700)
        stdin = json.dumps(args | {"_ansible_longshore_module": module})
        command = [shutil.which("qemu-aarch64"), program]
        return json.loads(subprocess.run(command, input=stdin, env=ansible.env, capture_output=True, text=True).stdout)

    assert run("aws", "ecs_cluster", name="arm", state="present")["changed"]
    assert aws.call("ecs", "DescribeClusters", clusters=["arm"])["clusters"][0]["status"] == "ACTIVE"
    assert run("docker", "docker_stack")["msg"] == "missing required arguments: name"
    assert "must be one of" in run("docker", "ecs_cluster")["msg"]
