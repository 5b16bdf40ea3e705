"""Scalable targets with tags and a role, and policies that need their target, go with it, and read back with defaults."""

from .corrections import Refusal, corrects, store
from .sources import assumed, sdk

ROLE = "arn:aws:iam::123456789012:role/aws-service-role/AWSServiceRoleForApplicationAutoScaling"
tags = store()


def identity(request):
    return {key: request[key] for key in ("ServiceNamespace", "ResourceId", "ScalableDimension")}


def is_registered(request, moto):
    return bool(moto(identity(request) | {"ResourceIds": [request["ResourceId"]]}, "DescribeScalableTargets")["ScalableTargets"])


def need_target(request, moto):
    if not is_registered(request, moto):
        raise Refusal("ObjectNotFoundException", "No scalable target registered")


@corrects(
    "RegisterScalableTarget",
    sources=[
        sdk("applicationautoscaling", "RegisterScalableTargetInput.MinCapacity", "RegisterScalableTargetInput.RoleARN"),
        assumed("the role's name; tags count only for a new target"),
    ],
)
def register(request, moto):
    if not is_registered(request, moto) and not {"MinCapacity", "MaxCapacity"} <= set(request):
        raise Refusal("ValidationException", "A new scalable target needs a minimum and a maximum capacity")
    reply = moto({"RoleARN": ROLE} | request)
    tags.setdefault(reply["ScalableTargetARN"], request.get("Tags", {}))
    return reply


@corrects(
    "ListTagsForResource",
    sources=[sdk("applicationautoscaling", "ListTagsForResource"), assumed("ECS and ECR send an empty list for no tags")],
)
def list_tags(request, moto):
    if "ResourceARN" in request:
        return {"Tags": tags[request["ResourceARN"]]}
    return {"tags": []} | moto(request)  # ECS and ECR have an operation of the same name.


@corrects("DeregisterScalableTarget", sources=[sdk("applicationautoscaling", "DeregisterScalableTarget", "ObjectNotFoundException")])
def deregister(request, moto):
    need_target(request, moto)
    for policy in moto(request, "DescribeScalingPolicies")["ScalingPolicies"]:
        if policy["ResourceId"] == request["ResourceId"]:
            moto(request | {"PolicyName": policy["PolicyName"]}, "DeleteScalingPolicy")
    return moto(request)


@corrects(
    "PutScalingPolicy",
    sources=[sdk("applicationautoscaling", "PutScalingPolicy", "StepScalingPolicyConfiguration"), assumed("defaults are read back")],
)
def put(request, moto):
    need_target(request, moto)
    if steps := request.get("StepScalingPolicyConfiguration"):
        steps.setdefault("Cooldown", 300)
        steps.setdefault("MetricAggregationType", "Average")
    else:
        request["TargetTrackingScalingPolicyConfiguration"].setdefault("DisableScaleIn", False)
    return moto(request)


@corrects(
    "DescribeScalingPolicies",
    sources=[sdk("applicationautoscaling", "DescribeScalingPoliciesInput.PolicyNames"), assumed("a resource id must match in full")],
)
def describe(request, moto):
    def matches(policy):
        named = policy["PolicyName"] in request.get("PolicyNames", [policy["PolicyName"]])
        return named and policy["ResourceId"] == request.get("ResourceId", policy["ResourceId"])

    return {"ScalingPolicies": list(filter(matches, moto(request | {"MaxResults": 1000})["ScalingPolicies"]))}


@corrects("DeleteScalingPolicy", sources=[sdk("applicationautoscaling", "ObjectNotFoundException")])
def delete_policy(request, moto):
    policies = moto({key: request[key] for key in ("ServiceNamespace", "ResourceId")}, "DescribeScalingPolicies")["ScalingPolicies"]
    if request["PolicyName"] not in [policy["PolicyName"] for policy in policies]:
        raise Refusal("ObjectNotFoundException", "No scaling policy found")
    return moto(request)
