"""Removes what bears the run's prefix, however far the run came."""

from botocore.exceptions import BotoCoreError, ClientError

from .release import SERVICES


def revisions(account, status):
    pages = account.ecs.get_paginator("list_task_definitions").paginate(status=status)
    return [arn for arn in pages.search("taskDefinitionArns") if f"/{account.prefix}" in arn]


def has_cluster(account):
    return any(cluster["status"] != "INACTIVE" for cluster in account.ecs.describe_clusters(clusters=[account.prefix])["clusters"])


def remove_cluster(account):
    if not has_cluster(account):
        return
    name = account.prefix
    for service in (name, *SERVICES):
        account.attempt("ecs_service", name=service, cluster=name, state="absent", force_deletion=True, wait=True)
    for task in account.ecs.list_tasks(cluster=name)["taskArns"]:
        account.attempt("ecs_task", operation="stop", cluster=name, task=task, wait=True)
    account.attempt("ecs_cluster", name=name, state="absent", repeat=30)


def remove_schedule(account):
    account.attempt("ecs_schedule", name=f"{account.prefix}-nightly", cluster=account.prefix, state="absent")


def remove_batch(account):
    account.attempt("batch_job_queue", job_queue_name=account.prefix, state="absent", force=True)
    account.attempt("batch_compute_environment", compute_environment_name=account.prefix, state="absent")
    account.attempt("batch_job_definition", job_definition_name=f"{account.prefix}-job", state="absent")


def remove_revisions(account):
    for arn in revisions(account, "ACTIVE"):
        account.attempt("ecs_taskdefinition", arn=arn, state="absent")
    for arn in revisions(account, "INACTIVE"):
        account.ecs.delete_task_definitions(taskDefinitions=[arn])


def remove_log_group(account):
    account.attempt("cloudwatchlogs_log_group", log_group_name=account.prefix, state="absent")


def leftovers(account):
    name = account.prefix
    batch = {
        "job queue": account.batch.describe_job_queues(jobQueues=[name])["jobQueues"],
        "compute environment": account.batch.describe_compute_environments(computeEnvironments=[name])["computeEnvironments"],
        "job definition": account.batch.describe_job_definitions(jobDefinitionName=f"{name}-job", status="ACTIVE")["jobDefinitions"],
    }
    exists = {kind: any(each["status"] != "DELETED" for each in found) for kind, found in batch.items()} | {
        "schedule": account.scheduler.list_schedules(NamePrefix=name)["Schedules"],
        "cluster": has_cluster(account),
        "task definition": revisions(account, "ACTIVE"),
        "log group": account.logs.describe_log_groups(logGroupNamePrefix=name)["logGroups"],
    }
    return [kind for kind in exists if exists[kind]]


def remove(account):
    """Return the kinds of resource that are still there. One that cannot be removed does not keep the others."""
    for step in (remove_schedule, remove_cluster, remove_batch, remove_revisions, remove_log_group):
        try:
            step(account)
        except (BotoCoreError, ClientError) as error:
            print(f"{step.__name__}: {error}", flush=True)
    return leftovers(account)
