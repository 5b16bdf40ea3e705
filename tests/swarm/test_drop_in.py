"""The details that playbooks read: phrases in a failure's message, and the diff of a task that changes nothing."""

from pathlib import Path

import yaml

from ..bed import binaries, docker
from .test_options import IDLE, make_references

FAILURES = yaml.safe_load(Path(__file__).with_name("failures.yml").read_text())


def compare_failures(ansible, cases):
    cases = [(module, IDLE | args if module == "docker_swarm_service" else args, phrases) for module, args, *phrases in cases]
    theirs = ansible.tasks([{f"community.docker.{module}": args, "ignore_errors": True} for module, args, _ in cases]).check().results
    lacking = []
    for (module, args, phrases), original in zip(cases, theirs, strict=True):
        for whose, result in (("original", original), ("ours", binaries.run(module, args, ansible.env))):
            message = result.get("msg", "") if result.get("failed") else ""
            lacking += [(whose, module, phrase, message) for phrase in phrases if phrase not in message]
    assert lacking == []


def test_failures_on_a_manager(ansible, swarm, run):
    make_references(swarm)
    assert run("docker_swarm_service", **IDLE | {"name": "user"}, networks=["net"], secrets=[{"secret_name": "key"}])["changed"]
    compare_failures(ansible, FAILURES["manager"])


def test_failures_outside_a_swarm(ansible):
    with docker.engine() as engine:
        ansible.env |= engine.env
        compare_failures(ansible, FAILURES["no swarm"])


def test_diffs(ansible, swarm, run):
    lan = {"name": "lan", "ipam_config": [{"subnet": "10.81.0.0/24"}]}
    other = lan | {"labels": {"a": "b"}, "internal": True, "ipam_config": [{"subnet": "10.81.0.0/24", "gateway": "10.81.0.9"}]}
    run("docker_network", **lan)
    run("docker_swarm_service", **IDLE)
    cases = [
        ("docker_swarm_service", IDLE, {"diff": True}),
        ("docker_swarm", {}, {"diff": True}),
        ("docker_network", lan, {"diff": True}),
        ("docker_network", {"name": "gone", "state": "absent"}, {"diff": True}),
        ("docker_network", lan | {"debug": True}, {}),
        ("docker_network", other, {"check_mode": True}),
    ]
    theirs = ansible.tasks([{f"community.docker.{module}": args} | keywords for module, args, keywords in cases]).check().results
    for (module, args, keywords), original in zip(cases, theirs, strict=True):
        ours = run(module, **args, **{f"_ansible_{keyword}": True for keyword in keywords})
        assert original["diff"] and {key: ours["diff"][key] for key in original["diff"]} == original["diff"]
    assert "diff" not in run("docker_network", **lan)
