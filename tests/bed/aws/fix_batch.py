"""Batch environments, queues and job definitions as AWS keeps them, and what it refuses."""

from moto.batch.models import batch_backends
from moto.core import DEFAULT_ACCOUNT_ID
from moto.iam.models import iam_backends

from . import REGION
from .corrections import Refusal, corrects, store
from .sources import assumed, cdk_drift, custodian, sdk

LINKED_ROLE = "aws-service-role/batch.amazonaws.com/AWSServiceRoleForBatch"
FARGATE_FIELDS = {"type", "maxvCpus", "subnets", "securityGroupIds"}
forgotten = store()  # What moto drops, by ARN.


def backend():
    return batch_backends[DEFAULT_ACCOUNT_ID][REGION]


def refuse(message):
    raise Refusal("ClientException", message)


def need_absent(found):
    if found:
        refuse("Object already exists")


def need_present(found, name):
    if not found:
        refuse(f"{name} does not exist")


def remember(arn, request, *keys):
    forgotten.setdefault(arn, {}).update({key: request[key] for key in keys if key in request})


def forget(arn):
    """moto would hand a deleted resource's tags to the next one of that name."""
    forgotten.pop(arn, None)
    backend().tagger.delete_all_tags_for_resource(arn)


def role_arn(role):
    """AWS takes a role's name too, and makes the service-linked role by itself."""
    iam = iam_backends[DEFAULT_ACCOUNT_ID]["aws"]
    path, _, name = LINKED_ROLE.rpartition("/")
    if role == LINKED_ROLE and not any(known.name == name for known in iam.get_roles()):
        iam.create_role(name, "{}", f"/{path}/", None, None, [], None)
    return role if role.startswith("arn:") else f"arn:aws:iam::{DEFAULT_ACCOUNT_ID}:role/{role}"


def check_fargate(kind, resources):
    if kind.startswith("FARGATE") and (extra := resources.keys() - FARGATE_FIELDS):
        refuse(f"{min(extra)} is not applicable for Fargate.")


@corrects(
    "CreateComputeEnvironment",
    sources=[
        sdk("batch", "CreateComputeEnvironmentInput.State", "CreateComputeEnvironmentInput.ServiceRole", "ComputeResource"),
        cdk_drift("AWS__Batch__ComputeEnvironment.HuntEc2Ce"),
        assumed("a name in use is refused; desiredvCpus starts at a minvCpus above 0"),
    ],
)
def create_environment(request, moto):
    need_absent(backend().get_compute_environment(request["computeEnvironmentName"]))
    if request.setdefault("state", "ENABLED") != "ENABLED":
        refuse("Compute Environment must be created in ENABLED state.")
    if resources := request.get("computeResources"):
        check_fargate(resources["type"], resources)
        if not resources["type"].startswith("FARGATE"):
            resources.setdefault("desiredvCpus", resources.get("minvCpus"))
            resources.setdefault("ec2Configuration", [{"imageType": "ECS_AL2023"}])
    reply = moto(request | {"serviceRole": role_arn(request.get("serviceRole", LINKED_ROLE))})
    remember(reply["computeEnvironmentArn"], request, "unmanagedvCpus", "ecsSettings")
    return reply


@corrects(
    "UpdateComputeEnvironment",
    sources=[
        sdk("batch", "ComputeResourceUpdate.DesiredvCpus", "ComputeResourceUpdate.Ec2KeyPair"),
        assumed("an unknown name is a ClientException; updateToLatestImageVersion is not read back"),
    ],
)
def update_environment(request, moto):
    need_present(backend().get_compute_environment(request["computeEnvironment"]), request["computeEnvironment"])
    if "serviceRole" in request:
        request["serviceRole"] = role_arn(request["serviceRole"])
    reply = moto(request)
    remember(reply["computeEnvironmentArn"], request, "unmanagedvCpus", "ecsSettings", "updatePolicy")
    if changes := request.get("computeResources"):
        resources = backend().get_compute_environment(reply["computeEnvironmentArn"]).compute_resources
        check_fargate(resources["type"], changes)
        if "desiredvCpus" in changes and changes["desiredvCpus"] < resources["desiredvCpus"]:
            refuse("Manually scaling down compute environment is not supported.")
        resources.update(changes)
        for key, value in changes.items():
            if value in ("", {"launchTemplateId": ""}) or key == "updateToLatestImageVersion":
                del resources[key]
    return reply


