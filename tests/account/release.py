"""The manual's playbook of a whole release, run by Ansible in the cluster that life_cycles.ecs has made."""

import tempfile

from ..bed import manual
from ..bed.ansible import Ansible
from .life_cycles import IMAGE, definition, network

SERVICES = ("web", "worker")


def versions(account):
    """The image tags that the services and the schedule have."""
    revisions = [each["taskDefinition"] for each in account.ecs.describe_services(cluster=account.prefix, services=SERVICES)["services"]]
    revisions.append(account.scheduler.get_schedule(Name=f"{account.prefix}-nightly")["Target"]["EcsParameters"]["TaskDefinitionArn"])
    definitions = [account.ecs.describe_task_definition(taskDefinition=revision)["taskDefinition"] for revision in revisions]
    return {each["containerDefinitions"][0]["image"].rpartition(":")[2] for each in definitions}


def whole_release(account):
    for name in SERVICES:
        family = f"{account.prefix}-{name}"
        account.run("ecs_taskdefinition", state="present", definition=definition(account), family=family, images={"app": f"{IMAGE}:1.35"})
        service = {"serviceName": name, "cluster": account.prefix, "taskDefinition": family, "launchType": "FARGATE"}
        account.run("ecs_service", state="present", definition=service, network_configuration=network(account), wait=True)
    outputs = {"cluster": account.prefix, "repository": IMAGE, "scheduler_role": account.scheduler_role}
    steps = [
        ({"version": "1.36"}, "1.36"),
        ({"version": "1.37"}, "1.37"),
        ({"back_from": dict.fromkeys(SERVICES, 3)}, "1.36"),
        ({"back_from": dict.fromkeys(SERVICES, 2)}, "1.35"),
    ]
    with tempfile.TemporaryDirectory() as folder:
        ansible = Ansible(folder)
        ansible.env = account.environment() | {name: value for name, value in ansible.env.items() if name.startswith(("ANSIBLE_", "LC_"))}
        for variables, expected in steps:
            print(f"The release playbook, with {variables}", flush=True)
            manual.release(ansible, outputs, **variables).check()
            assert versions(account) == {expected}
