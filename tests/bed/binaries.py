"""The modules' binaries for this machine, run without Ansible."""

import functools
import json
import subprocess

from .host import ROOT


@functools.cache
def platform():
    return "_".join(subprocess.check_output(["go", "env", "GOHOSTOS", "GOHOSTARCH"], text=True).split())


def binary(module):
    return ROOT / "bin" / platform() / module


def start(module, args, env, prefix=()):
    process = subprocess.Popen(
        [*prefix, binary(module)], env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    with process.stdin:
        json.dump(args, process.stdin)
    return process


def finish(process):
    """Return the payload, or None if the process was killed. Anything else on stdout or stderr is an error."""
    with process.stdout:
        output = process.stdout.read()
    return None if process.wait() < 0 else json.loads(output)


def run(module, args, env, prefix=()):
    return finish(start(module, args, env, prefix))
