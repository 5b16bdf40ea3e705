"""Reads cases from stdin, one JSON object a line, and prints what ansible-core's validator makes of each."""

import json
import sys

from ansible.module_utils.basic import env_fallback
from ansible.module_utils.common import parameters
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator


def with_fallbacks(options):
    for option in options.values():
        if "env" in option:
            option["fallback"] = (env_fallback, option.pop("env"))
        with_fallbacks(option.get("options", {}))
    return options


def without_aliases(values, options):
    """Python shares a nested value between an option and its alias, so only the option's is comparable."""
    for name, option in options.items():
        if "options" in option:
            for alias in option.get("aliases", []):
                values.pop(alias, None)
            for item in values[name] if isinstance(values[name], list) else filter(None, [values[name]]):
                without_aliases(item, option["options"])
    return values


for line in sys.stdin:
    nested_warnings = []
    parameters.warn = nested_warnings.append
    case = json.loads(line)
    spec = case["spec"]
    options = with_fallbacks(spec.pop("options"))
    try:
        result = ArgumentSpecValidator(options, **spec).validate(case["args"])
    except (TypeError, AttributeError, OverflowError):  # It trips over infinity, and over a nested value that is no dict.
        print(json.dumps({"crashed": True}))
        continue
    outcome = {
        "error": result.error_messages[0] if result.error_messages else "",
        "values": "" if result.error_messages else json.dumps(without_aliases(result.validated_parameters, options), sort_keys=True),
        "secrets": sorted({str(secret) for secret in result._no_log_values if secret is not True and secret != ""}),
        "warnings": [f"Both option {w['option']} and its alias {w['alias']} are set." for w in result._warnings] + nested_warnings,
        "deprecations": [f"{d['msg']} {d['version']}" for d in result._deprecations],
    }
    print(json.dumps(outcome))
