"""Asks the test bed's AWS directly, so that a playbook can check state without the module under test.

lookup('aws', 'ecs', 'DescribeClusters', clusters=['prod'])   the reply, or {'error': code}
lookup('aws', 'writes')                                       how many writing calls modules have made
lookup('aws', 'calls')                                        every operation that modules have called
lookup('aws', 'network')                                      subnets and security groups to use
"""

import json
import os
import urllib.request

from ansible.plugins.lookup import LookupBase


def ask(path, request):
    with urllib.request.urlopen(f"{os.environ['AWS_URL']}/bed/{path}", json.dumps(request).encode()) as reply:
        return json.load(reply)


class LookupModule(LookupBase):
    def run(self, terms, variables=None, **request):
        if terms[0] == "writes":
            return [sum(not call.lower().startswith(("describe", "list", "get", "batchget")) for call in ask("calls", {}))]
        return [ask("/".join(["call", *terms]) if len(terms) > 1 else terms[0], request)]
