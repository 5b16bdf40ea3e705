"""Task definitions as AWS reads them back: with defaults, in other units and in another order."""

import copy
import re

from .corrections import Refusal, corrects, store
from .sources import assumed, cdk_drift, reported, sdk

DROPPED = ("networkMode", "enableFaultInjection", "trustedExecutionConfiguration")
dropped = store()


def in_small_units(size):
    large = re.fullmatch(r"([\d.]+) ?(vcpu|gb)", size, re.IGNORECASE)
    return str(round(float(large[1]) * 1024)) if large else size


def fill_container(container, network_mode):
    container.setdefault("systemControls", [])
    for key in ("environment", "secrets"):
        container.get(key, []).reverse()
    for port in container.get("portMappings", []):
        port.setdefault("protocol", "tcp")
        port["hostPort"] = port.get("hostPort") or (port["containerPort"] if network_mode in ("awsvpc", "host") else 0)
    if "healthCheck" in container:
        container["healthCheck"] = {"interval": 30, "timeout": 5, "retries": 3} | container["healthCheck"]


def complete(reply):
    reply["taskDefinition"] |= dropped.get(reply["taskDefinition"]["taskDefinitionArn"], {})
    return reply


@corrects(
    "RegisterTaskDefinition",
    sources=[
        sdk("ecs", "RegisterTaskDefinitionInput.Cpu", "PortMapping.HostPort", "HealthCheck"),
        cdk_drift("AWS__ECS__TaskDefinition.TaskDef.envorder"),
        reported("https://github.com/fabfuel/ecs-deploy/issues/146"),
        assumed("secrets are reordered as variables are"),
    ],
)
def register(request, moto):
    request = copy.deepcopy(request)
    if request.get("tags") == []:
        raise Refusal("ClientException", "Tags can not be empty.")
    for key in request.keys() & {"cpu", "memory"}:
        request[key] = in_small_units(request[key])
    for container in request["containerDefinitions"]:
        fill_container(container, request.get("networkMode"))
    reply = moto(request)
    dropped[reply["taskDefinition"]["taskDefinitionArn"]] = {key: request[key] for key in DROPPED if key in request}
    return complete(reply)


def resolve(name, moto):
    """Return what a name or ARN means to AWS: a bare family is its latest ACTIVE revision."""
    name = name.rpartition("/")[2]
    if ":" in name:
        return name
    newest = moto({"taskDefinition": name}, "DescribeTaskDefinition")["taskDefinition"]
    for revision in range(newest["revision"], 0, -1):
        if moto({"taskDefinition": f"{name}:{revision}"}, "DescribeTaskDefinition")["taskDefinition"]["status"] == "ACTIVE":
            return f"{name}:{revision}"
    raise Refusal("ClientException", "Unable to describe task definition.")


@corrects(
    "DescribeTaskDefinition",
    sources=[sdk("ecs", "DescribeTaskDefinitionInput.TaskDefinition"), assumed("a family with no ACTIVE revision is a ClientException")],
)
def describe(request, moto):
    return complete(moto(request | {"taskDefinition": resolve(request["taskDefinition"], moto)}))
