import hashlib
import json
import os
import shutil

import pytest

from ..bed.host import ROOT, fetched
from ..bed.ssh import PASSWORD

CREATE = {"longshore.containers.ecs_cluster": {"name": "prod", "state": "present", "secret_key": "canary-secret"}}


@pytest.fixture
def run(ansible, aws):
    """Run tasks on hosts, given as name=variables. The module finds AWS through the play's `environment`."""

    def run(tasks, *args, **hosts):
        inventory = ansible.folder / "hosts.json"
        inventory.write_text(json.dumps({"all": {"hosts": hosts}}))
        python = {"ANSIBLE_PYTHON_INTERPRETER": "/usr/bin/python3"}
        return ansible.tasks(tasks, "-i", inventory, *args, hosts="all", environment=aws.env, env=python, timeout=120)

    return run


def changes(run):
    return [result["changed"] for result in run.check().results]


def assert_whole(cache):
    (binary,) = cache.iterdir()
    assert binary.name == f"ecs_cluster-{hashlib.sha256(binary.read_bytes()).hexdigest()}"
    assert (binary.stat().st_mode & 0o777, cache.stat().st_mode & 0o777) == (0o700, 0o700)
    return binary


def test_cold_warm_and_truncated(run, ssh, aws):
    assert changes(run([CREATE], node=ssh.host("plain"))) == [True]
    assert aws.call("ecs", "DescribeClusters", clusters=["prod"])["clusters"][0]["status"] == "ACTIVE"
    binary = assert_whole(ssh.cache("plain"))

    warm = run([CREATE], "-vvv", node=ssh.host("plain"))
    assert changes(warm) == [False]
    assert warm.stdout.count("SSH: EXEC") == 1
    assert "canary-secret" not in warm.stdout

    binary.write_bytes(binary.read_bytes()[:100_000])
    assert changes(run([CREATE], node=ssh.host("plain"))) == [False]
    assert_whole(ssh.cache("plain"))


@pytest.mark.one_core
@pytest.mark.parametrize("unnoticed", [False, True], ids=["overwritten", "rotted"])
def test_a_corrupt_binary_of_the_right_size_is_replaced(run, ssh, unnoticed):
    run([CREATE], node=ssh.host("plain")).check()
    binary = assert_whole(ssh.cache("plain"))
    content, status = binary.read_bytes(), binary.stat()
    if unnoticed:
        binary.write_bytes(content[:4096].ljust(len(content), b"\0"))
        os.utime(binary, ns=(status.st_atime_ns, status.st_mtime_ns))
    else:  # It would still run, and get its result wrong.
        binary.write_bytes(content.replace(b"clusterName", b"clusterNamf"))
    (result,) = run([CREATE], node=ssh.host("plain")).check().results
    assert (result["changed"], result["cluster"]["clusterName"]) == (False, "prod")
    assert_whole(ssh.cache("plain"))


def test_ten_forks_race_for_one_cache_through_delegate_to(run, ssh):
    hosts = {f"app{n}": {"ansible_connection": "local"} for n in range(10)}
    task = {"longshore.containers.ecs_cluster": "name={{ inventory_hostname }} state=present", "delegate_to": "node"}
    assert changes(run([task], "--forks=10", "--limit=app*", node=ssh.host("plain"), **hosts)) == [True] * 10
    assert_whole(ssh.cache("plain"))


def test_delegate_to_localhost_uploads_nothing(run, ssh):
    assert changes(run([CREATE | {"delegate_to": "localhost"}], node=ssh.host("exotic"))) == [True]
    assert not ssh.cache("exotic").exists()


@pytest.mark.parametrize(
    ("user", "variables"),
    [
        pytest.param("plain", {}, id="sudo"),
        pytest.param("asked", {"ansible_become_password": PASSWORD}, id="password"),
        pytest.param("asked", {"ansible_become_password": PASSWORD, "ansible_pipelining": True}, id="password-pipelined"),
        pytest.param("ttyonly", {}, id="requiretty"),
        pytest.param("plain", {"ansible_ssh_extra_args": "-tt"}, id="forced-terminal"),
    ],
)
def test_become_root_has_a_cache_of_its_own(run, ssh, user, variables):
    assert changes(run([CREATE | {"become": True}] * 2, node=ssh.host(user, **variables))) == [True, False]
    assert assert_whole(ssh.cache("root")).owner() == "root"
    assert not ssh.cache(user).exists()
    assert not list(ssh.folder.glob(f"home/{user}/.ansible/tmp/*")), "the args file was left behind"


