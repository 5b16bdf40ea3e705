"""What docker_prune expects to go is held against what the engine removes."""

import io
import tarfile

import pytest

from ..bed.docker import REGISTRY
from .rollouts.story import until

IMAGE = f"{REGISTRY}/app:1"
MINE = {"label": "prune"}
LABELS = {"prune": ""}


@pytest.fixture
def prune(run, swarm):
    def checked(**args):
        writes = swarm.writes()
        predicted = run("docker_prune", **args, _ansible_check_mode=True)
        assert swarm.writes() == writes
        real = run("docker_prune", **args)
        assert not real.get("failed"), real["msg"]
        assert predicted["changed"] == real["changed"]
        for kind in ("containers", "networks", "volumes", "secrets", "configs"):
            assert predicted.get(kind) == real.get(kind)
        writes = swarm.writes()
        assert not run("docker_prune", **args)["changed"]
        assert swarm.writes() == writes
        return real

    return checked


def container(swarm, name, **config):
    return swarm.call("POST", f"/containers/create?name={name}", {"Image": IMAGE, "Cmd": ["sleep", "600"]} | config)["Id"]


@pytest.mark.both_engines
def test_what_a_pruned_container_held_goes_with_it(prune, swarm, release):
    for name in ("held", "freed"):
        swarm.call("POST", "/volumes/create", {"Name": name, "Labels": LABELS})
        swarm.call("POST", "/networks/create", {"Name": name, "Labels": LABELS})
    container(swarm, "running", HostConfig={"Binds": ["held:/v"], "NetworkMode": "held"})
    swarm.call("POST", "/containers/running/start")
    source = container(swarm, "spared", Labels={"keep": "yes"})
    image = swarm.call("POST", f"/commit?container={source}&changes=LABEL+prune=1", {})["Id"]
    stopped = container(swarm, "stopped", Image=image, Labels={"keep": "no"}, HostConfig={"Binds": ["freed:/v"], "NetworkMode": "freed"})
    assert not prune(containers=True, containers_filters={"until": "1h"}, images=True, images_filters=MINE)["changed"]
    if release != "oldest":
        assert not prune(containers=False, volumes=True, volumes_filters=MINE)["changed"]
    args = {"containers": True, "containers_filters": {"label!": "keep=yes"}, "images": True, "images_filters": MINE}
    args |= {"networks": True, "networks_filters": MINE, "volumes": True}
    gone = prune(**args, volumes_filters=MINE | ({"all": True} if release != "oldest" else {}))
    assert (gone["containers"], gone["networks"], gone["volumes"]) == ([stopped], ["freed"], ["freed"])
    assert {"Deleted": image} in gone["images"]
    assert gone["images_space_reclaimed"] >= 0


@pytest.mark.both_engines
def test_tagged_images_go_only_when_asked(prune, swarm):
    swarm.call("POST", f"/commit?container={container(swarm, 'source')}&repo=spare&tag=1&changes=LABEL+prune=1", {})
    assert not prune(images=True, images_filters=MINE)["changed"]
    tagged = MINE | {"dangling": False}
    assert not prune(images=True, images_filters=tagged | {"until": "1h"})["changed"]
    container(swarm, "user", Image="spare:1")
    assert not prune(images=True, images_filters=tagged)["changed"]
    swarm.call("POST", "/images/spare:1/tag?repo=spare&tag=2")
    assert len(prune(images=True, images_filters=tagged)["images"]) == 1
    swarm.call("DELETE", "/containers/user")
    assert prune(images=True, images_filters=tagged)["changed"]
    assert not swarm.find("/images/spare:1/json")


