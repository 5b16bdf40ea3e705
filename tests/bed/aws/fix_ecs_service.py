"""Services with the fields that moto drops, AWS's defaults and refusals, and rollouts that end at once.

A rollout completes, unless an image has the tag `unpullable`: that trips the circuit breaker.
"""

import itertools
import time

from .corrections import Refusal, corrects, store
from .fix_ecs_taskdefinition import resolve
from .sources import assumed, cdk_drift, custodian, reported, sdk

ON_DEPLOYMENT = {"serviceConnectConfiguration", "volumeConfigurations", "vpcLatticeConfigurations"}
DEPLOYS = ON_DEPLOYMENT | {"taskDefinition", "networkConfiguration", "loadBalancers", "serviceRegistries", "platformVersion"}
NOT_SETTINGS = {"cluster", "service", "serviceName", "clientToken", "tags", "role", "forceNewDeployment"}
DEFAULTS = {
    "placementConstraints": [],
    "placementStrategy": [],
    "healthCheckGracePeriodSeconds": 0,
    "enableExecuteCommand": False,
    "enableECSManagedTags": False,
    "availabilityZoneRebalancing": "ENABLED",
    "deploymentConfiguration": {
        "maximumPercent": 200,
        "minimumHealthyPercent": 100,
        "deploymentCircuitBreaker": {"enable": False, "rollback": False},
        "strategy": "ROLLING",
        "bakeTimeInMinutes": 0,
    },
}
DAEMON_DEFAULTS = DEFAULTS | {
    "availabilityZoneRebalancing": "DISABLED",
    "deploymentConfiguration": DEFAULTS["deploymentConfiguration"] | {"maximumPercent": 100, "minimumHealthyPercent": 0},
}

settings = store()
deployment_ids = itertools.count(1000)


def invalid(message):
    return Refusal("InvalidParameterException", message)


def find(request, moto, name):
    found = moto({"cluster": request.get("cluster", "default"), "services": [name], "include": ["TAGS"]}, "DescribeServices")["services"]
    return found[0] if found else None


def merge(kept, request, moto):
    change = {key: value for key, value in request.items() if key not in NOT_SETTINGS}
    if "taskDefinition" in change:
        definition = moto({"taskDefinition": resolve(change["taskDefinition"], moto)}, "DescribeTaskDefinition")["taskDefinition"]
        if definition["status"] != "ACTIVE":
            raise invalid("TaskDefinition is inactive")
        change["taskDefinition"] = definition["taskDefinitionArn"]
        change["fails"] = any(container["image"].endswith(":unpullable") for container in definition["containerDefinitions"])
    change["deploymentConfiguration"] = kept["deploymentConfiguration"] | change.get("deploymentConfiguration", {})
    if vpc := change.get("networkConfiguration", {}).get("awsvpcConfiguration"):
        lists = {key: sorted(vpc.get(key, []), reverse=True) for key in ("subnets", "securityGroups")}
        change["networkConfiguration"] = {"awsvpcConfiguration": {"assignPublicIp": "DISABLED"} | vpc | lists}
    for rule in change.get("placementStrategy", []):
        if rule.get("field") in ("cpu", "memory"):
            rule["field"] = rule["field"].upper()
    if "capacityProviderStrategy" in change:
        change["capacityProviderStrategy"] = [{"base": 0, "weight": 0} | share for share in change["capacityProviderStrategy"]]
    if "deployment" not in kept or request.get("forceNewDeployment") or any(change[key] != kept.get(key) for key in DEPLOYS & set(change)):
        change["deployment"] = f"ecs-svc/{next(deployment_ids)}"
        revision = {"id": change["deployment"], "createdAt": time.time() + 1, "taskDefinition": (kept | change).get("taskDefinition")}
        revision["fails"] = (kept | change).get("fails")
        change["history"] = [revision, *kept.get("history", [])]
    return kept | change


def as_aws_would(service):
    kept = settings.get(service["serviceArn"])
    if kept is None:
        return service
    service |= {key: value for key, value in kept.items() if key not in ON_DEPLOYMENT | {"deployment", "token", "history", "fails"}}
    if kept.get("capacityProviderStrategy"):
        service.pop("launchType", None)
    counts = {"desiredCount": service["desiredCount"], "runningCount": service["desiredCount"], "pendingCount": 0}
    if service["status"] == "ACTIVE":
        service |= counts
    for deployment in service.get("deployments", []):
        deployment |= counts | {key: kept[key] for key in (ON_DEPLOYMENT | {"taskDefinition"}) & set(kept)}
        deployment |= {"id": kept["deployment"], "rolloutState": "COMPLETED"}
    if kept.get("fails") and service.get("deployments"):
        service["deployments"] = after_a_failure(service["deployments"][0], kept["history"])
    return service


