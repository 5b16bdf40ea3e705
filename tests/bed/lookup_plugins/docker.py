"""Asks the test bed's engine directly, so that a playbook can check state without the module under test.

lookup('docker', '/services/web')                     the object, or {} if there is none
lookup('docker', '/tasks', service='web')             a list, narrowed by filters
lookup('docker', 'POST', '/networks/create', body={}) any other request
lookup('docker', 'writes')                            how many writing calls modules have made
lookup('docker', 'calls')                             every request that modules have made

engine=FOLDER asks another engine than the one in BED_ENGINE.
"""

import json
import os
import sys
from pathlib import Path
from urllib.parse import urlencode

from ansible.plugins.lookup import LookupBase

sys.path.append(str(Path(__file__).resolve().parents[2]))
from bed.docker import Engine


class LookupModule(LookupBase):
    def run(self, terms, variables=None, engine=None, body=None, **filters):
        asked = Engine(engine or os.environ["BED_ENGINE"])
        if terms[0] in ("writes", "calls"):
            return [getattr(asked, terms[0])()]
        if len(terms) > 1:
            return [asked.call(*terms, body) or {}]
        query = "?" + urlencode({"filters": json.dumps({key: [value] for key, value in filters.items()})}) if filters else ""
        found = asked.find(terms[0] + query)
        return [{} if found is None else found]
