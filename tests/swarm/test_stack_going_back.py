"""A stack's rollback_to and rollback_from."""

import json

import pytest

from ..bed import binaries
from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, USERNAME
from .releases import (
    ONCE,
    app,
    container,
    deploy_each,
    go_back,
    idle,
    live,
    names,
    no_writes,
    project,
    refused_return,
    rotating,
    statuses,
    succeed,
    versions,
)
from .rollouts.story import until
from .stacks import CHECK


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


def test_a_version_that_was_deployed_again_and_left_is_no_way_back(stack):
    deploy_each(stack, "one", "two", "one", wait=True)
    go_back(stack, rollback_from=3, wait=True)
    assert "no release before 2" in refused_return(stack, rollback_from=2)
    assert versions(stack) == {"web": "two"}


def test_a_rollback_does_not_start_what_was_scaled_to_zero(stack):
    stack.deploy(project(web=live(hostname="one")), wait=True)
    assert stack.attempt(project(web=live(hostname="two", command="false")), wait=True)["failed"]
    stack.deploy(project(web=idle("two", command="false")), wait=True)
    failed = stack.attempt(project(web=live(hostname="three", command="false")), on_failure="rollback")
    assert failed["rollout"]["rollback"] == "completed", failed["msg"]
    assert (versions(stack), stack.specs()["web"]["Mode"]) == ({"web": "two"}, {"Replicated": {"Replicas": 0}})


def test_a_task_that_has_nothing_to_leave_returns_the_release_that_runs(stack):
    stack.deploy(project(web=live(hostname="one")), wait=True)
    for version, on_failure in (("two", "leave"), ("three", "rollback")):
        assert stack.attempt(project(web=live(hostname=version, command="false")), wait=True, on_failure=on_failure)["failed"]
    assert (go_back(stack, rollback_from=3)["release"], versions(stack)) == (1, {"web": "one"})


@pytest.mark.parametrize("on_failure", ["leave", "rollback"])
def test_a_release_that_failed_has_not_left_the_one_before_it(stack, on_failure):
    deploy_each(stack, "one", "two", wait=True)
    web = idle("three", depends_on={"migrate": {"condition": "service_completed_successfully"}})
    assert stack.attempt(project(migrate=live(ONCE, command="false"), web=web), wait=True, on_failure=on_failure)["failed"]
    assert [go_back(stack, rollback_from=2, wait=True)["changed"] for _ in range(2)] == [True, False]
    assert versions(stack)["web"] == "one"


def test_rollback_from_undoes_only_the_counts_that_the_release_set(stack):
    stack.deploy(project(web=idle(), worker=idle(), scaled=idle()))
    stack.deploy(project(web=idle("two"), worker=idle(), scaled=live({"replicas": 1}, hostname="one")))
    stack.docker("service", "scale", "--detach", "shop_web=1", "shop_worker=2")
    go_back(stack, rollback_from=2)
    assert {name: spec["Mode"]["Replicated"]["Replicas"] for name, spec in stack.specs().items()} == {"web": 1, "worker": 2, "scaled": 0}
    assert versions(stack)["web"] == "one"


def count(stack, name):
    return stack.specs()[name]["Mode"]["Replicated"]["Replicas"]


def test_rollback_from_undoes_the_count_of_a_later_deploy_that_failed(stack):
    for version in ("one", "two"):
        stack.deploy(project(web=idle(version), worker=live()), wait=True)
    assert stack.attempt(project(web=live(command="false"), worker=live({"replicas": 0})), wait=True)["failed"]
    go_back(stack, rollback_from=2)
    assert (count(stack, "web"), count(stack, "worker")) == (0, 1)


def test_rollback_from_a_restart_undoes_the_count_of_what_it_restarts(stack):
    stack.deploy(project(web=idle()), wait=True)
    stack.deploy(project(web=live(hostname="two")), wait=True)
    restart = succeed(stack, "docker_stack", name=stack.name, force_update=True, wait=True)
    go_back(stack, rollback_from=restart["release"])
    assert (count(stack, "web"), versions(stack)) == (0, {"web": "one"})


def test_a_count_that_was_set_by_hand_outlasts_two_rollbacks(stack):
    deploy_each(stack, "one", "two", "three", wait=True)
    stack.docker("service", "scale", "--detach", "shop_web=1")
    for number in (3, 2):
        go_back(stack, rollback_from=number, wait=True)
    assert (count(stack, "web"), versions(stack)) == (1, {"web": "one"})


@pytest.mark.parametrize("deploy", [ONCE, {"mode": "replicated-job"}], ids=["one-shot", "job"])
def test_a_finished_migration_is_pruned_only_by_a_release_that_comes_up(stack, deploy):
    def runs():
        return {task["ID"] for task in stack.objects("tasks") if task["Spec"]["ContainerSpec"]["Args"] == ["true"]}

    first = project(migrate=live(command="true") | {"deploy": deploy}, web=live())
    stack.deploy(first, wait=True)
    specs, ran = stack.specs(), runs()
    assert len(ran) == 1
    options = {"prune": True, "on_failure": "rollback"}

    failed = stack.attempt(project(web=live(command="false")), **options)
    assert failed["msg"].endswith("rolled back, and the previous version is running")
    assert (stack.specs(), runs()) == (specs, ran)
    assert succeed(stack, "docker_stack_info", name=stack.name, health=True)["changed_by_hand"] == []
    assert (stack.deploy(first, **options)["changed"], runs()) == (False, ran)

    good = project(web=live(hostname="two"))
    assert stack.deploy(good, **options, **CHECK)["stdout"].endswith("Removing service shop_migrate once the rest is up\n")
    stack.deploy(good, **options)
    assert versions(stack) == {"web": "two"}
    assert not stack.deploy(good, **options)["changed"]


