"""Reads cases from stdin, one JSON object a line, and prints what ansible-core's validator makes of each."""

import json
import sys

from ansible.module_utils.basic import env_fallback
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator


def with_fallbacks(options):
    for option in options.values():
        if "env" in option:
            option["fallback"] = (env_fallback, option.pop("env"))
        with_fallbacks(option.get("options", {}))
    return options


for line in sys.stdin:
    case = json.loads(line)
    spec = case["spec"]
    try:
        result = ArgumentSpecValidator(with_fallbacks(spec.pop("options")), **spec).validate(case["args"])
    except (TypeError, AttributeError):  # It goes on after a nested value that is no dict, and trips over it.
        print(json.dumps({"crashed": True}))
        continue
    outcome = {
        "error": result.error_messages[0] if result.error_messages else "",
        "values": json.dumps(result.validated_parameters, sort_keys=True),
        "secrets": sorted({str(secret) for secret in result._no_log_values if secret is not True and secret != ""}),
        "warnings": [f"Both option {w['option']} and its alias {w['alias']} are set." for w in result._warnings],
        "deprecations": [f"{d['msg']} {d['version']}" for d in result._deprecations],
    }
    print(json.dumps(outcome))
