"""Serves moto with the corrections, and the test bed's own endpoints under /bed/."""

import functools
import importlib
import io
import json
import logging
import sys
import threading
import time
from pathlib import Path

import boto3
from botocore import xform_name
from botocore.config import Config
from botocore.exceptions import ClientError
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from werkzeug.serving import run_simple
from werkzeug.wrappers import Request, Response

from . import REGION
from .corrections import CORRECTIONS, STORES, Refusal, store
from .permissions import objection, scheduler_operation

PORT = int(sys.argv[1])
OWN_AGENT = "test-bed"

backend = DomainDispatcherApplication(create_backend_app)
one_at_a_time = threading.Lock()  # moto is not safe for concurrent calls.
log = store()
objections = set()  # These outlast a reset.


class Verbatim(Exception):
    """Carries an error of moto's past the correction."""


def as_json(value, status=200):
    return Response(json.dumps(value, default=str), status, content_type="application/json")


@functools.cache
def client(service):
    config = Config(user_agent=OWN_AGENT, retries={"max_attempts": 0})
    return boto3.Session("bed", "bed", region_name=REGION).client(service, endpoint_url=f"http://127.0.0.1:{PORT}", config=config)


def network():
    if "network" not in log:
        subnets = client("ec2").describe_subnets()["Subnets"][:3]
        groups = [client("ec2").create_security_group(GroupName=n, Description=n, VpcId=subnets[0]["VpcId"]) for n in ("web", "db")]
        log["network"] = {"subnets": [s["SubnetId"] for s in subnets], "security_groups": [g["GroupId"] for g in groups]}
    return log["network"]


def serve_bed(request):
    match request.path.split("/")[2:]:
        case ["calls"]:
            return log.get("calls", [])
        case ["seconds"]:
            return log.get("seconds", 0)
        case ["objections"]:
            taken = sorted(objections)
            objections.clear()
            return taken
        case ["network"]:
            return network()
        case ["call", service, operation]:
            try:
                reply = getattr(client(service), xform_name(operation))(**json.loads(request.get_data()))
            except ClientError as error:
                return {"error": error.response["Error"]["Code"]}
            del reply["ResponseMetadata"]
            return reply


def forward(request, body, operation=None):
    environ = request.environ | {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    environ.pop("werkzeug.request", None)
    if operation and "HTTP_X_AMZ_TARGET" in environ:
        environ["HTTP_X_AMZ_TARGET"] = f"{environ['HTTP_X_AMZ_TARGET'].rpartition('.')[0]}.{operation}"
    elif operation:
        environ["PATH_INFO"] = environ["RAW_URI"] = environ["REQUEST_URI"] = f"/v1/{operation.lower()}"
    return Response.from_app(backend, environ, buffered=True)


def serve_aws(request):
    body = request.get_data()
    operation = request.headers.get("X-Amz-Target", "").rpartition(".")[2] or request.values.get("Action") or request.path.split("/")[-1]
    operation = scheduler_operation(request.method, request.path) or operation
    if request.path == "/moto-api/reset":
        for kept in STORES:
            kept.clear()
    elif OWN_AGENT not in request.user_agent.string:
        log.setdefault("calls", []).append(operation)
    denial = objection(request, operation)
    if denial:
        objections.add(denial)
        return as_json({"__type": "AccessDeniedException", "message": denial}, 400)
    if operation.lower() not in CORRECTIONS or "json" not in (request.content_type or ""):
        return forward(request, body)

    def moto(document, other_operation=None):
        response = forward(request, json.dumps(document).encode(), other_operation)
        if response.status_code != 200:
            raise Verbatim(response)
        return json.loads(response.data or "{}")

    try:
        return as_json(CORRECTIONS[operation.lower()](json.loads(body or "{}"), moto))
    except Refusal as refusal:
        return as_json(refusal.body, 400)
    except Verbatim as error:
        return error.args[0]


@Request.application
def application(request):
    if request.path.startswith("/bed/"):
        return as_json(serve_bed(request))
    with one_at_a_time:
        started = time.perf_counter()
        response = serve_aws(request)
        log["seconds"] = log.get("seconds", 0) + time.perf_counter() - started
        return response


for fix in sorted(Path(__file__).parent.glob("fix_*.py")):
    importlib.import_module(f"{__package__}.{fix.stem}")
logging.getLogger("werkzeug").setLevel(logging.WARNING)
run_simple("127.0.0.1", PORT, application, threaded=True)
