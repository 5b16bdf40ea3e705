"""What community.docker made, ours leaves alone, and the other way round."""

import pytest

from .test_options import IDLE, SERVICE_OPTIONS, make_references

OURS, THEIRS = "longshore.containers", "community.docker"
NESTED = list(SERVICE_OPTIONS)[: list(SERVICE_OPTIONS).index("constraints")]
FULL = IDLE | {option: SERVICE_OPTIONS[option][1][0] for option in NESTED if option != "ulimits"}
# Sections with one key, whose other keys the original fills in.
SPARSE = {"name": "sparse", "image": "app", "replicas": 0, "update_config": {"delay": "1s"}, "restart_config": {"max_attempts": 1}}
TASKS = [
    ("docker_swarm_service", FULL),
    ("docker_swarm_service", SPARSE),
    ("docker_swarm_service", IDLE | {"name": "job", "mode": "replicated-job", "resolve_image": True}),
    ("docker_secret", {"name": "token", "data": "some-word", "labels": {"a": 1}, "rolling_versions": True}),
    ("docker_config", {"name": "page", "data": "text", "template_driver": "golang"}),
    ("docker_network", {"name": "lan", "driver": "overlay", "labels": {"a": "b"}, "ipam_config": [{"subnet": "10.80.0.0/24"}]}),
]


def play(ansible, *steps):
    return ansible.tasks([{f"{collection}.{module}": args} for collection, module, args in steps]).check().results


@pytest.mark.parametrize(("maker", "checker"), [(THEIRS, OURS), (OURS, THEIRS)])
def test_each_accepts_the_others_work(ansible, swarm, maker, checker):
    make_references(swarm)
    results = play(ansible, *((collection, *task) for task in TASKS for collection in (maker, checker)))
    # Ours replaces the unsalted hash of the original's secret, which keeps its id.
    expected = [(changed, []) for module, _ in TASKS for changed in (True, module == "docker_secret" and checker == OURS)]
    assert [(result["changed"], result.get("changes") or []) for result in results] == expected
    assert len({result["secret_id"] for result in results if "secret_id" in result}) == 1
    ours, theirs = results[:2] if maker == OURS else results[1::-1]
    assert ours.keys() >= theirs.keys()
    assert {key: ours["swarm_service"][key] for key in theirs["swarm_service"]} == theirs["swarm_service"]


def test_omitted_options_fare_as_with_the_original(ansible, swarm, run):
    make_references(swarm)
    specs = []
    for collection in (THEIRS, OURS):
        run("docker_swarm_service", **FULL)
        bare = {"name": "web", "image": IDLE["image"]}
        # The health check is the one option whose omission is a change.
        steps = (bare | {"healthcheck": FULL["healthcheck"]}, bare)
        results = play(ansible, *((collection, "docker_swarm_service", args) for args in steps))
        assert [result["changed"] for result in results] == [False, True]
        specs.append(swarm.find("/services/web")["Spec"])
    assert specs[0] == specs[1]
    assert "Mounts" not in specs[0]["TaskTemplate"]["ContainerSpec"]


def test_info_modules_return_the_same(ansible, swarm, run):
    make_references(swarm)
    run("docker_swarm_service", **IDLE)
    for key, module, name in (("service", "docker_swarm_service_info", "web"), ("network", "docker_network_info", "net")):
        ours, theirs = play(ansible, (OURS, module, {"name": name}), (THEIRS, module, {"name": name}))
        assert ours["exists"] and ours[key] == theirs[key]
