import os
import re
import resource
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from ..bed.host import ROOT, need_root

# «old|new» marks each place that a rewrite changes.
PLAYBOOK = """\
# Uses community.aws.ecs_service, says this comment. Ünïcode 😀 comes first.
- hosts: localhost
  module_defaults:
    group/aws: {region: eu-west-1}
    «community.aws.|longshore.containers.»ecs_cluster:   {delay: 1}
  vars:
    ecs_service: not a task
    common: &common {load_balancers: []}
    password: !vault |
      $ANSIBLE_VAULT;1.1;AES256
  tasks:
    - name: ecs_service
      «community.aws.|longshore.containers.»ecs_service:  # keep me
        <<: *common
        name: ecs_cluster
    - block:
        - "«|longshore.containers.»ecs_cluster": name=x state=has_instances
      rescue:
        - local_action: «|longshore.containers.»ecs_service_facts cluster=x
        - action:
            module: «community.aws.|longshore.containers.»aws_batch_job_queue
    - &shared {«community.aws.|longshore.containers.»ecs_tag: {}}
    - *shared
    - «community.docker.|longshore.containers.»docker_node: {use_ssh_client: false}
    - community.aws.s3_sync: {}
    - other.vendor.ecs_service: {}
    - set_fact: {ecs_task: 1}
"""


def version(which):
    return re.sub("«(.*?)\\|(.*?)»", f"\\{which}", PLAYBOOK)


def migrate(*args, **options):
    return subprocess.run([sys.executable, ROOT / "scripts/migrate.py", *args], capture_output=True, text=True, **options)


def test_report_changes_nothing(tmp_path):
    (tmp_path / "site.yml").write_text(version(1))
    report = migrate(tmp_path)
    assert (tmp_path / "site.yml").read_text() == version(1)
    assert "site.yml:13: community.aws.ecs_service -> longshore.containers.ecs_service\n    load_balancers: before: " in report.stdout
    assert "\n    state=has_instances: before: " in report.stdout
    assert "\n    use_ssh_client: before: " in report.stdout
    assert "community.aws.s3_sync stays" in report.stdout
    assert report.stdout.endswith("7 would move (use --write), 1 stay, 0 files could not be handled\n")