def after_a_failure(deployment, past):
    """The failed deployment, and the last good one, whose tasks still run."""
    failed = {"rolloutState": "FAILED", "rolloutStateReason": "ECS deployment circuit breaker: tasks failed to start."}
    good = [{"id": each["id"], "taskDefinition": each["taskDefinition"], "status": "ACTIVE"} for each in past if not each["fails"]]
    return [deployment | failed | {"runningCount": 0, "failedTasks": 3}, *(deployment | each for each in good[:1])]


@corrects(
    "CreateService",
    sources=[
        cdk_drift("AWS__ECS__Service.HuntFargateSvc"),
        cdk_drift("AWS__ECS__Service.DaemonService"),
        reported("https://github.com/hashicorp/terraform-provider-aws/issues/14489"),
        sdk("ecs", "DeregisterTaskDefinition"),
        assumed("a repeated token returns the service; subnets and groups are reordered; binpack fields come back in upper case"),
    ],
)
def create(request, moto):
    if (old := find(request, moto, request["serviceName"])) and old["status"] == "ACTIVE":
        if request.get("clientToken") and request["clientToken"] == settings[old["serviceArn"]]["token"]:
            return {"service": as_aws_would(old)}
        raise invalid("Creation of service was not idempotent.")
    defaults = DAEMON_DEFAULTS if request.get("schedulingStrategy") == "DAEMON" else DEFAULTS
    kept = merge(defaults, request, moto) | {"token": request.get("clientToken")}
    if request.get("launchType") == "FARGATE":
        kept.setdefault("platformVersion", "LATEST")
    service = moto(request | {key: kept[key] for key in ("taskDefinition", "networkConfiguration") if key in kept})["service"]
    if request.get("role"):
        kept["roleArn"] = "arn:aws:iam::123456789012:role/" + request["role"].rpartition("/")[2]
    settings[service["serviceArn"]] = kept
    return {"service": as_aws_would(service)}


@corrects(
    "UpdateService",
    sources=[
        reported("https://github.com/kayac/ecspresso/issues/977"),
        sdk("ecs", "CreateServiceInput.AvailabilityZoneRebalancing"),
        assumed("which fields deploy; a partial deploymentConfiguration is merged; rebalancing needs maximumPercent above 100"),
        assumed("a failed deployment stays PRIMARY, beside the last good one"),
    ],
)
def update(request, moto):
    old = find(request, moto, request["service"])
    if old is None:
        raise Refusal("ServiceNotFoundException", "Service not found.")
    if old["status"] != "ACTIVE":
        raise Refusal("ServiceNotActiveException", "Service was not ACTIVE.")
    before = settings[old["serviceArn"]]
    kept = merge(before, request, moto)
    if kept.get("capacityProviderStrategy") != before.get("capacityProviderStrategy") and not request.get("forceNewDeployment"):
        raise invalid("To change the capacity provider strategy, you must force a new deployment")
    if kept["deploymentConfiguration"]["maximumPercent"] <= 100 and kept["availabilityZoneRebalancing"] == "ENABLED":
        raise invalid("Availability Zone Rebalancing does not support maximumPercent <= 100 %")
    service = moto({key: request[key] for key in ("cluster", "service", "desiredCount") if key in request})["service"]
    settings[service["serviceArn"]] = kept
    return {"service": as_aws_would(service)}


@corrects("DescribeServices", sources=[sdk("ecs", "DescribeServicesInput.Services"), custodian("test_ecs_service/ecs.DescribeServices_1")])
def describe(request, moto):
    if len(request["services"]) > 10:
        raise invalid("service names can have at most 10 items.")
    reply = moto(request)
    return reply | {"services": [as_aws_would(service) for service in reply["services"]]}


def history(service_arn):
    prefix = service_arn.replace(":service/", ":service-revision/")
    return {f"{prefix}/{past['id'].removeprefix('ecs-svc/')}": past for past in settings[service_arn]["history"]}


@corrects("ListServiceDeployments", sources=[sdk("ecs", "ListServiceDeployments", "types.ServiceDeploymentBrief")])
def list_deployments(request, moto):
    service = find(request, moto, request["service"])
    if service is None:
        raise Refusal("ServiceNotFoundException", "Service not found.")
    return {
        "serviceDeployments": [
            {"targetServiceRevisionArn": arn, "createdAt": past["createdAt"], "status": "SUCCESSFUL"}
            for arn, past in history(service["serviceArn"]).items()
            if not past["fails"]
        ]
    }


@corrects("DescribeServiceRevisions", sources=[sdk("ecs", "DescribeServiceRevisions", "types.ServiceRevision")])
def describe_revisions(request, moto):
    known = {arn: past for service in settings for arn, past in history(service).items()}
    return {
        "serviceRevisions": [
            {"serviceRevisionArn": arn, "taskDefinition": known[arn]["taskDefinition"]} for arn in request["serviceRevisionArns"]
        ]
    }