def test_a_release_that_only_prunes_a_finished_migration_does_so(stack):
    stack.deploy(project(migrate=live(ONCE, command="true"), web=idle()), wait=True)
    options = {"prune": True, "on_failure": "rollback"}
    assert stack.deploy(project(web=idle()), **options, **CHECK)["changed"] and set(stack.specs()) == {"migrate", "web"}
    assert [stack.deploy(project(web=idle()), **options)["changed"] for _ in range(2)] == [True, False]
    assert set(stack.specs()) == {"web"}


def test_a_finished_migration_outlasts_a_release_that_breaks_a_service_which_it_leaves_alone(stack, tmp_path):
    shared = {"volumes": [f"{tmp_path}:/out"]}
    worker = live(command="sh -c 'while [ ! -e /out/broken ]; do sleep 0.1; done; exit 1'", **shared)
    web = live(command="sh -c 'rm -f /out/broken; exec sleep 1d'", **shared)
    stack.deploy(project(migrate=live(ONCE, command="true"), web=web, worker=worker), wait=True)
    breaking = live({"update_config": {"monitor": "3s"}}, command="sh -c 'touch /out/broken; exec sleep 1d'", **shared)
    failed = stack.attempt(project(web=breaking, worker=worker), prune=True, on_failure="rollback")
    assert "shop_worker" in failed["msg"] and "rolled back, and" in failed["msg"]
    assert set(stack.specs()) == {"migrate", "web", "worker"}


def test_a_finished_migration_is_pruned_only_once_all_items_have_come_up(stack):
    stack.deploy(project(migrate=live(ONCE, command="true"), web=idle()), wait=True)

    def release(command):
        items = [{"name": "shop", "compose": [project(web=idle("two"))]}, {"name": "blog", "compose": [project(web=live(command=command))]}]
        return stack.module("docker_stack", for_each=items, prune=True, on_failure="rollback", rollback_together=True)

    assert "rolled back, and" in release("false")["results"][0]["msg"]
    assert (set(stack.specs()), stack.specs()["web"]["TaskTemplate"]["ContainerSpec"]["Hostname"]) == ({"migrate", "web"}, "one")
    assert not release("sleep 1d").get("failed")
    assert versions(stack) == {"web": "two"}


def test_an_item_that_only_prunes_is_closed_when_another_fails(stack):
    first = project(migrate=live(ONCE, command="true"), web=idle())
    stack.deploy(first, wait=True)
    items = [{"name": "shop", "compose": [project(web=idle())]}, {"name": "blog", "compose": [project(web=live(command="false"))]}]
    assert stack.module("docker_stack", for_each=items, prune=True, on_failure="rollback", rollback_together=True)["failed"]
    assert stack.deploy(first, wait=True)["release"] == 1
    assert [each["status"] for each in succeed(stack, "docker_stack_info", name="shop", history=True)["history"]] == ["good", "rolled_back"]


def test_rollback_from_stops_a_deploy_that_waits_for_its_migration(stack, tmp_path):
    def compose(version):
        migrate = live(ONCE, command=f"sh -c 'until [ -e /out/{version} ]; do sleep 0.1; done'", volumes=[f"{tmp_path}:/out"])
        return project(migrate=migrate, web=idle(version, depends_on={"migrate": {"condition": "service_completed_successfully"}}))

    (tmp_path / "one").touch()
    stack.deploy(compose("one"), wait=True)
    deploy = binaries.start("docker_stack", {"name": "shop", "compose": [compose("two")], "on_failure": "rollback"}, stack.env)
    until(lambda: "/out/two" in json.dumps(stack.specs()["migrate"]), "the migration")
    assert [go_back(stack, rollback_from=2, **mode)["changed"] for mode in (CHECK, {}, {})] == [True, True, False]
    (tmp_path / "two").touch()
    assert "release 3 has overtaken this one" in binaries.finish(deploy)["msg"]
    assert stack.specs()["web"]["TaskTemplate"]["ContainerSpec"]["Hostname"] == "one"


def test_a_rollback_says_that_a_migration_which_an_earlier_run_pruned_stays_removed(stack):
    stack.deploy(project(migrate=live(ONCE, command="true"), web=live()), wait=True)
    bad = project(web=live(command="false"))
    stack.deploy(bad, prune=True)
    failed = stack.attempt(bad, prune=True, on_failure="rollback")
    assert "service shop_migrate stays removed" in failed["msg"]
    assert set(stack.specs()) == {"web"}


def test_a_release_keeps_its_number_when_its_secret_is_replaced(stack):
    compose = project(web=idle(secrets=["token"])) | {"secrets": {"token": {"external": True}}}
    succeed(stack, "docker_secret", name="token", data="first-content")
    stack.deploy(compose)
    succeed(stack, "docker_secret", name="token", data="second-content")
    again = stack.deploy(compose)
    assert (again["changed"], again["release"]) == (False, 1)


def test_a_prune_spares_the_image_that_only_the_node_has(stack):
    stack.docker("pull", app(1))
    for tag in ("old", "new", "unused"):
        built = stack.docker("create", app(1), "true").strip()
        stack.docker("commit", "--change", "LABEL built=here", built, f"127.0.0.1:1/local:{tag}")
        stack.docker("rm", built)
    for tag in ("old", "new"):
        stack.deploy(project(web=idle(image=f"127.0.0.1:1/local:{tag}")), resolve_image="never")
    succeed(stack, "docker_prune", images=True, images_filters={"dangling": False, "label": "built=here"})
    left = stack.docker("images", "--format", "{{.Tag}}", "127.0.0.1:1/local").split()
    stack.docker("rmi", *(f"127.0.0.1:1/local:{tag}" for tag in left))
    assert sorted(left) == ["new", "old"]
