"""Scenarios: for each module that writes, a life cycle and how to read its outcome from the service.

A file in scenarios/ is named after its module, as ecs_service.yml or, for a further one, ecs_service.images.yml. It holds:

    setup      steps to run first: {module: args}, or {call: [...]} for the service's own API, which may
               `keep` parts of the reply, as {name: JMESPath}, for ${name} in later strings
    create, update, delete
               arguments; update is laid over create, where null leaves an option out, and either of the last two may be missing
    state      what to compare between runs: each a call to the service, then a JMESPath expression
    variants   options and the values that the property test draws from; null leaves the option out
    readers    the _info modules, and their arguments, that describe what create made
    repeats    true if every run is meant to start something new
    configure  steps, as in setup and after it, that make a resource with every setting away from its default
    named      tasks that only name that resource, with whatever else the module requires

A file in plans/ has any name, and is a scenario whose update takes several writes. It also holds:

    module     the module's name
    bad        arguments, laid over create, that make the task fail once it has begun to write
    whole      true if even an interrupted run must leave the old state or the new

A value such as $subnets stands for something that only the test bed knows; $canary is a secret.
"""

import json
import re
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import jmespath
import yaml

from ..bed import binaries
from ..bed.docker import EngineError
from .hashes import with_contents

CANARY = "c4nary-s3cret"


@dataclass
class Scenario:
    module: str
    create: dict
    state: list
    setup: list = field(default_factory=list)
    update: dict | None = None
    delete: dict | None = None
    variants: dict = field(default_factory=dict)
    readers: dict = field(default_factory=dict)
    repeats: bool = False
    configure: list = field(default_factory=list)
    named: list = field(default_factory=list)
    bad: dict | None = None
    whole: bool = False
    name: str = ""

    @property
    def steps(self):
        update = self.update and {option: value for option, value in (self.create | self.update).items() if value is not None}
        return [step for step in (self.create, update, self.delete) if step]


def read_folder(name):
    return {path.stem: yaml.safe_load(path.read_text()) for path in sorted(Path(__file__).with_name(name).glob("*.yml"))}


SCENARIOS = [Scenario(name.partition(".")[0], name=name, **fields) for name, fields in read_folder("scenarios").items()]


class AWS:
    def __init__(self, moto):
        self.moto = moto

    def connect(self):
        return socket.create_connection(("127.0.0.1", int(self.moto.url.rpartition(":")[2])))

    def connection(self, address):
        keys = {"access_key": "AKIDLOOPBACK", "secret_key": CANARY, "session_token": f"{CANARY}-token", "region": "us-east-1"}
        return keys | {"endpoint_url": f"http://{address}", "aws_config": {"read_timeout": 2}}

    def reset(self):
        self.moto.reset()

    def known(self, name):
        return self.moto.network()[name]

    def call(self, service, operation, request=None):
        return self.moto.call(service, operation, **(request or {}))


class Swarm:
    def __init__(self, engine):
        self.engine = engine

    def connect(self):
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(str(self.engine.socket))
        return connection

    def connection(self, address):
        return {"docker_host": f"tcp://{address}", "timeout": 2}

    def reset(self):
        self.engine.clear()
        (node,) = self.engine.call("GET", "/nodes")
        if node["Spec"]["Availability"] != "active":
            self.engine.call(
                "POST", f"/nodes/{node['ID']}/update?version={node['Version']['Index']}", node["Spec"] | {"Availability": "active"}
            )
        Path(self.known("docker_config")).unlink(missing_ok=True)
        Path(self.known("tally")).write_text("1")

    def known(self, name):
        if name == "tally":  # A file with a number, to which a container can add a digit.
            return str(self.engine.folder / "tally")
        if name == "docker_config":
            return str(self.engine.folder / "client" / "config.json")
        return {"node": self.engine.call("GET", "/nodes")[0]["ID"]}[name]

    def call(self, method, path, body=None):
        if method == "FILE":
            if body:
                Path(path).parent.mkdir(exist_ok=True)
                Path(path).write_text(json.dumps(body))
            return json.loads(Path(path).read_text()) if Path(path).exists() else {}
        return self.output(path) if method == "OUTPUT" else self.engine.call(method, path, body)

    def output(self, service):
        """What a service's running containers have printed: the only way to see a secret's content."""
        printed = []
        for container in self.engine.call("GET", "/containers/json"):
            if container["Labels"].get("com.docker.swarm.service.name") == service:
                with suppress(EngineError):  # It has just gone.
                    printed.append(self.engine.call("GET", f"/containers/{container['Id']}/logs?stdout=1")[8:].decode())
        return printed


class LoneEngine(Swarm):
    def connection(self, address):
        return super().connection(address) | {"timeout": 5}  # Leaving a swarm takes the engine 2 seconds.

    def reset(self):
        if self.engine.call("GET", "/info")["Swarm"]["LocalNodeState"] != "inactive":
            self.engine.call("POST", "/swarm/leave?force=true")


def only_item(payload):
    if "results" not in payload and payload["msg"].startswith("no item was run"):
        return payload
    (item,) = payload["results"]
    assert (payload["changed"], payload.get("failed")) == (item["changed"], item.get("failed")), payload
    return item


class Stage:
    """A scenario on a service, with every module call going through the proxy. With `in_fleet`, each task is an item of for_each."""

    def __init__(self, scenario, service, proxy, env):
        self.scenario, self.service, self.proxy, self.env = scenario, service, proxy, env
        self.kept = {}
        self.contents = set()
        self.in_fleet = False

    def fill(self, value):
        text = re.sub(r"\$\{(\w+)\}", lambda match: self.kept.get(match[1], match[0]), json.dumps(value).replace("$canary", CANARY))
        return json.loads(re.sub(r'"\$(\w+)"', lambda match: json.dumps(self.service.known(match[1])), text))

    def start(self, args, module=None):
        args = self.fill(args)
        if "data" in args:
            self.contents.add(args["data"])
        if self.in_fleet:
            internal = {key: value for key, value in args.items() if key.startswith("_ansible_")}
            args = internal | {"for_each": [{key: value for key, value in args.items() if key not in internal}]}
        return binaries.start(module or self.scenario.module, self.service.connection(self.proxy.address) | args, self.env)

    def run(self, args, module=None, at=None, fault=None):
        self.proxy.arm(at, fault)
        with self.proxy.lock:  # No call is served until the proxy knows whom to kill.
            self.proxy.victim = process = self.start(args, module)
        payload = binaries.finish(process)
        assert CANARY not in json.dumps(payload), payload
        return only_item(payload) if self.in_fleet and payload else payload

    def succeed(self, args, module=None):
        payload = self.run(args, module)
        assert not payload.get("failed"), f"{args}: {payload['msg']}"
        return payload

    def set_up(self, entries):
        for entry in entries:
            if "call" in entry:
                reply = self.service.call(*self.fill(entry["call"]))
                assert not reply or "error" not in reply, (entry, reply)
                self.kept |= {name: jmespath.search(expression, reply) for name, expression in entry.get("keep", {}).items()}
            else:
                ((module, args),) = entry.items()
                self.succeed(args, module)

    def prepare(self, step):
        """Bring a fresh service to just before that step of the life cycle."""
        self.service.reset()
        self.set_up(self.scenario.setup)
        for earlier in self.scenario.steps[:step]:
            self.succeed(earlier)

    def state(self):
        found = [jmespath.search(expression, self.service.call(*self.fill(call))) for *call, expression in self.scenario.state]
        return with_contents(found, self.contents)
