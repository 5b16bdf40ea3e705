"""The record of releases, going back by it, and the order that depends_on gives."""

import base64
import gzip
import json
import socket
from contextlib import contextmanager

import pytest

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, REGISTRY, USERNAME
from ..resilience.proxy import Handler, proxy
from .stacks import CHECK, FILES, SECRET, Stack, service

BRIEF = {"update_config": {"monitor": "300ms"}, "rollback_config": {"monitor": "300ms"}}
QUICK = {"restart_policy": {"delay": "100ms"}}
ONCE = {"restart_policy": {"condition": "none"}}
STACK_RECORD, SERVICE_RECORD = "longshore.stack.shop", "longshore.service.lone"


@pytest.fixture
def stack(swarm, ansible):
    return Stack("shop", swarm, ansible.env)


def app(tag, registry=REGISTRY):
    return f"{registry}/app:{tag}"


def live(deploy=None, **keys):
    return service(networks=["host"], deploy=BRIEF | QUICK | (deploy or {})) | keys


def idle(version="one", **keys):
    """A service with no container, whose version is its host name."""
    return live({"replicas": 0}, hostname=version, **keys)


def project(configs=None, secrets=None, **services):
    """A Compose file on the host's network. Configs and secrets are given by their content."""
    data = {"configs": configs or {}, "secrets": secrets or {}}
    sections = {kind: {name: {"content": text} for name, text in items.items()} for kind, items in data.items()}
    return {"services": services, "networks": {"host": {"external": True}}} | sections


def rotating(version):
    return project({"site": version}, {"token": f"secret-{version}"}, web=idle(version, configs=["site"], secrets=["token"]))


def deploy_each(stack, *versions, **args):
    return [stack.deploy(project(web=idle(version)), **args)["release"] for version in versions]


def container(spec):
    return spec["TaskTemplate"]["ContainerSpec"]


def versions(stack):
    return {name: container(spec).get("Hostname") for name, spec in stack.specs().items()}


def names(engine, kind):
    return {item["Spec"]["Name"] for item in engine.call("GET", f"/{kind}")}


def record(engine, name=STACK_RECORD):
    labels = engine.call("GET", f"/configs/{name}")["Spec"]["Labels"]
    assert labels["longshore.record"] == "1"
    return json.loads(gzip.decompress(base64.b64decode(labels["longshore.record.data"])))


def statuses(engine, name=STACK_RECORD):
    return {release["number"]: release["status"] for release in record(engine, name)["releases"]}


@contextmanager
def no_writes(engine):
    before = engine.writes()
    yield
    assert engine.writes() == before, engine.calls()[-20:]


def succeed(stack, module, **args):
    payload = stack.module(module, **args)
    assert not payload.get("failed"), payload["msg"]
    return payload


def go_back(stack, **args):
    return succeed(stack, "docker_stack", name=stack.name, **args)


def refused_return(stack, **args):
    with no_writes(stack.engine):
        payload = stack.module("docker_stack", name=stack.name, **args)
    assert (payload.get("failed"), payload["changed"]) == (True, False), payload
    assert "deploy command failed" not in payload["msg"]
    return payload["msg"]


def lone(stack, **args):
    return succeed(stack, "docker_swarm_service", name="lone", **args)


def deploy_lone(stack, image, **args):
    settings = {"args": ["sleep", "1d"], "replicas": 0, "networks": ["host"], "stop_grace_period": "0s", "wait": True}
    return lone(stack, image=image, **settings | BRIEF | args)


def lone_spec(stack):
    return stack.engine.call("GET", "/services/lone")["Spec"]


def lone_image(stack):
    return container(lone_spec(stack))["Image"]


@pytest.mark.both_engines
@pytest.mark.parametrize("wait", [False, True])
def test_each_change_is_a_release_and_no_change_writes_nothing(stack, wait):
    with no_writes(stack.engine):
        assert stack.deploy(project(web=idle()), **CHECK)["release"] == 1
    assert deploy_each(stack, "one", "two", "one", wait=wait) == [1, 2, 3]
    assert statuses(stack.engine) == {1: "good", 2: "good", 3: "good" if wait else "pending"}
    stored = stack.engine.call("GET", f"/configs/{STACK_RECORD}")
    with no_writes(stack.engine):
        again = stack.deploy(project(web=idle()), wait=wait)
    assert (again["changed"], again["release"]) == (False, 3)
    assert stack.engine.call("GET", f"/configs/{STACK_RECORD}") == stored


