"""The IAM actions that docs/aws.md lists for each module, to which moto holds the modules."""

import functools
import re

from ..host import ROOT

BATCH_TAGGING = {"GET": "ListTagsForResource", "POST": "TagResource", "DELETE": "UntagResource"}
SCHEDULING = {"GET": "GetSchedule", "POST": "CreateSchedule", "PUT": "UpdateSchedule", "DELETE": "DeleteSchedule"}


@functools.cache
def listed_actions():
    section = (ROOT / "docs/aws.md").read_text().partition("### Actions by module")[2].partition("\n#")[0]
    rows = re.findall(r"^\| `(\w+)` \|(.*)", section, re.MULTILINE)
    return {module: set(re.findall("`(.+?)`", cell)) for module, cell in rows}


def module_called(name):
    """Return the module behind a name that may be a full or an older one, or None for a binary under a name of the user's."""
    plugin = ROOT / "plugins/action" / f"{name.rpartition('.')[2]}.py"
    return re.search(r'module = "(\w+)"', plugin.read_text())[1] if plugin.exists() else None


def scheduler_operation(method, path):
    """Name a call to EventBridge Scheduler, whose paths do not, or return None."""
    if path == "/schedules":
        return "ListSchedules"
    if path.startswith("/schedule-groups/"):
        return SCHEDULING[method] + "Group"
    return SCHEDULING[method] if path.startswith("/schedules/") else None


def objection(request, operation):
    """Say why a request is not allowed, or return None. Other clients than the modules may do anything."""
    agent = request.user_agent.string
    named = re.search(r"longshore\.containers module/(\S+)", agent)
    scope = re.search(r"([\w-]+)/aws4_request", request.headers.get("Authorization", ""))
    if who := named and module_called(named[1]):
        allowed = listed_actions().get(who, set())
    elif named or (scope and agent.startswith("Go-http-client")):  # The look-ups in EC2 do not name their module.
        who = "any module"
        allowed = set().union(*listed_actions().values())
    else:
        return None
    if request.path.startswith("/v1/tags/"):
        operation = BATCH_TAGGING[request.method]
    if "list-type" in request.args:
        operation = "ListBucket"
    if scope is None or scope[1] == "sts":  # Getting credentials is no part of a module's row.
        return None
    action = f"{scope[1]}:{operation}"
    if action.lower() in map(str.lower, allowed):  # REST paths are in lower case.
        return None
    return f"docs/aws.md does not list {action} for {who}"
