import json
import re
import subprocess
import sys

import pytest

from .. import demo
from ..bed.binaries import binary
from ..bed.host import ROOT


def regions(run):
    return [result["cluster"]["clusterArn"].split(":")[3] for result in run.check().results]


def test_ad_hoc(ansible, aws):
    run = ansible.run("ansible", "localhost", "-m", "longshore.containers.ecs_cluster", "-a", "name=x state=present").check()
    assert "CHANGED" in run.stdout
    assert "WARNING" not in run.stderr
    assert aws.call("ecs", "DescribeClusters", clusters=["x"])["clusters"][0]["status"] == "ACTIVE"


def test_the_demo(ansible, aws):
    assert [run.stderr for run in demo.check(ansible, aws)] == ["", "", ""]


def test_ansible_doc(ansible):
    text = ansible.run("ansible-doc", "longshore.containers.ecs_service").check().stdout
    assert all(part in text for part in ("desired_count", "EXAMPLES", "RETURN VALUES", "failed_tasks"))
    listing = ansible.run("ansible-doc", "--list", "--json", "longshore.containers").check()
    assert set(json.loads(listing.stdout)) == {f"longshore.containers.{stub.stem}" for stub in ROOT.glob("plugins/modules/*.py")}
    assert listing.stderr == ""


def test_ansible_doc_shows_the_shared_options_too(ansible):
    pages = {f"longshore.containers.{page.stem}": page.read_text() for page in ROOT.glob("docs/modules/*.md")}
    shown = json.loads(ansible.run("ansible-doc", "--json", *pages).check().stdout)
    for module, page in pages.items():
        table = page.partition("## Options")[2].partition("## Return values")[0]
        assert set(shown[module]["doc"]["options"]) == set(re.findall(r"^\| `(\w+)` ", table, re.MULTILINE)), module


@pytest.mark.one_core
def test_options_are_declared_where_ansible_lint_looks(ansible):
    """ansible-lint imports the action plugin and calls its main() with a task's arguments."""
    lint = "import sys; from ansible_collections.longshore.containers.plugins.action import ecs_service; sys.exit(ecs_service.main())"
    args = json.dumps({"ANSIBLE_MODULE_ARGS": {"name": "web", "state": "presnt"}})
    done = subprocess.run([sys.executable, "-c", lint], input=args, capture_output=True, text=True, cwd=ansible.folder / "collections")
    assert "value of state must be one of" in done.stdout, done.stderr
    for options, verdict in (({}, "is required: name, definition"), ({"for_each": [{"name": "web"}]}, "only the collection's action")):
        args = json.dumps({"ANSIBLE_MODULE_ARGS": {"state": "present"} | options})
        done = subprocess.run([sys.executable, "-c", lint], input=args, capture_output=True, text=True, cwd=ansible.folder / "collections")
        assert verdict in done.stdout, done.stderr


def test_task_keywords(ansible, aws):
    run = ansible.tasks(
        """
        - longshore.containers.ecs_cluster: {name: "{{ item }}", state: present}
          loop: [a, b]
        - longshore.containers.ecs_cluster: {name: c, state: present}
          register: result
          until: result is not changed
          delay: 0
        - longshore.containers.ecs_cluster: {name: quiet-one, state: present}
          no_log: true
        - longshore.containers.ecs_cluster: {name: d, state: present}
          environment: {AWS_REGION: eu-west-1}
        - longshore.containers.ecs_cluster: {name: e, state: present}
          async: 60
          poll: 1
        - longshore.containers.ecs_cluster: {name: 2024-01-02, state: present}
          check_mode: true
        """,
        "-v",
    ).check()
    looped, retried, _, moved, backgrounded, dated = run.results
    assert [item["changed"] for item in looped["results"]] == [True, True]
    assert retried["attempts"] == 2
    assert "quiet-one" not in run.stdout
    assert ":eu-west-1:" in moved["cluster"]["clusterArn"]
    assert backgrounded["cluster"]["clusterName"] == "e"
    assert dated["cluster"]["clusterName"] == "2024-01-02"
    assert sorted(arn.rpartition("/")[2] for arn in aws.call("ecs", "ListClusters")["clusterArns"]) == ["a", "b", "c", "e", "quiet-one"]