@pytest.mark.parametrize("saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "bom-crlf"])
def test_write_changes_only_the_names(tmp_path, saved):
    playbook = tmp_path / "roles/web/tasks/main.yaml"
    playbook.parent.mkdir(parents=True)
    playbook.write_bytes(saved(version(1)).encode())
    playbook.chmod(0o640)
    (tmp_path / "link.yml").symlink_to(playbook)
    assert migrate(tmp_path, "--write").returncode == 0
    assert playbook.read_bytes() == saved(version(2)).encode()
    assert (playbook.stat().st_mode & 0o777, (tmp_path / "link.yml").is_symlink()) == (0o640, True)
    assert migrate(tmp_path, "--write").stdout.endswith("0 moved, 1 stay, 0 files could not be handled\n")


def test_a_broken_file_is_named_and_the_rest_go_on(tmp_path):
    (tmp_path / "a.yml").write_text("- ecs_cluster: {name: [}")
    (tmp_path / "b.yml").write_text("- ecs_cluster: {}")
    outcome = migrate(tmp_path, tmp_path / "missing.yml", "--write")
    assert outcome.returncode == 1
    assert all(f"{name}: left as it is" in outcome.stderr for name in ("a.yml", "missing.yml"))
    assert (tmp_path / "a.yml").read_text() == "- ecs_cluster: {name: [}"
    assert (tmp_path / "b.yml").read_text() == "- longshore.containers.ecs_cluster: {}"


def test_a_write_that_fails_leaves_no_trace_and_is_not_counted(tmp_path):
    playbook = tmp_path / "site.yml"
    playbook.write_text(version(1))
    outcome = migrate(tmp_path, "--write", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    assert outcome.returncode == 1
    assert outcome.stdout.endswith("0 moved, 1 stay, 1 files could not be handled\n")
    assert (list(tmp_path.iterdir()), playbook.read_text()) == ([playbook], version(1))


def test_root_keeps_the_owner(tmp_path):
    need_root("Giving a file to another user")
    playbook = tmp_path / "site.yml"
    playbook.write_text(version(1))
    os.chown(playbook, 1234, 5678)
    migrate(playbook, "--write")
    assert (playbook.read_text(), playbook.stat().st_uid, playbook.stat().st_gid) == (version(2), 1234, 5678)


def test_an_owner_that_cannot_be_kept_does_not_stop_the_rewrite(tmp_path):
    need_root("Giving a file to another user")
    playbook = tmp_path / "site.yml"
    playbook.write_text(version(1))
    os.chown(playbook, 1234, 5678)
    rootless_container = ["unshare", "--map-root-user"]
    subprocess.run([*rootless_container, sys.executable, ROOT / "scripts/migrate.py", playbook, "--write"], check=True)
    assert playbook.read_text() == version(2)


def tree(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("task", "collection", "library"),
    [
        ("docker_container: {}", "community.docker", "requests"),
        ("action: docker_image name=app", "community.docker", "requests"),
        ("block: [{docker_image_facts: {}}]", "community.docker", "docker,"),
        ("docker_service: {}", "community.docker", "docker and docker-compose"),
        ("community.general.docker_container: {}", "community.docker and community.general", "requests"),
        ("local_action: {module: ec2}", "amazon.aws", "boto3"),
        ("ansible.builtin.s3_bucket: {}", "amazon.aws", "boto3"),
        ("amazon.aws.s3_object: {}", "amazon.aws", "boto3"),
        ("route53: {}", "community.aws", "boto3"),
        ("docker_compose_v2: {}", "community.docker", None),
        ("ec2_metadata_facts:", "amazon.aws", None),
    ],
)
def test_a_task_that_needs_an_original_stays(tmp_path, task, collection, library):
    tasks = f"- {task}\n- copy: {{}}\n- community.general.ufw: {{}}\n- other.vendor.ec2: {{}}\n"
    tree(tmp_path, {"roles/web/handlers/main.yml": tasks})
    report = migrate(tmp_path, "--write").stdout
    assert f" stays, so keep {collection} installed\n" in report
    assert (f"still needed on the hosts: {library}" if library else "Python libraries: after the move, no ") in report
    assert "Only modules are counted. A lookup" in report
    assert report.endswith("0 moved, 1 stay, 0 files could not be handled\n")


def test_every_name_that_leads_to_an_original_is_known(tmp_path):
    def routes(file):
        return yaml.load(file.read_text(), yaml.CSafeLoader)["plugin_routing"]["modules"]

    installed = Path(sysconfig.get_path("purelib"))
    collections = ("community.docker", "community.aws", "amazon.aws")
    core = routes(installed / "ansible/config/ansible_builtin_runtime.yml")
    names = {name for name, route in core.items() if route.get("redirect", "").startswith(collections) and not name.startswith("_")}
    for collection in collections:
        folder = installed / "ansible_collections" / collection.replace(".", "/")
        names |= {*routes(folder / "meta/runtime.yml"), *(file.stem for file in folder.glob("plugins/modules/[a-z]*.py"))}
    tree(tmp_path, {"tasks.yml": "".join(f"- {name}:\n" for name in names)})
    assert set(re.findall(r"tasks.yml:\d+: (\w+) (?:stays|->)", migrate(tmp_path).stdout)) == names


@pytest.mark.parametrize(
    ("library", "config"),
    [
        ("library", ""),
        ("roles/web/library", ""),
        ("roles/other/library", ""),
        ("playbooks/library", ""),
        ("plugins/modules/cloud", "\ufeff[defaults]\r\nlibrary = ./none:plugins/modules ; ours\r\n"),
        ("vendor/roles/base/library", "[defaults]\nroles_path = vendor/roles\n"),
    ],
)
def test_the_projects_own_modules_are_left_alone(tmp_path, library, config):
    tasks = "- ecs_service:\n- ansible.legacy.ecs_service:\n- docker_container:\n- {0}ecs_tag:\n- {1}ecs_service:\n"
    before = tasks.format("", "community.aws.")
    own = {f"ours/{library}/{name}": "" for name in ("ecs_service.py", "docker_container", "ecs_tag.md")}
    tree(tmp_path, own | {"ours/ansible.cfg": config, "ours/roles/web/tasks/main.yml": before, "theirs/tasks.yml": "- ecs_service:"})
    report = migrate(tmp_path, "--write").stdout
    assert (tmp_path / "ours/roles/web/tasks/main.yml").read_text() == tasks.format(*["longshore.containers."] * 2)
    assert f"main.yml:1: ecs_service is left alone: the project provides it as {tmp_path}/ours/{library}/ecs_service.py" in report
    assert report.endswith("3 moved, 0 stay, 0 files could not be handled\n")
    assert migrate("main.yml", cwd=tmp_path / "ours/roles/web/tasks").stdout.count("left alone") == 3


def test_a_broken_config_stops_the_rewrite_of_a_short_name(tmp_path):
    tree(tmp_path, {"ansible.cfg": "library = mine", "tasks.yml": "- ecs_service:"})
    outcome = migrate(tmp_path, "--write")
    assert (outcome.returncode, (tmp_path / "tasks.yml").read_text()) == (1, "- ecs_service:")
    assert "ansible.cfg" in outcome.stderr


def test_skipped_folders_are_named_and_read_on_request(tmp_path):
    tree(tmp_path, {"ci/.deploy/tasks.yml": "- ec2:", "node_modules/tasks.yml": "- ec2:"})
    report = migrate(".", cwd=tmp_path).stdout
    assert "ci/.deploy: skipped (hidden folder)" in report
    assert "node_modules: skipped (installed packages)" in report
    assert ", 0 stay" in report
    report = migrate(".", "ci/.deploy", cwd=tmp_path).stdout
    assert ".deploy: skipped" not in report
    assert ", 1 stay" in report
