"""moto on loopback, corrected where it differs from AWS."""

import json
import os
import sys
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from ..host import daemon, free_port, listens

REGION = "us-east-1"


class Moto:
    def __init__(self, url):
        self.url = url
        self.env = {
            "AWS_URL": url,
            "AWS_ENDPOINT_URL": url,
            "AWS_REGION": REGION,
            "AWS_ACCESS_KEY_ID": "AKIDLOOPBACK",
            "AWS_SECRET_ACCESS_KEY": "not-a-real-secret",
        }

    def _request(self, path, data=None):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.url + path, data) as reply:
            return json.load(reply)

    def reset(self):
        self._request("/moto-api/reset", b"")

    def calls(self):
        """Every operation called since the last reset, apart from the test bed's own."""
        return self._request("/bed/calls")

    def take_objections(self):
        """The calls denied since the last time of asking, because docs/aws.md does not list them."""
        return self._request("/bed/objections", b"")

    def seconds(self):
        """The time that moto has spent answering since the last reset."""
        return self._request("/bed/seconds")

    def call(self, service, operation, **request):
        """Call an API through boto3, with the names that AWS's documentation uses."""
        return self._request(f"/bed/call/{service}/{operation}", json.dumps(request).encode())

    def network(self):
        """Return `subnets` and `security_groups` (named web and db) of the default VPC."""
        return self._request("/bed/network", b"")


@contextmanager
def moto(folder):
    port = free_port()
    env = {k: v for k, v in os.environ.items() if not k.startswith("AWS_") and not k.lower().endswith("_proxy")}
    env |= {"AWS_CONFIG_FILE": os.devnull, "AWS_EC2_METADATA_DISABLED": "true", "MOTO_EC2_LOAD_DEFAULT_AMIS": "false"}
    with daemon([sys.executable, "-m", "tests.bed.aws.server", str(port)], Path(folder) / f"moto-{port}.log", lambda: listens(port), env):
        yield Moto(f"http://127.0.0.1:{port}")