@pytest.mark.parametrize(("wait", "stack_calls", "service_calls"), [(False, 6, 3), (True, 8, 5)])
def test_the_record_costs_a_run_with_no_change_one_call(stack, wait, stack_calls, service_calls):
    """The counts are those of the last version of the collection that kept no record."""

    def calls(task):
        assert task()["changed"]
        before = len(stack.engine.calls())
        assert not task()["changed"]
        return stack.engine.calls()[before:]

    compose = project(web=idle(configs=["site"]), other=idle()) | {"configs": {"site": {"file": str(FILES / "minimal.yml")}}}
    assert len(calls(lambda: stack.deploy(compose, wait=wait))) <= stack_calls + 1
    assert len(calls(lambda: deploy_lone(stack, app(1), wait=wait))) <= service_calls + 1


def test_a_stack_that_is_taken_over_can_go_back_to_how_it_was_found(stack, tmp_path):
    path = tmp_path / "compose.json"
    path.write_text(json.dumps({"version": "3.9"} | project(web=idle())))
    stack.docker("stack", "deploy", "--detach", "-c", path, stack.name)
    found = stack.specs()
    with no_writes(stack.engine):
        for wait in (False, True):
            taken = stack.deploy(path, wait=wait)
            assert (taken["changed"], taken["release"]) == (False, None)
    assert "has no recorded release" in refused_return(stack, rollback_from=1)
    assert deploy_each(stack, "two") == [2]
    go_back(stack, rollback_from=2)
    assert stack.specs() == found


@pytest.mark.both_engines
@pytest.mark.parametrize("wait", [False, True])
@pytest.mark.parametrize("way", [{"rollback_to": 1}, {"rollback_from": 2}], ids=["to", "from"])
def test_going_back_restores_pruned_services_and_rotated_data(stack, way, wait):
    first, second = rotating("one"), rotating("two")
    first["services"]["pruned"], second["services"]["added"] = idle(), idle()
    stack.deploy(first, wait=wait)
    specs = stack.specs()
    stack.deploy(second, prune=True, rotate=True, wait=wait)
    assert container(stack.specs()["web"])["Configs"][0]["ConfigName"] == "shop_site_v2"

    with no_writes(stack.engine):
        predicted = go_back(stack, **way, **CHECK)
    before, after = (predicted["diff"][side]["services"] for side in ("before", "after"))
    assert (set(before), set(after)) == ({"shop_web", "shop_added"}, {"shop_web", "shop_pruned"})
    assert (container(before["shop_web"])["Hostname"], container(after["shop_web"])["Hostname"]) == ("two", "one")

    done = go_back(stack, **way, wait=wait)
    assert (done["changed"], done["release"]) == (True, 3)
    assert [done[key] for key in ("diff", "stdout", "release")] == [predicted[key] for key in ("diff", "stdout", "release")]
    assert stack.specs() == specs
    with no_writes(stack.engine):
        for again in (go_back(stack, **way, wait=wait), stack.deploy(first, rotate=True, wait=wait)):
            assert (again["changed"], again["release"]) == (False, 3)


def test_going_back_step_by_step(stack):
    deploy_each(stack, "one", "two", "three", wait=True)
    assert go_back(stack, rollback_from=3)["release"] == 4
    assert versions(stack) == {"web": "two"}
    assert go_back(stack, rollback_from=4)["release"] == 5
    assert versions(stack) == {"web": "one"}
    with no_writes(stack.engine):
        assert [go_back(stack, rollback_from=number)["changed"] for number in (2, 3, 4)] == [False] * 3
    assert "no release before 5 is known to have worked" in refused_return(stack, rollback_from=5)
    assert "release 3 was rolled back" in refused_return(stack, rollback_to=3)


def test_a_late_rollback_from_leaves_a_newer_release_alone(stack):
    deploy_each(stack, "one", "two")
    go_back(stack, rollback_from=2)
    deploy_each(stack, "mended")
    with no_writes(stack.engine):
        late = go_back(stack, rollback_from=2)
    assert (late["changed"], late["release"], versions(stack)) == (False, 4, {"web": "mended"})


