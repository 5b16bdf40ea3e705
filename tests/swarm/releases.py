"""What the tests of releases share: small projects, and ways to read the record and the services."""

import base64
import gzip
import json
from contextlib import contextmanager

from ..bed.docker import REGISTRY
from .stacks import service

BRIEF = {"update_config": {"monitor": "300ms"}, "rollback_config": {"monitor": "300ms"}}
QUICK = {"restart_policy": {"delay": "100ms"}}
ONCE = {"restart_policy": {"condition": "none"}}
STACK_RECORD, SERVICE_RECORD = "longshore.stack.shop", "longshore.service.lone"


def app(tag, registry=REGISTRY):
    return f"{registry}/app:{tag}"


def live(deploy=None, **keys):
    return service(networks=["host"], deploy=BRIEF | QUICK | (deploy or {})) | keys


def idle(version="one", **keys):
    """A service with no container, whose version is its host name."""
    return live({"replicas": 0}, hostname=version, **keys)


def project(configs=None, secrets=None, **services):
    """A Compose file on the host's network. Configs and secrets are given by their content."""
    data = {"configs": configs or {}, "secrets": secrets or {}}
    sections = {kind: {name: {"content": text} for name, text in items.items()} for kind, items in data.items()}
    return {"services": services, "networks": {"host": {"external": True}}} | sections


def rotating(version):
    return project({"site": version}, {"token": f"secret-{version}"}, web=idle(version, configs=["site"], secrets=["token"]))


def deploy_each(stack, *versions, **args):
    return [stack.deploy(project(web=idle(version)), **args)["release"] for version in versions]


def container(spec):
    return spec["TaskTemplate"]["ContainerSpec"]


def versions(stack):
    return {name: container(spec).get("Hostname") for name, spec in stack.specs().items()}


def names(engine, kind):
    return {item["Spec"]["Name"] for item in engine.call("GET", f"/{kind}")}


def record(engine, name=STACK_RECORD):
    labels = engine.call("GET", f"/configs/{name}")["Spec"]["Labels"]
    assert labels["longshore.record"] == "1"
    return json.loads(gzip.decompress(base64.b64decode(labels["longshore.record.data"])))


def statuses(engine, name=STACK_RECORD):
    return {release["number"]: release["status"] for release in record(engine, name)["releases"]}


@contextmanager
def no_writes(engine):
    before = engine.writes()
    yield
    assert engine.writes() == before, engine.calls()[-20:]


def succeed(stack, module, **args):
    payload = stack.module(module, **args)
    assert not payload.get("failed"), payload["msg"]
    return payload


def go_back(stack, **args):
    return succeed(stack, "docker_stack", name=stack.name, **args)


def refused_return(stack, **args):
    with no_writes(stack.engine):
        payload = stack.module("docker_stack", name=stack.name, **args)
    assert (payload.get("failed"), payload["changed"]) == (True, False), payload
    assert "deploy command failed" not in payload["msg"]
    return payload["msg"]


def lone(stack, **args):
    return succeed(stack, "docker_swarm_service", name="lone", **args)


def deploy_lone(stack, image, **args):
    settings = {"args": ["sleep", "1d"], "replicas": 0, "networks": ["host"], "stop_grace_period": "0s", "wait": True}
    return lone(stack, image=image, **settings | BRIEF | args)


def lone_spec(stack):
    return stack.engine.call("GET", "/services/lone")["Spec"]


def lone_image(stack):
    return container(lone_spec(stack))["Image"]
