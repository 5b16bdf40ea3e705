"""Runs docs/examples/swarm_week.yml over SSH, as a user who has neither Python nor the docker program."""

import json
from pathlib import Path

import yaml

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, USERNAME
from ..bed.host import ROOT
from ..bed.ssh import sshd


def test_an_operator_s_week(swarm, ansible):
    swarm.folder.chmod(0o755)
    swarm.socket.chmod(0o666)
    given = {"registry": PRIVATE_REGISTRY, "registry_user": USERNAME, "registry_password": PASSWORD}
    given |= {"first_key": "monday-key", "second_key": "tuesday-key"}
    (play,) = yaml.safe_load((ROOT / "docs/examples/swarm_week.yml").read_text())
    (ansible.folder / "week.json").write_text(json.dumps([play | {"environment": swarm.env}]))
    with sshd() as server:
        (ansible.folder / "hosts.json").write_text(json.dumps({"swarm_managers": {"hosts": {"node": server.host("nopython")}}}))
        run = ansible.playbook("week.json", "-i", "hosts.json", "-e", json.dumps(given)).check()
    assert "serving release 2" in run.stdout
    container = swarm.call("GET", "/services/shop_web")["Spec"]["TaskTemplate"]["ContainerSpec"]
    assert container["Image"].startswith(f"{PRIVATE_REGISTRY}/app:1@")
    assert [(used["SecretName"], used["File"]["Name"]) for used in container["Secrets"]] == [("shop_key_v2", "key")]
    assert {secret["Spec"]["Name"] for secret in swarm.call("GET", "/secrets")} == {"shop_key", "shop_key_v2"}  # Release 1 needs the first.
    assert Path(swarm.call("GET", "/volumes/shop_data")["Mountpoint"], "schema").read_text() == "2\n"
    assert [found["State"] for found in swarm.call("GET", "/containers/json?all=1")] == ["running"]
