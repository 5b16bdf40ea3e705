"""Tasks that move as AWS's do, a stage with each look. A container whose command is `exit N` ends its task with that code."""

from .corrections import Refusal, corrects, store
from .fix_ecs_taskdefinition import resolve
from .sources import assumed, sdk

tasks = store()
commands = store()
replies_by_token = store()


def short(arn):
    return arn.rpartition("/")[2]


@corrects(
    "RunTask",
    "StartTask",
    sources=[
        sdk("ecs", "RunTaskInput.ClientToken", "RunTaskInput.TaskDefinition"),
        assumed("a task starts as PENDING; one that finds no room is a RESOURCE:MEMORY failure"),
    ],
)
def launch(request, moto):
    if request.get("clientToken", "") in replies_by_token:
        return replies_by_token[request["clientToken"]]
    name = resolve(request["taskDefinition"], moto)
    containers = moto({"taskDefinition": name}, "DescribeTaskDefinition")["taskDefinition"]["containerDefinitions"]
    overrides = {override["name"]: override for override in request.get("overrides", {}).get("containerOverrides", [])}
    reply = moto(request | {"taskDefinition": name})
    for task in reply["tasks"]:
        task |= {"lastStatus": "PENDING", "containers": [{"name": container["name"]} for container in containers]}
        tasks[short(task["taskArn"])] = task
        commands[task["taskArn"]] = {c["name"]: (c | overrides.get(c["name"], {})).get("command", []) for c in containers}
    if "containerInstances" not in request and len(reply["tasks"]) < request.get("count", 1):
        reply["failures"] = [{"reason": "RESOURCE:MEMORY"}]
    replies_by_token[request.get("clientToken")] = reply
    return reply


def advance(task):
    scripts = {name: " ".join(command).removeprefix("sh -c ") for name, command in commands[task["taskArn"]].items()}
    codes = {name: int(script.split()[1]) for name, script in scripts.items() if script.startswith("exit ")}
    if task["lastStatus"] == "PENDING":
        task["lastStatus"] = "RUNNING"
    elif task["lastStatus"] == "RUNNING" and (codes or task["desiredStatus"] == "STOPPED"):
        if task["desiredStatus"] != "STOPPED":
            task |= {"stopCode": "EssentialContainerExited", "stoppedReason": "Essential container in task exited"}
        task |= {"lastStatus": "STOPPED", "desiredStatus": "STOPPED"}
        for container in task["containers"]:
            container["exitCode"] = codes.get(container["name"], 143)


@corrects(
    "DescribeTasks",
    sources=[sdk("ecs", "ContainerDefinition.Essential"), assumed("an unknown task is MISSING; a container that ECS stops exits with 143")],
)
def describe(request, moto):
    moto(request)  # For its refusals.
    reply = {"tasks": [], "failures": []}
    for name in request["tasks"]:
        if task := tasks.get(short(name)):
            advance(task)
            tags = moto({"resourceArn": task["taskArn"]}, "ListTagsForResource")["tags"] if "TAGS" in request.get("include", []) else []
            reply["tasks"].append(task | {"tags": tags})
        else:
            reply["failures"].append({"arn": name, "reason": "MISSING"})
    return reply


@corrects(
    "StopTask",
    sources=[sdk("ecs", "StopTaskInput.Reason"), assumed("an unknown task is an InvalidParameterException; the reason when none is given")],
)
def stop(request, moto):
    if short(request["task"]) not in tasks:
        raise Refusal("InvalidParameterException", "The referenced task was not found.")
    moto(request)
    reason = request.get("reason", "Task stopped by user")
    tasks[short(request["task"])] |= {"desiredStatus": "STOPPED", "stopCode": "UserInitiated", "stoppedReason": reason}
    return {"task": tasks[short(request["task"])]}


@corrects("ListTasks", sources=[sdk("ecs", "ListTasksInput.DesiredStatus")])
def list_tasks(request, moto):
    status = request.pop("desiredStatus", "RUNNING")
    return {"taskArns": [arn for arn in moto(request)["taskArns"] if tasks[short(arn)]["desiredStatus"] == status]}
