"""docs/aws.md lists exactly the calls that each module can make."""

import re

import pytest

from ..bed import binaries
from ..bed.aws.permissions import listed_actions
from ..bed.host import ROOT
from ..bed.modules import FAMILIES

MODULES = sorted(folder.name for folder in (ROOT / "modules").iterdir() if FAMILIES[folder.name] == "aws")
IAM_PREFIXES = {"applicationautoscaling": "application-autoscaling", "cloudwatchlogs": "logs"}
# What verify reads outside its own methods.
READ_ELSEWHERE = {b"verify.(*store).list": "ssm:DescribeParameters", b"aws.(*Session).HasObject": "s3:ListBucket"}


def linked_actions(module):
    """The linker keeps only what a module can reach, and names an operation that is handed to awsutil.Call with -fm."""
    program = binaries.binary(module).read_bytes()
    operations = re.findall(rb"aws-sdk-go-v2/service/(\w+)\.\(\*Client\)\.([A-Z]\w+)-fm", program)
    actions = {f"{IAM_PREFIXES.get(service.decode(), service.decode())}:{name.decode()}" for service, name in operations}
    sources = "".join(file.read_text() for file in ROOT.glob("module*/**/*.go") if not file.name.endswith("_test.go"))
    if b"Client.groupsBeside" in program:  # EC2 has no SDK client here.
        source = (ROOT / "moduleutil/aws/ecs/securitygroups.go").read_text()
        actions |= {f"ec2:{name}" for name in re.findall(r'"(Describe[A-Z]\w+)"', source)}
    actions |= {action for symbol, action in READ_ELSEWHERE.items() if symbol in program}
    for function, action in re.findall(
        r'^func \(v verifier\) (\w+)\((?:.+\n)+?.*v\.read(?:XML|JSON)\(ctx, "([\w:]+)"', sources, re.MULTILINE
    ):
        if f"verify.verifier.{function}".encode() in program:  # Nor have most of the services that verify reads.
            actions.add(action)
    return actions | scheduling_actions(program)


def scheduling_actions(program):
    """EventBridge and its Scheduler have no SDK client here either: the methods that call them name their actions."""
    actions = set()
    for file in [ROOT / "moduleutil/aws/ecs/scheduled.go", *ROOT.glob("modules/ecs_schedule/*.go")]:
        for receiver, method, body in re.findall(r"^func \(\w+ (\S+)\) (\w+)(.*?)^}", file.read_text(), re.MULTILINE | re.DOTALL):
            owner = f"({receiver})" if receiver.startswith("*") else receiver
            if f"{file.parent.name}.{owner}.{method}\0".encode() in program:
                names = re.findall(r'"((?:Create|Delete|Describe|Get|List|Put|Remove|Update)[A-Z]\w+)"', body)
                actions |= {f"{'scheduler' if 'Schedule' in name else 'events'}:{name}" for name in names}
    return actions


def test_the_rows_are_the_modules():
    assert sorted(listed_actions()) == MODULES


@pytest.mark.parametrize("module", MODULES)
def test_a_row_is_what_the_module_can_call(module):
    assert listed_actions()[module] == linked_actions(module)


@pytest.mark.parametrize(
    ("called", "objections"),
    [
        ("ecs_cluster_info", []),
        ("longshore.containers.ecs_service_facts", ["docs/aws.md does not list ecs:ListClusters for ecs_service_info"]),
    ],
)
def test_moto_denies_a_call_from_another_row(aws, called, objections):
    result = binaries.run("ecs_cluster_info", {"_ansible_module_name": called}, aws.env)
    assert (aws.take_objections(), result.get("failed", False)) == (objections, bool(objections))
