"""Deploys a project from the controller."""

import base64
import json

import pytest

from ..bed import binaries
from ..bed.ansible import CORES
from ..bed.docker import REGISTRY
from ..bed.ssh import sshd
from .releases import STACK_RECORD, project
from .rollouts.stage import until
from .stacks import service

COMPOSE = """
include: [parts/worker.yml]
services:
  web:
    image: "{{ registry }}/app:${TAG}"
    env_file: ${STAGE}.env
    secrets: [token]
    configs: [site]
    deploy: {replicas: 0}
secrets:
  token: {file: secrets/token}
configs:
  site: {file: site.conf.j2}
"""
FILES = {
    "compose.yaml.j2": COMPOSE,
    ".env": "TAG=2\nSTAGE=live\n",
    "live.env": "PHRASE=vaulted-phrase\n",
    "parts/worker.yml": f"services: {{worker: {{image: '{REGISTRY}/app:1', deploy: {{replicas: 0}}}}}}",
    "secrets/token": "vaulted-token",
    "site.conf.j2": '{"listen": {{ port }}}\n',
    "unnamed.txt": "never-sent",
}


@pytest.fixture(scope="module")
def ssh():
    with sshd() as server:
        yield server


def encrypt(ansible, *files):
    (ansible.folder / "password").write_text("open sesame")
    ansible.env["ANSIBLE_VAULT_PASSWORD_FILE"] = str(ansible.folder / "password")
    ansible.run("ansible-vault", "encrypt", *files).check()


@pytest.mark.parametrize("core", CORES)
def test_a_vaulted_project_with_a_template_deploys_over_ssh(ansible, ssh, swarm):
    project = ansible.folder / "roles/shop/files/shop"
    for name, text in FILES.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    encrypt(ansible, project / "secrets/token", project / "live.env")
    deploy = {"longshore.containers.docker_stack": {"name": "shop", "src": "shop", "rotate": True, "docker_host": swarm.host}}
    tasks = [deploy, deploy, deploy | {"vars": {"port": 81}, "check_mode": True, "diff": True}]
    (ansible.folder / "roles/shop/tasks").mkdir()
    (ansible.folder / "roles/shop/tasks/main.yml").write_text(json.dumps(tasks))
    (ansible.folder / "hosts.json").write_text(json.dumps({"all": {"hosts": {"node": ssh.host("nopython")}}}))
    swarm.folder.chmod(0o711)
    swarm.socket.chmod(0o666)

    run = ansible.tasks([], "-i", "hosts.json", "-vvv", hosts="node", roles=["shop"], vars={"registry": REGISTRY, "port": 80}).check()
    made, again, review = run.results
    assert [made["changed"], again["changed"], review["changed"]] == [True, False, True]
    assert review["diff"]["after"]["configs"]["shop_site_v2"]["data"] == '{"listen": 81}\n'
    assert run.stdout.split("RESULT ")[1].count("SSH: EXEC") == 1
    assert "vaulted-token" not in run.stdout
    assert "vaulted-phrase" not in json.dumps(review["diff"])

    container = swarm.call("GET", "/services/shop_web")["Spec"]["TaskTemplate"]["ContainerSpec"]
    assert (container["Image"].partition("@")[0], container["Env"]) == (f"{REGISTRY}/app:2", ["PHRASE=vaulted-phrase"])
    assert base64.b64decode(swarm.call("GET", "/configs/shop_site")["Spec"]["Data"]) == b'{"listen": 80}\n'
    secret = swarm.call("GET", "/secrets/shop_token")  # Swarm takes an update only if the data that comes with it is the secret's.
    data = {"Data": base64.b64encode(b"vaulted-token").decode()}
    swarm.call("POST", f"/secrets/{secret['ID']}/update?version={secret['Version']['Index']}", secret["Spec"] | data)
    assert swarm.find("/services/shop_worker")
    left = [path for path in (ssh.folder / "home/nopython").rglob("*") if path.is_file() and ".cache/longshore" not in str(path)]
    assert not [path for path in left if not path.name.startswith((".bash", ".profile"))]


def test_a_vaulted_value_stays_masked_in_tasks_that_do_not_read_its_file(ansible, swarm):
    web = {"image": f"{REGISTRY}/app:1", "deploy": {"replicas": 0}}
    first = web | {"command": ["serve", "${ACCOUNT}"], "environment": {"PHRASE": "${PHRASE}", "MODE": "plain-one"}}
    (ansible.folder / "shop").mkdir()
    (ansible.folder / "shop/compose.yml").write_text(json.dumps({"services": {"web": first}}))
    (ansible.folder / "shop/.env").write_text("PHRASE=vaulted-phrase\nACCOUNT=vaulted-account\n")
    encrypt(ansible, "shop/.env")
    second = {"compose": [{"services": {"web": web | {"environment": {"MODE": "plain-two"}}}}]}
    tasks = [{"longshore.containers.docker_stack": {"name": "shop"} | args} for args in ({"src": "shop"}, second, {"rollback_to": 1})]
    for result in ansible.tasks(tasks, "--diff").check().results:
        shown = json.dumps(result["diff"])
        assert "plain-one" in shown and "PHRASE" in shown and "vaulted-" not in shown, shown
        assert "MODE=plain-" in result["stack_spec_diff"] and "vaulted-" not in json.dumps(result)
    container = swarm.call("GET", "/services/shop_web")["Spec"]["TaskTemplate"]["ContainerSpec"]
    assert (container["Args"], container["Env"]) == (["serve", "vaulted-account"], ["MODE=plain-one", "PHRASE=vaulted-phrase"])