def test_rollback_to_undoes_a_change_by_hand(stack):
    deploy_each(stack, "one", wait=True)
    stack.docker("service", "update", "--detach", "--hostname", "by-hand", "shop_web")
    assert go_back(stack, rollback_to=1)["changed"]
    assert versions(stack) == {"web": "one"}


def test_a_failed_release_is_passed_over(stack):
    deploy_each(stack, "one", wait=True)
    assert stack.attempt(project(web=live(command="false")), wait=True)["release"] == 2
    deploy_each(stack, "three", wait=True)
    assert statuses(stack.engine) == {1: "good", 2: "failed", 3: "good"}
    assert "release 2 failed" in refused_return(stack, rollback_to=2)
    go_back(stack, rollback_from=3, wait=True)
    assert versions(stack) == {"web": "one"}


@pytest.mark.parametrize("wait", [False, True])
@pytest.mark.parametrize("kind", [{"mode": "replicated-job"}, ONCE], ids=["job", "one-shot"])
def test_going_back_runs_no_finished_work_again(stack, tmp_path, kind, wait):
    for version in ("one", "two"):
        migrate = live(command=f"sh -c 'echo {version} >>/out/runs'", volumes=[f"{tmp_path}:/out"]) | {"deploy": kind}
        web = idle(version, depends_on={"migrate": {"condition": "service_completed_successfully"}})
        stack.deploy(project(migrate=migrate, web=web), wait=wait)
    work = stack.engine.call("GET", "/services/shop_migrate")["Spec"]
    assert "Leaving service shop_migrate as it is\n" in go_back(stack, rollback_to=1, wait=True)["stdout"]
    assert not go_back(stack, rollback_to=1, wait=True)["changed"]
    assert (versions(stack)["web"], stack.specs()["migrate"]) == ("one", work)
    assert (tmp_path / "runs").read_text().split() == ["one", "two"]


def test_going_back_when_only_the_migration_was_written(stack):
    def compose(version, migration):
        web = idle(version, depends_on={"migrate": {"condition": "service_completed_successfully"}})
        return project(migrate=live(ONCE, command=migration), web=web)

    stack.deploy(compose("one", "true"), wait=True)
    failed = stack.attempt(compose("two", "false"), wait=True)
    tasks = {task["ID"] for task in stack.objects("tasks")}
    go_back(stack, rollback_from=failed["release"], wait=True)
    assert (versions(stack)["web"], {task["ID"] for task in stack.objects("tasks")}) == ("one", tasks)


def test_going_back_with_keep_replicas(stack):
    for version in ("one", "two"):
        stack.deploy(project(web=idle(version)), keep_replicas=True)
    stack.docker("service", "scale", "--detach", "shop_web=2")
    go_back(stack, rollback_to=1, keep_replicas=True)
    assert (versions(stack), stack.specs()["web"]["Mode"]) == ({"web": "one"}, {"Replicated": {"Replicas": 2}})


@pytest.mark.parametrize("option", ["rollback_to", "rollback_from"])
def test_a_release_that_never_was_fails(stack, option):
    assert "stack shop has no recorded release" in refused_return(stack, **{option: 1})
    deploy_each(stack, "one", "two")
    for number in (-1, 0, 3):
        assert f"stack shop has no release {number}; those that are kept are 1, 2" in refused_return(stack, **{option: number})


@pytest.mark.parametrize("check", [{}, CHECK], ids=["run", "check"])
def test_what_was_removed_by_hand_fails_before_any_write(stack, check):
    first = rotating("one")
    first["services"]["api"] = idle()
    stack.deploy(first)
    stack.deploy(project(api=idle("two"), web=idle("two")))
    stack.docker("config", "rm", "shop_site")
    stack.docker("secret", "rm", "shop_token")
    message = refused_return(stack, rollback_to=1, **check)
    assert "service shop_web cannot go back to release 1: " in message
    assert "secret shop_token has been removed" in message
    assert "config shop_site has been removed" in message