@corrects("DeleteComputeEnvironment", sources=[sdk("batch", "DeleteComputeEnvironment"), assumed("tags go with the environment")])
def delete_environment(request, moto):
    if environment := backend().get_compute_environment(request["computeEnvironment"]):
        if environment.state != "DISABLED":
            refuse("Cannot delete an enabled compute environment, set the state to DISABLED first.")
        if any(environment in queue.environments for queue in backend()._job_queues.values()):
            refuse("Cannot delete, found existing JobQueue relationship")
        forget(environment.arn)
    return moto(request)


@corrects(
    "CreateJobQueue",
    "UpdateJobQueue",
    sources=[
        custodian("test_batch_queue_update/batch.DescribeJobQueues_1"),
        assumed("an environment's name is taken for its ARN; a name in use, or an unknown one, is a ClientException"),
    ],
)
def write_queue(request, moto):
    if "jobQueue" in request:
        need_present(backend().get_job_queue(request["jobQueue"]), request["jobQueue"])
    else:
        need_absent(backend().get_job_queue(request["jobQueueName"]))
    for entry in request.get("computeEnvironmentOrder", []):
        if environment := backend().get_compute_environment(entry["computeEnvironment"]):
            entry["computeEnvironment"] = environment.arn
    reply = moto(request)
    remember(reply["jobQueueArn"], request, "jobStateTimeLimitActions")
    return reply


@corrects("DeleteJobQueue", sources=[sdk("batch", "DeleteJobQueue"), assumed("tags go with the queue")])
def delete_queue(request, moto):
    if queue := backend().get_job_queue(request["jobQueue"]):
        if queue.state != "DISABLED":
            refuse("Cannot delete, resource is in ENABLED state.")
        forget(queue.arn)
    return moto(request)


@corrects(
    "RegisterJobDefinition",
    sources=[sdk("batch", "ContainerProperties.Vcpus"), assumed("variables are reordered, as in ECS; a revision inherits nothing")],
)
def register(request, moto):
    container = request.get("containerProperties", {})
    if "FARGATE" in request.get("platformCapabilities", []) and container.keys() & {"vcpus", "memory"}:
        refuse("vcpus and memory are not applicable for Fargate.")
    container.get("environment", []).reverse()
    reply = moto(request)
    # Nothing is inherited from the revision before.
    revision = backend().get_job_definition(reply["jobDefinitionArn"])
    revision.parameters = request.get("parameters", {})
    revision.retry_strategy = revision.retry_strategy if "retryStrategy" in request else None
    revision.platform_capabilities = request.get("platformCapabilities")
    revision.propagate_tags = request.get("propagateTags")
    remember(revision.arn, request, "schedulingPriority")
    return reply


@corrects(
    "DescribeComputeEnvironments",
    "DescribeJobQueues",
    "DescribeJobDefinitions",
    sources=[sdk("batch", "DescribeJobDefinitionsInput.JobDefinitions"), assumed("settings that were sent are read back")],
)
def describe(request, moto):
    if "jobDefinitions" in request:
        prefix = f"arn:aws:batch:{REGION}:{DEFAULT_ACCOUNT_ID}:job-definition/"
        request["jobDefinitions"] = [name if name.startswith("arn:") else prefix + name for name in request["jobDefinitions"]]
    reply = moto(request)
    for key, records in reply.items():
        for record in records:
            record |= forgotten.get(record[key.removesuffix("s") + "Arn"], {})
    return reply