def test_a_vaulted_value_is_masked_however_its_file_spells_it(ansible, swarm):
    files = {
        "compose.yml": f"""
            services:
              web:
                image: {REGISTRY}/app:1
                command: serve --license vaulted-word
                env_file: web.env
                environment: {{A: vaulted-flow, B: "$$2y$$vaulted-hash", C: "${{PEM}}"}}
                deploy: {{replicas: 0}}
        """,
        ".env": r'PEM="BEGIN\nvaulted-key\nEND"',
        "web.env": r'D="one\tvaulted-tab"',
    }
    (ansible.folder / "shop").mkdir()
    for name, text in files.items():
        (ansible.folder / "shop" / name).write_text(text)
    encrypt(ansible, *(f"shop/{name}" for name in files))
    failing = {"like_service": "shop_web", "command": ["sh", "-c", 'echo "no $A" >&2; exit 1']}
    tasks = [{"longshore.containers.docker_stack": {"name": "shop", "src": "shop"}}, {"longshore.containers.docker_swarm_run": failing}]
    deployed, failed = ansible.tasks(tasks, "--diff").results
    shown = json.dumps(deployed["diff"])
    assert "serve" in shown and "vaulted-" not in shown, shown
    assert failed["stderr"] == "no ********" and "vaulted-" not in failed["msg"]
    container = swarm.call("GET", "/services/shop_web")["Spec"]["TaskTemplate"]["ContainerSpec"]
    assert container["Env"] == ["A=vaulted-flow", "B=$2y$vaulted-hash", "C=BEGIN\nvaulted-key\nEND", "D=one\tvaulted-tab"]


@pytest.mark.parametrize("is_damaged", [False, True], ids=["record", "damaged record"])
def test_a_stack_s_vaulted_value_is_masked_in_tasks_on_one_of_its_services(ansible, swarm, is_damaged):
    web = {"image": f"{REGISTRY}/app:1", "environment": {"A": "${A}", "MODE": "plain-one"}, "deploy": {"replicas": 0}}
    (ansible.folder / "shop").mkdir()
    (ansible.folder / "shop/compose.yml").write_text(json.dumps({"services": {"web": web}}))
    (ansible.folder / "shop/.env").write_text("A=vaulted-phrase\n")
    encrypt(ansible, "shop/.env")
    ansible.tasks([{"longshore.containers.docker_stack": {"name": "shop", "src": "shop"}}]).check()
    if is_damaged:
        stored = swarm.call("GET", f"/configs/{STACK_RECORD}")
        stored["Spec"]["Labels"]["longshore.record.data"] = "?"
        swarm.call("POST", f"/configs/{stored['ID']}/update?version={stored['Version']['Index']}", stored["Spec"])
    failing = {"like_service": "shop_web", "command": ["sh", "-c", 'echo "$A $MODE"; exit 1']}
    assert binaries.run("docker_swarm_run", failing, ansible.env)["stdout"] == f"******** {'********' if is_damaged else 'plain-one'}"
    for args in ({"env": {"A": "other"}, "omitted_options": "keep"}, {"state": "absent"}):
        review = {"name": "shop_web", "_ansible_check_mode": True, "_ansible_diff": True} | args
        shown = json.dumps(binaries.run("docker_swarm_service", review, ansible.env)["diff"])
        assert '"env"' in shown and "vaulted-" not in shown, shown


def test_later_tasks_show_no_vaulted_part_of_a_command_and_no_vaulted_config(ansible, swarm):
    web = service(command=["sh", "-c", "echo x ${ARG} y; exec sleep 1d"], configs=["site"], networks=["host"])
    compose = project(web=web) | {"configs": {"site": {"file": "site.conf"}}}
    (ansible.folder / "shop").mkdir()
    for name, text in {"compose.yml": json.dumps(compose), ".env": "ARG=vaulted-word\n", "site.conf": "use vaulted-line\n"}.items():
        (ansible.folder / "shop" / name).write_text(text)
    encrypt(ansible, "shop/.env", "shop/site.conf")
    ansible.tasks([{"longshore.containers.docker_stack": {"name": "shop", "src": "shop"}}]).check()

    def logs():
        return binaries.run("docker_swarm_service_info", {"name": "shop_web", "logs": True}, ansible.env).get("logs")

    until(logs, "the log")
    assert logs() == ["x ******** y"]
    review = {"name": "shop_site", "data": "other", "_ansible_check_mode": True, "_ansible_diff": True}
    shown = binaries.run("docker_config", review, ansible.env)["diff"]
    assert (shown["before"]["data"], shown["after"]["data"]) == ("(hidden)", "(hidden, new)")


def test_only_what_the_project_names_is_read(tmp_path):
    for name, text in {"compose.yml": "services: {w: {image: a, env_file: a.env}}", "a.env": "A=1", "unnamed.txt": "x"}.items():
        (tmp_path / name).write_text(text)
    args = {"name": "s", "src": str(tmp_path), "_ansible_longshore_files": {}, "_ansible_longshore_list_files": True}
    listed = binaries.run("docker_stack", args, {})["longshore_files"]
    assert {path for path, entry in listed.items() if "content" in entry} == {str(tmp_path / "compose.yml"), str(tmp_path / "a.env")}


def test_a_missing_src_is_named_with_advice_that_fits(ansible):
    (result,) = ansible.tasks([{"longshore.containers.docker_stack": {"name": "s", "src": "nowhere"}}]).results
    assert "src: Could not find or access 'nowhere'" in result["msg"]
    assert "name them in compose" in result["msg"]
    assert "remote_src" not in result["msg"]
