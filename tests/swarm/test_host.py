"""Logins, volumes and the description of an engine."""

import json
from pathlib import Path

from ..bed.docker import PASSWORD, PRIVATE_REGISTRY, REGISTRY, USERNAME


def test_a_login_is_checked_and_serves_a_service(run, ansible):
    path = Path(ansible.env["DOCKER_CONFIG"]) / "config.json"
    login = {"registry": PRIVATE_REGISTRY, "username": USERNAME, "config_path": str(path)}
    refused = run("docker_login", **login, password="wrong-pass", debug=True)
    assert "401" in refused["msg"]
    assert not refused["changed"]
    assert not path.exists()
    assert sum("/auth" in call for call in refused["api_calls"]) == 1
    assert run("docker_login", **login, password=PASSWORD)["login_result"]["Status"] == "Login Succeeded"
    assert path.stat().st_mode & 0o777 == 0o600
    service = run("docker_swarm_service", name="web", image=f"{PRIVATE_REGISTRY}/app:1", replicas=0, resolve_image=True)
    assert "@sha256:" in service["swarm_service"]["image"]


def test_a_volume_loses_its_data_only_when_asked(run, swarm):
    made = run("docker_volume", name="kept", labels={"a": "1"})["volume"]
    assert run("docker_volume_info", name="kept")["volume"] == made == swarm.call("GET", "/volumes/kept")
    data = Path(made["Mountpoint"]) / "data"
    data.touch()
    assert "differs in labels.a" in run("docker_volume", name="kept", labels={"a": "2"})["msg"]
    left = run("docker_volume", name="kept", labels={"a": "2"}, recreate="never")
    assert (left["changed"], left.get("failed")) == (False, None)
    assert "differs in labels.a" in left["warnings"][0]
    assert "no volume driver absent" in run("docker_volume", name="kept", driver="absent", recreate="always")["msg"]
    assert 'invalid option: "typo"' in run("docker_volume", name="kept", driver_options={"typo": 1}, recreate="always")["msg"]
    user = {"Image": f"{REGISTRY}/app:1", "Cmd": ["true"], "HostConfig": {"Binds": ["kept:/kept"]}}
    swarm.call("POST", "/containers/create?name=user", user)
    assert "in use by container user" in run("docker_volume", name="kept", state="absent")["msg"]
    assert data.exists()
    swarm.call("DELETE", "/containers/user")
    assert run("docker_volume", name="kept", recreate="always")["changed"]
    assert not data.exists()
    no_quota = run("docker_volume", name="kept", driver_options={"size": "nonsense"}, recreate="always")
    assert "back with its old settings" in no_quota["msg"]
    assert run("docker_volume", name="kept", state="absent")["changed"]
    assert run("docker_volume_info", name="kept")["exists"] is False


def test_a_mount_password_is_in_no_diff(run):
    share = {"type": "cifs", "device": "//127.0.0.1/share", "o": "username=me,password=open-sesame"}
    predicted = run("docker_volume", name="share", driver_options=share, _ansible_check_mode=True, _ansible_diff=True)
    assert "username=me" in json.dumps(predicted["diff"])
    assert "open-sesame" not in json.dumps(predicted["diff"])


def test_host_info(run, swarm):
    swarm.call("POST", "/containers/create?name=idle", {"Image": f"{REGISTRY}/app:1", "Cmd": ["true"]})
    swarm.call("POST", "/volumes/create", {"Name": "listed"})
    lists = {"containers": True, "images": True, "networks": True, "volumes": True, "disk_usage": True}
    lists |= {"images_filters": {"reference": f"{REGISTRY}/app:2"}, "networks_filters": {"driver": ["host"]}}
    lists |= {"volumes_filters": {"name": "listed", "dangling": True}, "containers_filters": {"name": "idle"}}
    brief = run("docker_host_info", **lists)
    assert brief["host_info"]["ID"] == swarm.call("GET", "/info")["ID"]
    assert brief["containers"] == []
    assert brief["volumes"] == [{"Driver": "local", "Name": "listed"}]
    assert [network["Name"] for network in brief["networks"]] == ["host"]
    assert [sorted(image) for image in brief["images"]] == [["Created", "Id", "RepoTags", "Size"]]
    assert brief["disk_usage"] == {"LayersSize": swarm.call("GET", "/system/df")["LayersSize"]}
    whole = run("docker_host_info", **lists, containers_all=True, verbose_output=True)
    assert [container["State"] for container in whole["containers"]] == ["created"]
    assert "Volumes" in whole["disk_usage"]
    assert "images" not in run("docker_host_info")
    refused = run("docker_host_info", volumes=True, volumes_filters={"typo": 1})
    assert (refused["failed"], refused["can_talk_to_docker"]) == (True, True)
    assert run("docker_host_info", docker_host=f"unix://{swarm.folder}/none.sock")["can_talk_to_docker"] is False
    swarm.call("DELETE", "/volumes/listed")