def test_keep_releases(stack):
    assert "keep_releases must be at least 1" in stack.refusal(project(web=idle()), keep_releases=0)
    deploy_each(stack, *(f"v{number}" for number in range(1, 13)))
    assert list(statuses(stack.engine)) == list(range(3, 13))
    deploy_each(stack, "v13", keep_releases=3)
    assert "has no release 10; those that are kept are 11, 12, 13" in refused_return(stack, rollback_to=10)


def test_a_return_to_the_oldest_release_can_be_run_again(stack):
    deploy_each(stack, *(f"v{number}" for number in range(1, 11)))
    assert [go_back(stack, rollback_to=1)["changed"] for _ in "12"] == [True, False]
    assert versions(stack) == {"web": "v1"}


def test_going_back_does_not_shorten_a_longer_record(stack):
    deploy_each(stack, *(f"v{number}" for number in range(1, 14)), keep_releases=20)
    go_back(stack, rollback_from=13)
    assert list(statuses(stack.engine)) == list(range(1, 15))


@pytest.mark.parametrize("pruner", ["docker_prune", "prune"])
def test_pruning_spares_what_kept_releases_need_and_no_more(stack, pruner):
    for version in ("one", "two", "three", "four", "five"):
        stack.deploy(rotating(version), rotate=True, prune=pruner == "prune", keep_releases=3)
    if pruner == "docker_prune":
        succeed(stack, "docker_prune", secrets=True, configs=True)
    assert names(stack.engine, "secrets") == {f"shop_token_v{number}" for number in (3, 4, 5)}
    assert names(stack.engine, "configs") == {f"shop_site_v{number}" for number in (3, 4, 5)} | {STACK_RECORD}
    go_back(stack, rollback_to=3)
    assert container(stack.specs()["web"])["Secrets"][0]["SecretName"] == "shop_token_v3"


def test_docker_prune_spares_the_network_of_a_pruned_service(stack):
    stack.deploy(project(web=idle(), old=idle(networks=["back"])) | {"networks": {"host": {"external": True}, "back": {}}})
    stack.deploy(project(web=idle()), prune=True)
    assert succeed(stack, "docker_prune", networks=True)["networks"] == []
    deploy_each(stack, "two", keep_releases=2)
    assert succeed(stack, "docker_prune", networks=True)["networks"] == ["shop_back"]


def test_docker_prune_spares_nothing_for_a_service_that_was_removed_by_hand(stack):
    succeed(stack, "docker_secret", name="key", data="content-of-key")
    deploy_lone(stack, app(1), secrets=[{"secret_name": "key"}])
    stack.docker("service", "rm", "lone")
    succeed(stack, "docker_prune", secrets=True, configs=True)
    assert names(stack.engine, "secrets") | names(stack.engine, "configs") == set()


@pytest.mark.parametrize("kind", ["secret", "config"])
def test_versions_to_keep_spares_what_kept_releases_need_and_no_more(stack, kind):
    def rotate(number):
        return succeed(stack, f"docker_{kind}", name="key", data=f"content-{number}", rolling_versions=True, versions_to_keep=1)

    for number in range(1, 6):
        used = {f"{kind}_name": rotate(number)[f"{kind}_name"], "filename": "key"}
        deploy_lone(stack, app(1), keep_releases=3, **{f"{kind}s": [used]})
    assert list(statuses(stack.engine, SERVICE_RECORD)) == [3, 4, 5]
    rotate(6)
    assert names(stack.engine, f"{kind}s") - {SERVICE_RECORD} == {f"key_v{number}" for number in (3, 4, 5, 6)}


def test_absent_removes_the_record(stack):
    deploy_each(stack, "one", "two")
    succeed(stack, "docker_swarm_service", name="shop_web", image=app(2), omitted_options="keep", wait=True)
    deploy_lone(stack, app(1))
    assert names(stack.engine, "configs") == {STACK_RECORD, SERVICE_RECORD, "longshore.service.shop_web"}
    assert [go_back(stack, state="absent")["changed"] for _ in "12"] == [True, False]
    assert names(stack.engine, "configs") == {SERVICE_RECORD}
    assert [lone(stack, state="absent")["changed"] for _ in "12"] == [True, False]
    assert names(stack.engine, "configs") == set()
    assert deploy_each(stack, "one") == [1]