@pytest.mark.one_core
def test_root_does_not_trust_another_users_home(run, ssh):
    run([CREATE], node=ssh.host("plain")).check()
    binary = assert_whole(ssh.cache("plain"))
    binary.write_bytes(b"#!/bin/sh\necho '{\"failed\": true}'\nexit\n".ljust(binary.stat().st_size))
    keep_home = ssh.host("plain", ansible_become_flags=f"-n HOME={ssh.folder}/home/plain")
    assert changes(run([CREATE | {"become": True}], node=keep_home)) == [False]


@pytest.mark.parametrize(
    ("user", "keywords"),
    [
        pytest.param("plain", {"become": True, "become_user": "asked"}, id="unprivileged-become"),
        pytest.param("plain", {"async": 60, "poll": 1}, id="async"),
        pytest.param("noexec", {"vars": {"ansible_remote_tmp": "/var/tmp"}}, id="noexec-home"),
    ],
)
def test_the_ordinary_way(run, ssh, user, keywords):
    results = run([CREATE | keywords] * 2, node=ssh.host(user)).check().results
    assert [(result["changed"], result["cluster"]["clusterName"]) for result in results] == [(True, "prod"), (False, "prod")]


def test_no_python(run, ssh):
    host = ssh.host("nopython", ansible_python_interpreter="/no/python")
    results = run([{"raw": "command -v python3 python", "failed_when": False}, CREATE], node=host).check().results
    assert (results[0]["stdout"], results[1]["changed"]) == ("", True)


@pytest.mark.one_core
def test_platform_that_has_no_binary(run, ssh):
    (result,) = run([CREATE], node=ssh.host("exotic")).results
    assert result["failed"]
    assert "no binary for FreeBSD riscv" in result["msg"]


@pytest.mark.parametrize("pipelining", [False, True])
def test_local_become_with_a_password_does_not_hang(ansible, aws, ssh, pipelining):
    """The controller itself runs as `asked`, from a copy of the collection that this user can read."""
    home = ssh.folder / "home/asked"
    collection = home / "collections/ansible_collections/longshore/containers"
    for part in ("meta", "plugins"):
        shutil.copytree(ROOT / part, collection / part, dirs_exist_ok=True)
    for binary in ROOT.glob("bin/*/ecs_cluster"):
        (collection / binary.parent.relative_to(ROOT)).mkdir(parents=True, exist_ok=True)
        shutil.copy(binary, collection / binary.relative_to(ROOT))
    (home / "play.yml").write_text(json.dumps([{"hosts": "localhost", "gather_facts": False, "environment": aws.env, "tasks": [CREATE]}]))
    env = [f"HOME={home}", f"ANSIBLE_COLLECTIONS_PATH={home}/collections", f"ANSIBLE_PIPELINING={pipelining}", "LC_ALL=C.UTF-8"]
    command = [ansible.programs / "ansible-playbook", home / "play.yml", "--become", "-e", f"ansible_become_password={PASSWORD}"]
    # The capability lets the user read the test tools wherever the checkout is.
    as_user = [
        "setpriv",
        "--reuid=asked",
        "--regid=asked",
        "--init-groups",
        "--inh-caps=+dac_read_search",
        "--ambient-caps=+dac_read_search",
    ]
    done = ansible.run(shutil.which("nsenter"), *ssh.inside(*as_user, "env", "-i", "PATH=/usr/bin:/bin", *env, *command)[1:], timeout=60)
    assert "changed=1" in done.check().stdout


@pytest.mark.one_core
def test_under_mitogen(run, ssh, ansible, aws):
    libraries = fetched("mitogen", "newest").parent / "root/usr/lib/python3/dist-packages"
    strategies = libraries / "ansible_mitogen/plugins/strategy"
    ansible.env |= {"PYTHONPATH": str(libraries), "ANSIBLE_STRATEGY_PLUGINS": str(strategies), "ANSIBLE_STRATEGY": "mitogen_linear"}
    ansible.env["ANSIBLE_HOST_KEY_CHECKING"] = "0"  # Mitogen does not take that from the arguments for ssh.
    ways = [{}, {"async": 60, "poll": 1}, {"become": True}, {"become": True, "become_user": "asked"}]
    tasks = [{"longshore.containers.ecs_cluster": {"name": f"way{n}", "state": "present"}} | way for n, way in enumerate(ways)]
    played = run(tasks, "-vvv", node=ssh.host("plain"))
    assert changes(played) == [True] * len(ways) and "SSH: EXEC" not in played.stdout
    assert len(aws.call("ecs", "ListClusters")["clusterArns"]) == len(ways)
