"""Failed ECS deploys through ansible-playbook. moto runs no service tasks, so a scripted ECS plays them."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

EXITED = {"stopCode": "EssentialContainerExited", "stoppedReason": "Essential container in task exited"}
CAUSES = {
    "the image cannot be pulled: CannotPullContainerError: manifest not found": {
        "stopCode": "TaskFailedToStart",
        "stoppedReason": "CannotPullContainerError: manifest not found",
    },
    "container app ended with exit code 3": EXITED | {"containers": [{"name": "app", "exitCode": 3}]},
    "container app ran out of memory": EXITED
    | {"containers": [{"name": "app", "exitCode": 137, "reason": "OutOfMemoryError: Container killed due to memory usage"}]},
    "the health check fails: Task failed container health checks": {
        "stopCode": "ServiceSchedulerInitiated",
        "stoppedReason": "Task failed container health checks",
    },
    "no instance fits: (service web) was unable to place a task: insufficient memory": None,
}


class BrokenRevision(BaseHTTPRequestHandler):
    """ECS on which web:1 comes up and web:2 never does."""

    def service(self):
        revision = self.server.deployed[-1]
        healthy, long_ago = revision == "web:1", self.server.long_ago
        deployment = {
            "id": f"ecs-svc/{len(self.server.deployed)}",
            "status": "PRIMARY",
            "taskDefinition": revision,
            "createdAt": long_ago - 1,
        }
        deployment |= {"rolloutState": "COMPLETED", "runningCount": 2} if healthy else {"rolloutState": "IN_PROGRESS"}
        no_room = {"createdAt": long_ago, "message": "(service web) was unable to place a task: insufficient memory"}
        events = [] if healthy or self.server.stopped else [no_room]
        counts = {"desiredCount": 2, "runningCount": 2}
        return {"status": "ACTIVE", "taskDefinition": revision, "deployments": [deployment], "events": events} | counts

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["X-Amz-Target"].endswith("UpdateService"):
            self.server.deployed.append(request["taskDefinition"])
        stopped = {"lastStatus": "STOPPED", "startedBy": "ecs-svc/2"}
        tasks = [self.server.stopped | stopped | {"taskArn": f"task/{n}"} for n in range(3)] if self.server.stopped else []
        logging = {"logDriver": "awslogs", "options": {"awslogs-group": "shop", "awslogs-stream-prefix": "web"}}
        reply = {
            "DescribeServices": {"services": [self.service()]},
            "UpdateService": {"service": self.service()},
            "ListTasks": {"taskArns": [task["taskArn"] for task in tasks]},
            "DescribeTasks": {"tasks": tasks},
            "DescribeTaskDefinition": {"taskDefinition": {"containerDefinitions": [{"name": "app", "logConfiguration": logging}]}},
            "GetLogEvents": {"events": [{"message": "last words"}]},
        }[self.headers["X-Amz-Target"].partition(".")[2]]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


@pytest.mark.parametrize("cause", CAUSES)
def test_cause_and_rollback(ansible, cause):
    with HTTPServer(("127.0.0.1", 0), BrokenRevision) as ecs:
        ecs.deployed, ecs.stopped, ecs.long_ago = ["web:1"], CAUSES[cause], time.time() - 120
        threading.Thread(target=ecs.serve_forever, daemon=True).start()
        connection = {"endpoint_url": f"http://127.0.0.1:{ecs.server_port}", "region": "us-east-1", "access_key": "a", "secret_key": "hush"}
        deploy = {"name": "web", "state": "present", "task_definition": "web:2", "on_failure": "rollback"}
        (result,) = ansible.tasks([{"longshore.containers.ecs_service": deploy | connection}]).results
        ecs.shutdown()
    assert result["failed"]
    assert result["msg"].startswith(f"rolling out ECS service web in cluster default: {cause}")
    assert result["msg"].endswith("rolled back, and the previous version is running")
    assert (result["rollout"]["state"], result["rollout"]["rollback"]) == ("failed", "completed")
    assert result["rollout"]["logs"] == (["last words"] if "container app" in cause else [])
    assert ecs.deployed == ["web:1", "web:2", "web:1"]