def test_a_stack_that_was_removed_by_hand_starts_with_nothing_to_go_back_to(stack):
    stack.deploy(project(web=idle(), old=idle()), wait=True)
    stack.docker("stack", "rm", stack.name)
    failed = stack.attempt(project(web=live(command="false")), on_failure="rollback")
    assert failed["msg"].endswith("not rolled back, because this task replaced no earlier version")


def test_the_record_holds_no_secret_and_no_password(stack):
    login = {"username": USERNAME, "password": PASSWORD}
    secrets = {"secrets": {"token": {"file": str(FILES / "token.txt")}}}
    web = live(image=app(1, PRIVATE_REGISTRY), secrets=["token"])
    stack.deploy(project(web=web) | secrets, registry_auth=login, wait=True)
    tells = {"test": "cat /run/secrets/token; false", "interval": "100ms", "retries": 1}
    sick = web | {"healthcheck": tells}
    assert stack.attempt(project(web=sick) | secrets, registry_auth=login, wait=True)["failed"]
    deploy_lone(stack, app(1, PRIVATE_REGISTRY), registry_auth=login, secrets=[{"secret_name": "shop_token"}])
    assert "the health check fails (" in record(stack.engine)["releases"][-1]["cause"]
    stored = json.dumps([record(stack.engine), record(stack.engine, SERVICE_RECORD), stack.engine.call("GET", "/configs")])
    for text in (SECRET, PASSWORD):
        assert text not in stored
        for padding in ("", "-", "--"):  # Base64 spells a text in three ways, by where it starts.
            assert base64.b64encode((padding + text).encode()).decode()[4:-4] not in stored


class NoConfigWrites(Handler):
    def forward(self, body):
        if self.command != "GET" and "/configs" in self.path:
            return 403, [("Content-Type", "application/json")], b'{"message": "authorization denied by plugin"}'
        return super().forward(body)


@pytest.fixture
def restricted(stack):
    """The stack, for a user who may not write configs."""

    def connect():
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(stack.engine.socket))
        return connection

    with proxy(connect, NoConfigWrites) as between:
        yield Stack(stack.name, stack.engine, stack.env | {"DOCKER_HOST": f"tcp://{between.address}"})


def test_without_a_record_a_stack_goes_back_to_the_previous_spec(restricted):
    first = restricted.deploy(project(web=live()), wait=True)
    (warning,) = first["warnings"]
    assert "authorization denied by plugin" in warning
    assert "Swarm's previous spec" in warning
    assert first["release"] is None
    specs = restricted.specs()
    assert restricted.deploy(project(web=live()))["changed"] is False
    failed = restricted.attempt(project(web=live(command="false")), on_failure="rollback")
    assert failed["msg"].endswith("rolled back, and the previous version is running")
    assert (restricted.specs(), failed["release"], names(restricted.engine, "configs")) == (specs, None, set())


def test_a_user_who_may_not_remove_the_record_can_remove_the_stack(stack, restricted):
    deploy_each(stack, "one")
    assert "authorization denied by plugin" in go_back(restricted, state="absent")["warnings"][0]
    assert stack.specs() == {}


def test_without_a_record_a_service_goes_back_to_the_previous_spec(restricted):
    for tag in (1, 2):
        assert "Swarm's previous spec" in deploy_lone(restricted, app(tag))["warnings"][0]
    assert [lone(restricted, rollback_from=app(2))["changed"] for _ in "12"] == [True, False]
    assert lone_image(restricted) == app(1)


@pytest.mark.parametrize("wait", [False, True])
@pytest.mark.parametrize("scaler", ["module", "docker"])
def test_a_service_goes_back_after_scaling(stack, scaler, wait):
    for tag in (1, 2):
        deploy_lone(stack, app(tag), wait=wait or scaler == "docker")
    if scaler == "module":
        lone(stack, replicas=1, omitted_options="keep", wait=wait)
    else:
        stack.docker("service", "scale", "--detach", "lone=1")
    assert [lone(stack, rollback_from=app(2), wait=wait)["changed"] for _ in "12"] == [True, False]
    assert (lone_image(stack), lone_spec(stack)["Mode"]) == (app(1), {"Replicated": {"Replicas": 1}})


