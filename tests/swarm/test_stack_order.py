"""The order that depends_on gives."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from .releases import ONCE, idle, live, no_writes, project, succeed, versions
from .rollouts.stage import until
from .stacks import CHECK


def test_a_cycle_is_refused(stack):
    cycle = project(a=idle(depends_on=["b"]), b=idle(depends_on={"c": {"condition": "service_healthy"}}), c=idle(depends_on=["a"]))
    assert "depends_on goes in a cycle: shop_a needs shop_b needs shop_c needs shop_a" in stack.refusal(cycle)


def test_the_order_is_shown_and_kept(stack, tmp_path):
    def compose(version, migration):
        out = {"volumes": [f"{tmp_path}:/out"]}
        db = live(
            command="sh -c 'sleep 0.5; touch /out/up; exec sleep 1d'",
            healthcheck={"test": "ls /out/up", "interval": "100ms", "retries": 100},
            **out,
        )
        migrate = live(ONCE, command=migration, depends_on={"db": {"condition": "service_healthy"}}, **out)
        return project(app=idle(version, depends_on={"migrate": {"condition": "service_completed_successfully"}}), migrate=migrate, db=db)

    with no_writes(stack.engine):
        assert stack.deploy(compose("one", "ls /out/up"), **CHECK)["stdout"].splitlines() == [
            "Creating service shop_db",
            "Creating service shop_migrate after shop_db",
            "Creating service shop_app after shop_db, shop_migrate",
        ]
    stack.deploy(compose("one", "ls /out/up"))
    failed = stack.attempt(compose("two", "ls /out/mended"))
    assert failed["msg"].endswith("not written, because of depends_on: shop_app")
    assert versions(stack)["app"] == "one"
    (tmp_path / "mended").touch()
    assert stack.deploy(compose("two", "ls /out/mended"))["release"] == failed["release"] == 2
    assert versions(stack)["app"] == "two"


def test_a_migration_that_a_drain_cuts_short_fails_and_runs_again(stack, tmp_path):
    command = "sh -c 'echo run >>/out/runs; ls /out/go || exec sleep 1d'"
    migrate = live(ONCE, command=command, volumes=[f"{tmp_path}:/out"])
    compose = project(app=idle(depends_on={"migrate": {"condition": "service_completed_successfully"}}), migrate=migrate)
    with ThreadPoolExecutor() as pool:
        deploy = pool.submit(stack.attempt, compose, wait_timeout=120)
        until((tmp_path / "runs").exists, "the migration")
        try:
            succeed(stack, "docker_node", hostname="manager", availability="drain")
            failed = deploy.result()
        finally:
            succeed(stack, "docker_node", hostname="manager", availability="active")
    assert "drained" in failed["msg"] and failed["rollout"]["state"] == "failed", failed["msg"]
    (tmp_path / "go").touch()
    stack.deploy(compose)
    assert ((tmp_path / "runs").read_text(), versions(stack)["app"]) == ("run\nrun\n", "one")


def test_a_migration_that_succeeded_in_an_earlier_release_and_fails_now_runs_again(stack, tmp_path):
    def compose(version):
        migrate = live(ONCE, command="test ! -e /out/broken", hostname=version, volumes=[f"{tmp_path}:/out"])
        return project(app=idle(version, depends_on={"migrate": {"condition": "service_completed_successfully"}}), migrate=migrate)

    for version in ("one", "two"):
        stack.deploy(compose(version))
    (tmp_path / "broken").touch()
    for _ in range(2):
        message = stack.attempt(compose("one"), on_failure="rollback").get("msg", "")
        assert "exit code 1" in message and message.count("finished work") == 1, message
        assert versions(stack)["app"] == "two"
    (tmp_path / "broken").unlink()
    stack.deploy(compose("one"))
    assert versions(stack)["app"] == "one"


@pytest.mark.parametrize("kind", [ONCE, ONCE | {"mode": "replicated-job"}], ids=["one-shot", "job"])
def test_a_migration_that_was_run_by_hand_and_failed_holds_back_the_next_release(stack, tmp_path, kind):
    def compose(version):
        migrate = live(command="test ! -e /out/broken", volumes=[f"{tmp_path}:/out"]) | {"deploy": kind}
        return project(app=idle(version, depends_on={"migrate": {"condition": "service_completed_successfully"}}), migrate=migrate)

    def count(state):
        return [task["Status"]["State"] for task in stack.objects("tasks")].count(state)

    stack.deploy(compose("one"))
    stack.docker("service", "update", "--detach", "--no-resolve-image", "--env-add=BY=hand", "shop_migrate")
    until(lambda: count("complete") == 2, "the run by hand")
    (tmp_path / "broken").touch()
    stack.docker("service", "update", "--detach", "--no-resolve-image", "--env-rm=BY", "shop_migrate")
    until(lambda: count("failed"), "its failure")
    assert "exit code 1" in stack.attempt(compose("two")).get("msg", "")
    assert (count("failed"), versions(stack)["app"]) == (2, "one")
