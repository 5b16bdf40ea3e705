"""Scalable targets with tags and a role, and policies that need their target, go with it, and read back with defaults."""

from .corrections import Refusal, corrects, store

ROLE = "arn:aws:iam::123456789012:role/aws-service-role/AWSServiceRoleForApplicationAutoScaling"
tags = store()


def identity(request):
    return {key: request[key] for key in ("ServiceNamespace", "ResourceId", "ScalableDimension")}


def is_registered(request, moto):
    return bool(moto(identity(request) | {"ResourceIds": [request["ResourceId"]]}, "DescribeScalableTargets")["ScalableTargets"])


def need_target(request, moto):
    if not is_registered(request, moto):
        raise Refusal("ObjectNotFoundException", "No scalable target registered")


@corrects("RegisterScalableTarget")
def register(request, moto):
    if not is_registered(request, moto) and not {"MinCapacity", "MaxCapacity"} <= set(request):
        raise Refusal("ValidationException", "A new scalable target needs a minimum and a maximum capacity")
    reply = moto({"RoleARN": ROLE} | request)
    tags.setdefault(reply["ScalableTargetARN"], request.get("Tags", {}))
    return reply


@corrects("ListTagsForResource")
def list_tags(request, moto):
    if "ResourceARN" in request:
        return {"Tags": tags[request["ResourceARN"]]}
    return {"tags": []} | moto(request)  # ECS and ECR have an operation of the same name.


@corrects("DeregisterScalableTarget")
def deregister(request, moto):
    need_target(request, moto)
    for policy in moto(request, "DescribeScalingPolicies")["ScalingPolicies"]:
        if policy["ResourceId"] == request["ResourceId"]:
            moto(request | {"PolicyName": policy["PolicyName"]}, "DeleteScalingPolicy")
    return moto(request)


@corrects("PutScalingPolicy")
def put(request, moto):
    need_target(request, moto)
    if steps := request.get("StepScalingPolicyConfiguration"):
        steps.setdefault("Cooldown", 300)
        steps.setdefault("MetricAggregationType", "Average")
    else:
        request["TargetTrackingScalingPolicyConfiguration"].setdefault("DisableScaleIn", False)
    return moto(request)


@corrects("DescribeScalingPolicies")
def describe(request, moto):
    def matches(policy):
        named = policy["PolicyName"] in request.get("PolicyNames", [policy["PolicyName"]])
        return named and policy["ResourceId"] == request.get("ResourceId", policy["ResourceId"])

    return {"ScalingPolicies": list(filter(matches, moto(request | {"MaxResults": 1000})["ScalingPolicies"]))}


@corrects("DeleteScalingPolicy")
def delete_policy(request, moto):
    policies = moto({key: request[key] for key in ("ServiceNamespace", "ResourceId")}, "DescribeScalingPolicies")["ScalingPolicies"]
    if request["PolicyName"] not in [policy["PolicyName"] for policy in policies]:
        raise Refusal("ObjectNotFoundException", "No scaling policy found")
    return moto(request)
