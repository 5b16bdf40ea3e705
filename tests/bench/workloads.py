"""The tasks that are timed. Each takes a resource's name and a version, and a new version is an update."""

from ..bed.docker import REGISTRY


def aws_workloads(aws):
    network = aws.network()
    role = aws.call("iam", "CreateRole", RoleName="batch", AssumeRolePolicyDocument="{}")["Role"]["Arn"]
    profile = aws.call("iam", "CreateInstanceProfile", InstanceProfileName="batch")["InstanceProfile"]["Arn"]
    aws.call("ecs", "CreateCluster", clusterName="default")
    aws.call("ecs", "RegisterTaskDefinition", family="app", containerDefinitions=[{"name": "app", "image": "app", "memory": 128}])
    return {
        "ecs_service": lambda name, version: {
            "name": name,
            "state": "present",
            "task_definition": "app:1",
            "desired_count": version,
            "launch_type": "FARGATE",
            "network_configuration": network,
        },
        "ecs_taskdefinition": task_definition,
        "batch_compute_environment": lambda name, version: {
            "compute_environment_name": name.replace("-", "_"),
            "type": "MANAGED",
            "compute_environment_state": "ENABLED",
            "compute_resource_type": "EC2",
            "minv_cpus": 0,
            "maxv_cpus": 4 * version,
            "instance_types": ["optimal"],
            "subnets": network["subnets"],
            "security_group_ids": network["security_groups"],
            "service_role": role,
            "instance_role": profile,
        },
    }


def task_definition(name, version):
    return {"family": name, "state": "present", "containers": [{"name": "app", "image": f"app:{version}", "memory": 128}]}


def swarm_service(name, version):
    # No replicas: starting containers would take the processor from the next task.
    return {"name": name, "image": f"{REGISTRY}/app:{version}", "command": "sleep 600", "replicas": 0, "env": {"MODE": "bench"}}


def stack(name, services):
    service = {"image": f"{REGISTRY}/app:1", "deploy": {"replicas": 0}}
    return {"name": name, "compose": [{"version": "3.8", "services": {f"app{n}": service for n in range(services)}}]}
