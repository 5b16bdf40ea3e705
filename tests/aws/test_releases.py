"""Whole definitions, pruning, going back by name, and assumed roles. The state is read from moto."""

import json

import pytest

from ..bed import binaries

APP = {"name": "app", "image": "app:1", "memory": 64, "portMappings": [{"containerPort": 80}], "dockerLabels": {"Mixed_Case": "é"}}
FILE = {"family": "web", "networkMode": "host", "containerDefinitions": [APP], "tags": [{"key": "team", "value": "shop"}]}


@pytest.fixture
def run(aws):
    aws.call("ecs", "CreateCluster", clusterName="default")

    def run(module, **args):
        payload = binaries.run(module, args if module.endswith("_info") else {"state": "present"} | args, aws.env)
        assert not payload.get("failed"), payload["msg"]
        return payload

    return run


def refusal(aws, module, **args):
    calls = len(aws.calls())
    payload = binaries.run(module, {"state": "present"} | args, aws.env)
    assert all(call.startswith(("Describe", "List")) for call in aws.calls()[calls:])
    assert (payload.get("failed"), payload["changed"]) == (True, False)
    return payload["msg"]


def describe(aws, name):
    return aws.call("ecs", "DescribeTaskDefinition", taskDefinition=name, include=["TAGS"])


def active(aws):
    return sorted(arn.rpartition("/")[2] for arn in aws.call("ecs", "ListTaskDefinitions", status="ACTIVE")["taskDefinitionArns"])


def running(aws):
    return aws.call("ecs", "DescribeServices", services=["web"])["services"][0]["taskDefinition"].rpartition("/")[2]


def test_every_shape_of_a_definition_is_the_same(aws, run):
    assert run("ecs_taskdefinition", definition=FILE)["changed"]
    described = describe(aws, "web")
    stored = described["taskDefinition"]
    assert (stored["networkMode"], stored["containerDefinitions"][0]["dockerLabels"], described["tags"]) == (
        "host",
        APP["dockerLabels"],
        FILE["tags"],
    )
    nulls = {
        "ipcMode": None,
        "statusString": None,
        "taskRoleArn": "",
        "containerDefinitions": [APP | {"dnsServers": None, "retired": None}],
    }
    shapes = {
        "text": json.dumps(FILE),
        "saved on Windows": "\ufeff" + json.dumps(FILE, indent=2, ensure_ascii=False).replace("\n", "\r\n") + "\r\n",
        "described": described,
        "described, as text": json.dumps(described),
        "described without tags": {"taskDefinition": stored, "tags": []},
        "console": stored
        | nulls
        | {"registeredAt": "2026-01-02T03:04:05.678Z", "registeredBy": "arn:aws:iam::1:root", "tags": FILE["tags"]},
    }
    for name, shape in shapes.items():
        assert not run("ecs_taskdefinition", definition=shape)["changed"], name
        assert run("ecs_taskdefinition", definition=shape, family="copy")["changed"] == (name == "text"), name
    assert describe(aws, "copy")["taskDefinition"]["containerDefinitions"] == stored["containerDefinitions"]