@pytest.mark.both_engines
def test_a_service_keeps_what_it_uses_and_its_way_back(prune, swarm):
    def spec(name):
        file = {"Name": "file", "UID": "0", "GID": "0", "Mode": 0o444}
        task = {"Image": IMAGE, "Secrets": [{"SecretID": ids["secrets", name], "SecretName": name, "File": file}]}
        task["Configs"] = [{"ConfigID": ids["configs", name], "ConfigName": name, "File": file}]
        return {
            "Name": "web",
            "Mode": {"Replicated": {"Replicas": 0}},
            "TaskTemplate": {"ContainerSpec": task, "Networks": [{"Target": "used"}]},
        }

    names = ("first", "second", "third")
    ids = {
        (kind, name): swarm.call("POST", f"/{kind}/create", {"Name": name, "Data": "eA=="})["ID"]
        for kind in ("secrets", "configs")
        for name in names
    }
    for name in ("used", "attached", "unused"):
        swarm.call("POST", "/networks/create", {"Name": name, "Driver": "overlay", "Attachable": True, "Labels": LABELS})
    container(swarm, "plain", HostConfig={"NetworkMode": "attached"})
    swarm.call("POST", "/containers/plain/start")
    swarm.call("POST", "/services/create", spec("first"))
    for name in names[1:]:
        until(lambda name=name: swarm.try_update(spec(name)), "the update")
    assert not prune(secrets=True, secrets_filters={"until": "1h"})["changed"]
    gone = prune(secrets=True, configs=True, networks=True, networks_filters=MINE)
    assert (gone["secrets"], gone["configs"], gone["networks"]) == (["first"], ["first"], ["unused"])
    assert sorted(secret["Spec"]["Name"] for secret in swarm.call("GET", "/secrets")) == ["second", "third"]


@pytest.mark.both_engines
def test_any_one_sparing_label_is_enough(prune, swarm):
    images, containers = {}, {}
    for name in ("keep", "backup", "other"):
        containers[name] = container(swarm, name, Labels=LABELS | {name: "1"})
        images[name] = swarm.call("POST", f"/commit?container={name}&repo={name}&tag=1", {})["Id"]
    filters = MINE | {"label!": ["keep", "backup"]}
    gone = prune(containers=True, containers_filters=filters, images=True, images_filters=filters | {"dangling": False})
    assert gone["containers"] == [containers["other"]]
    assert [bool(swarm.find(f"/images/{image}/json")) for image in images.values()] == [True, True, False]
    prune(containers=True, containers_filters=MINE, images=True, images_filters=MINE | {"dangling": False})


def test_build_cache(prune, swarm):
    context, recipe = io.BytesIO(), b"FROM scratch\nCOPY Dockerfile /a\nCOPY Dockerfile /b\n"
    with tarfile.open(fileobj=context, mode="w") as tar:
        entry = tarfile.TarInfo("Dockerfile")
        entry.size = len(recipe)
        tar.addfile(entry, io.BytesIO(recipe))
    swarm.call("POST", "/build?version=2&t=built", context.getvalue(), {"Content-Type": "application/x-tar"})
    until(lambda: (swarm.find("/system/df") or {}).get("BuildCache"), "the cache")  # Just after a build, the engine can answer 404.
    every = {"builder_cache": True, "builder_cache_all": True}
    assert not prune(**every, builder_cache_keep_storage="1G")["changed"]
    assert not prune(**every, builder_cache_filters={"until": "1h"})["changed"]
    assert prune(builder_cache=True)["builder_cache_caches_deleted"]
    assert prune(**every)["builder_cache_caches_deleted"]
    assert not swarm.call("GET", "/system/df")["BuildCache"]
    swarm.call("DELETE", "/images/built")


def test_bad_filters_remove_nothing(run, swarm):
    container(swarm, "stopped")
    bad = {"images": True, "images_filters": {"typo": 1}, "networks": True, "networks_filters": {"until": "soon", "label": []}}
    message = run("docker_prune", containers=True, **bad)["msg"]
    assert all(fault in message for fault in ("invalid filter 'typo'", "'until' must be an age", "'label' has no value"))
    assert "keep_storage" in run("docker_prune", containers=True, builder_cache=True, builder_cache_keep_storage="much")["msg"]
    assert swarm.find("/containers/stopped/json")
