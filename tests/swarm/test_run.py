"""How docker_swarm_run ends, and what it leaves."""

import signal
import time

import pytest

from ..bed import binaries
from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, REGISTRY, USERNAME
from .rollouts.story import until
from .stacks import Stack, service

LONG = ["sh", "-c", "trap 'exit 0' TERM; echo begun; sleep 600 & wait"]


@pytest.fixture(autouse=True)
def stack(swarm, ansible):
    stack = Stack("shop", swarm, ansible.env)
    labels = {"traefik.enable": "true"}
    web = service(ports=["8080:80"], hostname="web", labels=labels, deploy={"replicas": 0, "labels": labels})
    stack.deploy({"services": {"web": web, "db": service(deploy={"replicas": 0})}})
    return stack


def runs(swarm):
    return [found["Spec"] for found in swarm.call("GET", "/services") if not found["Spec"]["Name"].startswith("shop_")]


def at_work(stack, count=1):
    """Start a long command, and return once so many run."""
    process = binaries.start("docker_swarm_run", {"like_service": "shop_web", "command": LONG}, stack.env)
    deadline = time.monotonic() + 60
    while sum(task["Status"]["State"] == "running" for task in stack.engine.call("GET", "/tasks")) < count:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return process


def test_it_is_no_part_of_the_service_and_a_signal_stops_it(swarm, stack):
    process = at_work(stack)
    (spec,) = runs(swarm)
    container, (network,) = spec["TaskTemplate"]["ContainerSpec"], spec["TaskTemplate"]["Networks"]
    assert network == {"Target": stack.specs()["web"]["TaskTemplate"]["Networks"][0]["Target"]}
    assert not {"Labels", "Hostname"} & container.keys()
    assert "Ports" not in spec["EndpointSpec"]
    assert all(label.startswith("longshore.") for label in spec["Labels"])
    (started,) = swarm.call("GET", "/containers/json")
    until(lambda: "begun" in stack.docker("logs", started["Id"]), "the first line")
    process.send_signal(signal.SIGINT)
    ended = binaries.finish(process)
    assert (ended["failed"], ended["changed"], ended["stdout"], "exit_code" in ended) == (True, True, "begun", False)
    assert (runs(swarm), swarm.call("GET", "/containers/json")) == ([], [])


def test_a_timeout_stops_it(swarm, run):
    ended = run("docker_swarm_run", like_service="shop_web", command=LONG, wait_timeout=10)
    assert "its output ends with: begun; the command was stopped" in ended["msg"]
    assert "timed out after 10s" in ended["msg"]
    assert (runs(swarm), swarm.call("GET", "/containers/json")) == ([], [])


def test_a_later_run_removes_what_a_kill_left_and_spares_the_living(swarm, stack, run):
    living = at_work(stack)
    (spared,) = runs(swarm)
    killed = at_work(stack, 2)
    killed.kill()
    assert binaries.finish(killed) is None
    assert run("docker_swarm_run", like_service="shop_db", command="true")["exit_code"] == 0
    assert len(runs(swarm)) == 2
    assert run("docker_swarm_run", like_service="shop_web", command="true")["exit_code"] == 0
    assert runs(swarm) == [spared]
    living.send_signal(signal.SIGINT)
    assert "interrupt" in binaries.finish(living)["msg"]


def test_a_command_that_cannot_start_has_no_exit_code(swarm, run):
    items = [{"command": "no-such-program"}, {"command": "true", "image": f"{REGISTRY}/none:1"}]
    program, image = run("docker_swarm_run", like_service="shop_web", for_each=items)["results"]
    assert "executable file not found" in program["msg"]
    assert "none:1 cannot be pulled" in image["msg"]
    assert ("exit_code" in program | image, runs(swarm)) == (False, [])


def test_a_private_image_is_pulled_with_the_login(run):
    login = {"username": USERNAME, "password": PASSWORD}
    ended = run(
        "docker_swarm_run", like_service="shop_web", image=f"{PRIVATE_REGISTRY}/app:2", command="cat /etc/release", registry_auth=login
    )
    assert ended["stdout"] == "2", ended


def test_a_private_image_needs_no_login_where_the_service_runs(run):
    vault = {
        "name": "vault",
        "image": f"{PRIVATE_REGISTRY}/app:1",
        "command": "sleep 600",
        "stop_grace_period": "0s",
        "resolve_image": True,
    }
    login = {"username": USERNAME, "password": PASSWORD}
    assert not run("docker_swarm_service", **vault, registry_auth=login, update_config={"monitor": "1s"}, wait=True).get("failed")
    assert run("docker_swarm_run", like_service="vault", command="cat /etc/release")["stdout"] == "1"


def test_long_output_keeps_its_end(run):
    def line(size):
        return ["sh", "-c", f"head -c {size} /dev/zero | tr '\\0' x; echo end"]

    items = [{"command": "seq 12000"}, {"command": line(300_000)}, {"command": line(40_000)}]
    lines, cut, whole = run("docker_swarm_run", like_service="shop_web", for_each=items)["results"]
    assert (lines["stdout"].split(), lines["truncated"]) == ([str(n) for n in range(2001, 12001)], True)
    assert (len(cut["stdout"]), cut["stdout"][-4:], cut["truncated"]) == (256 * 1024, "xend", True)
    assert (whole["stdout"], whole["truncated"]) == ("x" * 40_000 + "end", False)


def test_a_secret_in_the_output_reaches_a_playbook_unchanged_and_is_never_printed(ansible, tmp_path):
    dump = {"like_service": "shop_db", "env": {"DB_PASSWORD": "postgres"}, "command": ["sh", "-c", "echo OWNER $DB_PASSWORD"]}
    run, saved = {"longshore.containers.docker_swarm_run": dump}, tmp_path / "dump"
    save = {"ansible.builtin.copy": {"content": "{{ dump.stdout }}", "dest": str(saved)}}
    ran = ansible.tasks([run, run | {"register": "dump"}, save], "-v").check()
    assert saved.read_text() == "OWNER postgres"
    assert ran.results[0]["stdout"] == "OWNER ********"
    assert "censored" in ran.results[1] and "OWNER postgres" not in ran.stdout
