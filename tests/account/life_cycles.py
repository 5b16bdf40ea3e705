"""What is made and changed. Each resource is named by the run's prefix, which is how removal.py finds it."""

IMAGE = "public.ecr.aws/docker/library/busybox"


def log_configuration(account):
    options = {"awslogs-group": account.prefix, "awslogs-region": account.region, "awslogs-stream-prefix": "test"}
    return {"logDriver": "awslogs", "options": options}


def log_group(account):
    for days in (1, 3):
        account.change("cloudwatchlogs_log_group", log_group_name=account.prefix, retention=days)
        assert account.logs.describe_log_groups(logGroupNamePrefix=account.prefix)["logGroups"][0]["retentionInDays"] == days


def running_image(account):
    (service,) = account.ecs.describe_services(cluster=account.prefix, services=[account.prefix])["services"]
    assert service["runningCount"] >= 1, "the service runs no task"
    revision = account.ecs.describe_task_definition(taskDefinition=service["taskDefinition"])["taskDefinition"]
    return revision["containerDefinitions"][0]["image"]


def network(account):
    return {"subnets": [account.subnet], "security_groups": [account.security_group], "assign_public_ip": True}


def definition(account):
    container = {"name": "app", "image": f"{IMAGE}:1.36", "command": ["sleep", "86400"], "memoryReservation": 64, "stopTimeout": 2}
    return {
        "family": account.prefix,
        "requiresCompatibilities": ["FARGATE"],
        "networkMode": "awsvpc",
        "cpu": "256",
        "memory": "512",
        "executionRoleArn": account.role,
        "containerDefinitions": [container | {"logConfiguration": log_configuration(account)}],
    }


def ecs(account):
    name = account.prefix
    account.change("ecs_cluster", name=name, state="present")
    account.change("ecs_taskdefinition", state="present", definition=definition(account))
    described = {"taskDefinition": account.run("ecs_taskdefinition", state="present", based_on=name)["taskdefinition"]}
    assert not account.run("ecs_taskdefinition", state="present", definition=described)["changed"]

    service = {"name": name, "cluster": name, "state": "present", "wait": True}
    account.change(
        "ecs_service",
        **service,
        task_definition=name,
        launch_type="FARGATE",
        network_configuration=network(account),
        deployment_configuration={"deployment_circuit_breaker": {"enable": True, "rollback": False}},
    )
    assert running_image(account) == f"{IMAGE}:1.36"

    overrides = {"containerOverrides": [{"name": "app", "command": ["sh", "-c", "exit 0"]}]}
    (task,) = account.run("ecs_task", operation="run", cluster=name, like_service=name, overrides=overrides, wait_complete=True)["task"]
    assert account.ecs.describe_tasks(cluster=name, tasks=[task["taskArn"]])["tasks"][0]["containers"][0]["exitCode"] == 0

    release = service | {"must_exist": True, "on_failure": "rollback", "wait_timeout": 1800}
    account.change("ecs_service", **release, images={"app": f"{IMAGE}:1.37"})
    assert running_image(account) == f"{IMAGE}:1.37"

    print("The next release is meant to fail.", flush=True)
    rollout = account.attempt("ecs_service", **release, images={"app": f"{IMAGE}:unpullable"}).get("rollout", {})
    assert (rollout.get("state"), rollout.get("rollback")) == ("failed", "completed"), rollout
    assert running_image(account) == f"{IMAGE}:1.37"


def batch(account):
    name = account.prefix
    environment = {"type": "MANAGED", "compute_resource_type": "FARGATE", "subnets": [account.subnet]}
    environment |= {"compute_environment_name": name, "security_group_ids": [account.security_group]}
    for size in (1, 2):
        account.change("batch_compute_environment", **environment, maxv_cpus=size)
        (stored,) = account.batch.describe_compute_environments(computeEnvironments=[name])["computeEnvironments"]
        assert stored["computeResources"]["maxvCpus"] == size

    order = [{"order": 1, "compute_environment": name}]
    for priority in (1, 2):
        account.change("batch_job_queue", job_queue_name=name, priority=priority, compute_environment_order=order)
        assert account.batch.describe_job_queues(jobQueues=[name])["jobQueues"][0]["priority"] == priority

    for word in ("first", "second"):
        account.change(
            "batch_job_definition",
            job_definition_name=f"{name}-job",
            platform_capabilities=["FARGATE"],
            image=f"{IMAGE}:1.37",
            command=["echo", word],
            resource_requirements=[{"type": "VCPU", "value": "0.25"}, {"type": "MEMORY", "value": "512"}],
            execution_role_arn=account.role,
            network_configuration={"assign_public_ip": "ENABLED"},
            log_configuration=log_configuration(account),
        )
    job_id = account.run("batch_job", job_name=name, job_queue=name, job_definition=f"{name}-job", wait_timeout=1200)["job_id"]
    (job,) = account.batch.describe_jobs(jobs=[job_id])["jobs"]
    assert (job["status"], job["container"]["command"]) == ("SUCCEEDED", ["echo", "second"])
