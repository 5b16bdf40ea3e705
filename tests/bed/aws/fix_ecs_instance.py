"""Container instances that take tags, and attributes that are deleted by name."""

from .corrections import Refusal, corrects, store
from .fix_scaling import tags as target_tags
from .sources import assumed, sdk

tags = store()


@corrects("DescribeContainerInstances", sources=[sdk("ecs", "DescribeContainerInstancesInput.Include")])
def describe(request, moto):
    reply = moto(request)
    for instance in reply["containerInstances"]:
        kept = tags.get(instance["containerInstanceArn"], {}) if "TAGS" in request.get("include", []) else {}
        instance["tags"] = [{"key": key, "value": value} for key, value in kept.items()]
    return reply


@corrects("PutAttributes", sources=[sdk("ecs", "Attribute.TargetType"), assumed("a type beside an ARN does no harm")])
def put_attributes(request, moto):
    for attribute in request["attributes"]:
        if attribute["targetId"].startswith("arn:"):
            attribute.pop("targetType", None)
    return moto(request)


@corrects("DeleteAttributes", sources=[sdk("ecs", "DeleteAttributesInput.Attributes"), assumed("a value is refused, not ignored")])
def delete_attributes(request, moto):
    for attribute in request["attributes"]:
        if "value" in attribute:
            raise Refusal("InvalidParameterException", "An attribute to delete takes no value.")
        wanted = {"cluster": request["cluster"], "containerInstances": [attribute["targetId"]]}
        current = moto(wanted, "DescribeContainerInstances")["containerInstances"][0]["attributes"]
        attribute |= next((kept for kept in current if kept["name"] == attribute["name"]), {})
    return moto(request)


def is_instance(request):
    return ":container-instance/" in request.get("resourceArn", "")


@corrects("TagResource", sources=[sdk("ecs", "TagResourceInput.ResourceArn")])
def tag(request, moto):
    if "ResourceARN" in request:  # Application Auto Scaling has an operation of the same name.
        target_tags[request["ResourceARN"]].update(request["Tags"])
        return {}
    if not is_instance(request):
        return moto(request)
    tags.setdefault(request["resourceArn"], {}).update({entry["key"]: entry["value"] for entry in request["tags"]})
    return {}