def test_options_go_on_top(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    task = {"based_on": "web:1", "cpu": 512, "images": {"app": "app:2"}, "variables": {"app": {"A": True}}, "tags": {"release": "2"}}
    assert [run("ecs_taskdefinition", **task)["changed"] for _ in range(2)] == [True, False]
    latest = describe(aws, "web")
    stored, app = latest["taskDefinition"], latest["taskDefinition"]["containerDefinitions"][0]
    assert (stored["revision"], stored["cpu"], stored["networkMode"]) == (2, "512", "host")
    assert (app["image"], app["environment"], app["dockerLabels"]) == ("app:2", [{"name": "A", "value": "true"}], APP["dockerLabels"])
    assert {tag["key"] for tag in latest["tags"]} == {"team", "release"}
    assert run("ecs_taskdefinition", based_on="later", _ansible_check_mode=True)["changed"]


@pytest.mark.parametrize(
    ("args", "causes"),
    [
        ({"definition": "task-definition.json"}, ["use lookup('file'"]),
        ({"definition": '{"family": "web",}'}, ["definition is not valid JSON"]),
        ({"definition": FILE | {"networkmod": "host"}}, ["definition.networkmod. Did you mean 'networkMode'"]),
        ({"definition": FILE, "images": {"ap": "a", "app": ""}}, ["images names container ap,", "images.app must not be empty"]),
        ({"definition": FILE, "images": {"app": "app:"}, "keep_revisions": 0}, ["not the name of an image", "keep_revisions must be"]),
        ({"definition": FILE, "launch_type": "FARGATE", "network_mode": "awsvpc", "cpu": 256, "memory": "4GB"}, ["512 1024 2048, not 4GB"]),
        ({"definition": FILE | {"family": "${APP}", "containerDefinitions": [APP, APP]}}, ['not "${APP}"', "two containers are named app"]),
        ({"definition": FILE, "variables": {"app": {"": "x"}}}, ["variables.app has a variable without a name"]),
        ({"based_on": "none:3"}, ["based_on: ECS task definition none:3 does not exist"]),
    ],
)
def test_a_bad_definition_is_refused(aws, args, causes):
    message = refusal(aws, "ecs_taskdefinition", **args)
    assert [cause for cause in causes if cause not in message] == [], message


def test_keep_revisions_spares_what_runs_in_any_cluster(aws, run):
    sizes = {"requiresCompatibilities": ["FARGATE"], "networkMode": "awsvpc", "cpu": "256", "memory": "512"}
    for number in range(1, 6):
        run("ecs_taskdefinition", definition=FILE | sizes, images={"app": f"app:{number}"})
    run("ecs_taskdefinition", definition=FILE, family="web-admin")
    aws.call("ecs", "CreateCluster", clusterName="other")
    run("ecs_service", name="web", cluster="other", task_definition="web:1")
    launch = {"operation": "run", "task_definition": "web:3", "launch_type": "FARGATE", "network_configuration": aws.network()}
    assert binaries.run("ecs_task", launch, aws.env)["changed"]

    task = {"based_on": "web", "images": {"app": "app:6"}, "keep_revisions": 2}
    predicted, real = run("ecs_taskdefinition", **task, _ansible_check_mode=True), run("ecs_taskdefinition", **task)
    assert predicted["deregistered"] == real["deregistered"]
    assert active(aws) == ["web-admin:1", "web:1", "web:3", "web:5", "web:6"]
    listed = run("ecs_taskdefinition_info", task_definition="web:1", list_revisions="all")["revisions"]
    assert [(each["revision"], each["status"][0]) for each in listed] == [(6, "A"), (5, "A"), (4, "I"), (3, "A"), (2, "I"), (1, "A")]


def test_rollback_from(aws, run):
    for number in (1, 2, 3):
        run("ecs_taskdefinition", definition=FILE, images={"app": f"app:{number}"})
    assert "does not exist" in refusal(aws, "ecs_service", name="web", rollback_from="web:3")
    assert run("ecs_service", name="web", task_definition="web:1")["previous_task_definition"] is None
    assert "no earlier deployment" in refusal(aws, "ecs_service", name="web", rollback_from="web:1")
    assert run("ecs_service", name="web", task_definition="web:3")["previous_task_definition"].endswith("/web:1")
    run("ecs_service", name="web", force_new_deployment=True)
    assert "is not known to have run web:2" in refusal(aws, "ecs_service", name="web", rollback_from="web:2")
    assert run("ecs_service", name="web", rollback_from="web:3", _ansible_check_mode=True)["changed"] and running(aws) == "web:3"
    assert [run("ecs_service", name="web", rollback_from="web:3", wait=True)["changed"] for _ in range(2)] == [True, False]
    assert (running(aws), active(aws)) == ("web:1", ["web:1", "web:2"])

    run("ecs_service", name="web", images={"app": "app:3"})
    assert running(aws) == "web:4"
    aws.call("ecs", "DeregisterTaskDefinition", taskDefinition="web:1")
    assert "a copy" in run("ecs_service", name="web", rollback_from=4)["warnings"][0]
    assert (running(aws), describe(aws, "web:5")["taskDefinition"]["containerDefinitions"][0]["image"]) == ("web:5", "app:1")


def test_a_copy_names_the_newer_revision_that_it_hides(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    run("ecs_service", name="web", task_definition="web:1")
    run("ecs_service", name="web", images={"app": "app:2"}, wait=True)
    run("ecs_taskdefinition", definition=FILE, memory="1024")
    aws.call("ecs", "DeregisterTaskDefinition", taskDefinition="web:1")
    assert "in the place of web:3" in run("ecs_service", name="web", rollback_from=2)["warnings"][1]


@pytest.mark.parametrize("is_bad_one_in_use", [False, True])
def test_a_second_rollback_leaves_the_copy_that_the_first_made(aws, run, is_bad_one_in_use):
    run("ecs_taskdefinition", definition=FILE)
    run("ecs_service", name="web", task_definition="web:1")
    for number in (2, 3):
        run("ecs_service", name="web", images={"app": f"app:{number}"}, wait=True)
    if is_bad_one_in_use:
        run("ecs_service", name="other", task_definition="web:3")
    aws.call("ecs", "DeregisterTaskDefinition", taskDefinition="web:2")
    run("ecs_service", name="web", rollback_from=3, wait=True)
    assert running(aws) == "web:4"
    assert [run("ecs_service", name="web", rollback_from=2, wait=True)["changed"] for _ in range(2)] == [True, False]
    assert running(aws) == "web:1"


def test_what_was_left_and_is_released_again_is_no_copy(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    run("ecs_service", name="web", task_definition="web:1")
    run("ecs_service", name="web", images={"app": "app:2"}, wait=True)
    run("ecs_service", name="web", rollback_from=2, wait=True)
    run("ecs_service", name="web", images={"app": "app:2"}, wait=True)
    assert not run("ecs_service", name="web", rollback_from=2)["changed"]
    run("ecs_service", name="web", images={"app": "app:3"}, wait=True)
    run("ecs_service", name="web", rollback_from=4, wait=True)
    assert running(aws) == "web:3"


def service_tags(aws):
    return {
        tag["key"]: tag["value"] for tag in aws.call("ecs", "DescribeServices", services=["web"], include=["TAGS"])["services"][0]["tags"]
    }


def test_a_rollback_restores_the_tags(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    earlier = {"release": "1", "team": "shop"}
    run("ecs_service", name="web", task_definition="web", tags=earlier)
    release = {"name": "web", "state": "present", "images": {"app": "app:unpullable"}, "tags": {"release": "2", "new": "x"}}
    failure = binaries.run("ecs_service", release | {"on_failure": "rollback"}, aws.env)
    assert failure["rollout"]["rollback"] == "completed"
    assert service_tags(aws) == failure["service"]["tags"] == earlier


def test_an_item_that_changed_only_tags_goes_back_with_the_others(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    for name in ("web", "worker"):
        run("ecs_service", name=name, task_definition="web:1", tags={"release": "1"})
    items = [{"name": "web"}, {"name": "worker", "images": {"app": "app:unpullable"}}]
    release = {"state": "present", "tags": {"release": "2"}, "on_failure": "rollback", "rollback_together": True, "for_each": items}
    assert binaries.run("ecs_service", release, aws.env)["failed"]
    assert service_tags(aws) == {"release": "1"}


def test_a_definition_s_tags_replace_others_only_with_purge_tags(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    run("ecs_service", name="web", task_definition="web", tags={"old": "1"})
    definition = {"tags": [{"key": "new", "value": "2"}]}
    run("ecs_service", name="web", definition=definition)
    assert service_tags(aws) == {"old": "1", "new": "2"}
    run("ecs_service", name="web", definition=definition, purge_tags=True)
    assert service_tags(aws) == {"new": "2"}
    assert not run("ecs_service", name="web", definition={"tags": []})["changed"]
    assert not run("ecs_service", name="web", definition={"launchType": ""}, purge_tags=True)["changed"]
    run("ecs_service", name="web", definition={"tags": []}, purge_tags=True)
    assert aws.call("ecs", "DescribeServices", services=["web"], include=["TAGS"])["services"][0].get("tags", []) == []


def test_a_revision_keeps_tags_that_its_definition_lacks_unless_they_are_purged(aws, run):
    job = {"jobDefinitionName": "job", "type": "container", "containerProperties": {"image": "app:1", "vcpus": 1, "memory": 64}}
    readers = {
        "ecs_taskdefinition": (FILE, lambda: {tag["key"] for tag in describe(aws, "web").get("tags", [])}),
        "batch_job_definition": (
            job,
            lambda: set(aws.call("batch", "DescribeJobDefinitions", status="ACTIVE")["jobDefinitions"][0].get("tags", {})),
        ),
    }
    for module, (definition, keys) in readers.items():
        for tags, purge, expected in [("a", {}, "a"), ("b", {}, "ab"), ("b", {"purge_tags": True}, "b"), ("", {"purge_tags": True}, "")]:
            run(module, definition=definition | {"tags": dict.fromkeys(tags, "1")}, **purge)
            assert keys() == set(expected), (module, tags, purge)


def test_check_mode_foresees_that_a_service_with_tasks_is_not_deleted(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    run("ecs_service", name="web", task_definition="web", desired_count=1)
    review = {"name": "web", "state": "absent", "strict_check": True, "_ansible_check_mode": True}
    assert "or use force_deletion" in refusal(aws, "ecs_service", **review)
    assert run("ecs_service", **review, force_deletion=True)["changed"]


def test_a_service_is_checked_against_its_definition(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    assert "must_exist forbids" in refusal(aws, "ecs_service", name="web", task_definition="web", must_exist=True)
    balancers = [
        {"targetGroupArn": "a", "containerName": "app", "containerPort": 81},
        {"targetGroupArn": "b", "containerName": "x", "containerPort": 80},
    ]
    message = refusal(aws, "ecs_service", name="web", task_definition="web", load_balancers=balancers)
    assert "load_balancers[0]: The container app did not have a container port 81 defined." in message
    assert "load_balancers[1] names container x" in message
    run("ecs_service", name="web", task_definition="web")
    assert "images names container x" in refusal(aws, "ecs_service", name="web", images={"x": "app:2"})
    assert "must name a revision" in refusal(aws, "ecs_service", name="web", rollback_from="web")


def test_a_load_balancer_that_ecs_has_accepted_does_not_stop_a_release(aws, run):
    run("ecs_taskdefinition", definition=FILE)
    balancers = [{"targetGroupArn": "a", "containerName": "app", "containerPort": 81}]
    aws.call("ecs", "CreateService", serviceName="web", taskDefinition="web:1", desiredCount=1, loadBalancers=balancers)
    assert run("ecs_service", name="web", images={"app": "app:2"})["changed"]
    assert running(aws) == "web:2"


def test_a_service_says_what_it_leaves_undone(aws, run):
    release = {"name": "web", "must_exist": True, "images": {"app": "app:2"}}
    assert "must_exist forbids" in refusal(aws, "ecs_service", **release, _ansible_check_mode=True)
    assert not binaries.run("ecs_service", release | {"state": "present"}, aws.env).get("service")
    run("ecs_taskdefinition", definition=FILE)
    run("ecs_service", name="web", task_definition="web")
    assert "runs web:1, and is not known to have run wbe:1" in refusal(aws, "ecs_service", name="web", rollback_from="wbe:1")
    assert "lacks the empty variable A" in run("ecs_service", name="web", variables={"app": {"A": ""}})["warnings"][0]


def test_assume_role_works_in_the_roles_account(aws, run):
    role = {"role_arn": "arn:aws:iam::210987654321:role/deploy", "session_name": "release", "external_id": "shop"}
    assert ":210987654321:" in run("ecs_cluster", name="far", assume_role=role)["cluster"]["clusterArn"]
    assert aws.call("ecs", "DescribeClusters", clusters=["far"])["clusters"] == []
    assert "must be the ARN of a role" in refusal(aws, "ecs_cluster", name="far", assume_role={"role_arn": "deploy"})