def test_a_service_goes_back_after_a_renewed_login(stack):
    def deploy(tag, password):
        login = {"username": USERNAME, "password": password}
        return stack.deploy(project(web=idle(image=app(tag, PRIVATE_REGISTRY))), registry_auth=login, resolve_image="never")

    assert [deploy(*step)["release"] for step in ((1, "monday-token"), (2, "monday-token"), (2, PASSWORD))] == [1, 2, 2]
    renewed = stack.specs()["web"]["Labels"]["longshore.login"]
    back = {"name": "shop_web", "rollback_from": app(2, PRIVATE_REGISTRY)}
    assert [succeed(stack, "docker_swarm_service", **back)["changed"] for _ in "12"] == [True, False]
    assert stack.specs()["web"]["Labels"]["longshore.login"] == renewed
    stack.docker("image", "rm", "--force", app(1, PRIVATE_REGISTRY))
    succeed(stack, "docker_swarm_service", name="shop_web", replicas=1, omitted_options="keep", wait=True)
    assert list(stack.running().values()) == ["app:1"]


@pytest.mark.parametrize("has_login", [False, True])
def test_a_pruned_service_with_a_private_image_comes_back(stack, has_login):
    login = {"registry_auth": {"username": USERNAME, "password": PASSWORD, "registry": PRIVATE_REGISTRY}}
    whole = project(web=idle(), private=idle(image=app(2, PRIVATE_REGISTRY)))
    stack.deploy(whole, **login)
    stack.deploy(project(web=idle()), prune=True)
    warnings = go_back(stack, rollback_to=1, **login if has_login else {}).get("warnings", [])
    assert any("service shop_private comes back without its registry login" in warning for warning in warnings) != has_login
    assert not go_back(stack, rollback_to=1)["changed"]
    assert stack.deploy(whole, **login)["changed"] != has_login


def test_a_service_that_is_scaled_often_can_still_go_back(stack):
    for tag in (1, 2):
        deploy_lone(stack, app(tag), wait=False, placement={"constraints": ["node.labels.never==yes"]})
    for replicas in (1, 0) * 6:
        lone(stack, replicas=replicas, omitted_options="keep")
    lone(stack, rollback_from=app(2))
    assert lone_image(stack) == app(1)


def test_a_service_goes_back_on_a_tag_that_moves(stack):
    moving, pinned = f"{REGISTRY}/moves:latest", []
    for tag in (1, 2, "latest"):
        stack.engine.call("POST", f"/images/{app(tag)}/tag?repo={REGISTRY}/moves&tag=latest")
        stack.engine.call("POST", f"/images/{REGISTRY}/moves/push?tag=latest", headers={"X-Registry-Auth": "e30="})
        deploy_lone(stack, moving, resolve_image=True)
        pinned.append(lone_image(stack))
    assert len(set(pinned)) == 3
    assert [lone(stack, rollback_from=moving)["changed"] for _ in "12"] == [True, False]
    assert lone_image(stack) == pinned[1]
    assert lone(stack, rollback_from=pinned[1])["changed"]
    assert lone_image(stack) == pinned[0]
    assert "is not known to have run" in stack.module("docker_swarm_service", name="lone", rollback_from=app(2))["msg"]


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


def test_life_cycle_in_a_playbook(stack, ansible):
    def task(check=False, **args):
        return {"longshore.containers.docker_stack": {"name": stack.name, "wait": True} | args, "check_mode": check, "diff": True}

    back = {"rollback_from": "{{ deployed.release }}"}
    image = {"ansible.builtin.debug": {"msg": "{{ lookup('docker', '/services/shop_web').Spec.TaskTemplate.ContainerSpec.Image }}"}}
    first, second = ([project(web=live(image=app(tag)))] for tag in (1, 2))
    tasks = [task(compose=first), task(compose=second) | {"register": "deployed"}, task(True, **back), image, task(**back), image]
    tasks += [task(**back), task(rollback_to=1), task(compose=first), task(state="absent"), task(state="absent")]
    results = ansible.tasks(tasks).check().results
    images = [results.pop(at)["msg"].partition("@")[0] for at in (3, 4)]
    assert images == [app(2), app(1)]
    assert [(result["changed"], result.get("release")) for result in results] == [
        *[(True, 1), (True, 2), (True, 3), (True, 3)],
        *[(False, 3)] * 3,
        *[(True, None), (False, None)],
    ]
    assert names(stack.engine, "services") | names(stack.engine, "configs") == set()
