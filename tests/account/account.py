"""The account under test. Modules write to it, and boto3 reads what they did."""

import os
import re
import secrets

import boto3

from ..bed import binaries

SETTINGS = ("AWS_TEST_ACCOUNT", "AWS_TEST_SUBNET", "AWS_TEST_SECURITY_GROUP", "AWS_TEST_EXECUTION_ROLE", "AWS_TEST_SCHEDULER_ROLE")
PREFIX = "longshore-test-"


class Refused(Exception):
    """The run may not begin."""


class Account:
    def __init__(self):
        missing = [name for name in SETTINGS if not os.environ.get(name)]
        if missing:
            raise Refused(f"set {', '.join(missing)}: see docs/testing.md")
        self.number, self.subnet, self.security_group, self.role, self.scheduler_role = (os.environ[name] for name in SETTINGS)
        self.only_remove = os.environ.get("AWS_TEST_REMOVE")
        self.prefix = self.only_remove or PREFIX + secrets.token_hex(4)
        if not re.fullmatch(r"\d{12}", self.number):
            raise Refused("AWS_TEST_ACCOUNT must be the account's 12 digits")
        if not re.fullmatch(PREFIX + "[0-9a-f]{8}", self.prefix):
            raise Refused(f"AWS_TEST_REMOVE must be the prefix that a run printed, such as {PREFIX}0a1b2c3d")
        self.session = boto3.Session(region_name=os.environ.get("AWS_REGION"))
        self.region = self.session.region_name
        if not self.region:
            raise Refused("set AWS_REGION")
        actual = self.session.client("sts").get_caller_identity()["Account"]
        if actual != self.number:
            raise Refused(f"the credentials are those of account {actual}, not {self.number}")
        self.ecs, self.batch, self.logs, self.scheduler = map(self.session.client, ("ecs", "batch", "logs", "scheduler"))

    def environment(self):
        """Hand over the credentials that were checked: the modules know variables that boto3 does not, which may name others."""
        shared = ("AWS_ENDPOINT_URL", "AWS_CA_BUNDLE")
        kept = {name: value for name, value in os.environ.items() if name.startswith(shared) or not name.startswith(("AWS_", "EC2_"))}
        keys = self.session.get_credentials().get_frozen_credentials()
        token = {"AWS_SESSION_TOKEN": keys.token} if keys.token else {}
        return kept | token | {"AWS_ACCESS_KEY_ID": keys.access_key, "AWS_SECRET_ACCESS_KEY": keys.secret_key, "AWS_REGION": self.region}

    def attempt(self, module, **args):
        process = binaries.start(module, args, self.environment())
        try:
            result = binaries.finish(process) or {"failed": True, "msg": "killed"}
        finally:  # After a signal, the module must have stopped writing before the removal begins.
            process.terminate()
            process.wait()
        outcome = f"failed: {result['msg']}" if result.get("failed") else "changed" if result["changed"] else "ok"
        print(f"{module}{' (check mode)' if args.get('_ansible_check_mode') else ''}: {outcome}", flush=True)
        return result

    def run(self, module, **args):
        result = self.attempt(module, **args)
        assert not result.get("failed"), f"{module}: {result['msg']}"
        return result

    def change(self, module, **args):
        """Predict a change, make it, and find nothing left to do."""
        results = [self.run(module, **args, _ansible_check_mode=check) for check in (True, False, False)]
        changes = [result["changed"] for result in results]
        assert changes == [True, True, False], f"{module}: check mode, the run and the rerun reported changed={changes}"
        return results[1]