def test_for_each(ansible, aws):
    run = ansible.tasks(
        """
        - longshore.containers.ecs_cluster: {state: present, for_each: [{name: a}, {name: b, region: eu-west-1}]}
          register: made
        - longshore.containers.ecs_cluster: {state: present, for_each: [a, c]}
          ignore_errors: true
        - longshore.containers.ecs_cluster: {state: present, for_each: [{name: a}, {name: c}, {name: d}]}
          check_mode: true
          diff: true
        - debug: {msg: "{{ made.results | map(attribute='cluster.clusterName') | list }}"}
        """,
        "-v",
    ).check()
    made, refused, predicted, registered = run.results
    assert [item["cluster"]["clusterArn"].split(":")[3] for item in made["results"]] == ["us-east-1", "eu-west-1"]
    assert "for_each[0], for_each[1]: an item must be a dict" in refused["msg"]
    assert [item["changed"] for item in predicted["results"]] == [False, True, True]
    assert registered["msg"] == ["a", "b"]
    shown = ansible.playbook("play.yml", "--diff", "--check").stdout
    assert "+++ after: for_each[1] (ECS cluster c)" in shown


def test_no_log_hides_the_results_of_for_each(ansible, aws):
    (ansible.folder / "play.yml").write_text(
        """
        - hosts: localhost
          gather_facts: false
          tasks:
            - longshore.containers.ecs_cluster: {state: present, for_each: [{name: plum-a}]}
              no_log: true
              register: made
            - longshore.containers.ecs_service_info: {for_each: [{cluster: plum-a}, {cluster: plum-b}]}
              no_log: true
              ignore_errors: true
              register: listed
            - assert: {that: [made.results.0.cluster.clusterName | length == 6, listed.results.1.failed]}
        """
    )
    shown = ansible.playbook("play.yml", "-v", "--diff").check().stdout
    assert "censored" in shown
    assert "arn:aws" not in shown
    assert shown.count("ClusterNotFoundException") <= 1  # From 2.19, Ansible prints any failure's message in spite of no_log.


def test_module_defaults(ansible, aws):
    run = ansible.tasks(
        """
        - longshore.containers.ecs_cluster: {name: a, state: present}
        - longshore.containers.ecs_cluster: {name: a, state: present, region: eu-west-2}
        - longshore.containers.ecs_cluster: {name: a, state: present, region: "{{ omit }}"}
        - longshore.containers.ecs_cluster: {name: a, state: present}
          module_defaults: {group/aws: {region: "{{ omit }}"}}
        - longshore.containers.ecs_cluster: {name: a, state: present}
          module_defaults: {group/longshore.containers.aws: {region: eu-west-3}}
        - longshore.containers.ecs_cluster: {name: a}
          module_defaults: {longshore.containers.ecs_cluster: {region: eu-north-1, state: present}}
        """,
        module_defaults={"group/aws": {"region": "{{ home }}"}, "group/docker": {"docker_host": "not for AWS"}},
        vars={"home": "eu-west-1"},
    )
    assert regions(run) == ["eu-west-1", "eu-west-2", "us-east-1", "us-east-1", "eu-west-3", "eu-north-1"]


def test_progress_goes_to_stderr_unless_no_log(ansible, aws):
    aws.call("ecs", "CreateCluster", clusterName="default")
    aws.call("ecs", "CreateService", serviceName="web", deploymentController={"type": "EXTERNAL"}, desiredCount=1)
    waiting = {"longshore.containers.ecs_service": {"name": "web", "state": "deleting", "delay": 1, "repeat": 2}, "failed_when": False}
    run = ansible.tasks([waiting, waiting | {"no_log": True}]).check()
    assert run.stderr.count("ECS service web in cluster default: ACTIVE, 1 running") == 1
    assert "ACTIVE, 1 running" not in run.stdout


@pytest.mark.one_core
def test_binary_needs_no_plugin(ansible, aws):
    (ansible.folder / "library").mkdir()
    (ansible.folder / "library/my_cluster").symlink_to(binary("ecs_cluster"))
    assert regions(ansible.tasks([{"my_cluster": {"name": "a", "state": "present"}}])) == ["us-east-1"]


def test_a_login_is_registered_and_never_printed(ansible, aws):
    tasks = """
        - {longshore.containers.ecs_ecr_login_info: {}, register: one}
        - {longshore.containers.ecs_ecr_login_info: {for_each: [{}]}, register: many}
        - {longshore.containers.ecs_ecr_login_info: {}, loop: [1], register: looped}
        - ansible.builtin.debug:
            msg: "reversed {{ [one, many.results[0], looped.results[0]] | map(attribute='password') | map('reverse') | join(' ') }}."
        - {longshore.containers.ecs_cluster: {name: plum, state: present}, register: made}
        - ansible.builtin.assert: {that: made.invocation is not defined}
    """
    shown = ansible.tasks(tasks, "-vvv", env={"ANSIBLE_STDOUT_CALLBACK": "default"}).check().stdout
    passwords = [text[::-1] for text in shown.rpartition('"reversed ')[2].partition('."')[0].split()]
    assert len(passwords) == 3
    assert not [password for password in passwords if password in shown]
