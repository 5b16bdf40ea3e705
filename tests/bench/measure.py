"""Times tasks through ansible-playbook, ours and the original's interleaved in one run."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from ..bed import binaries
from ..bed.modules import FAMILIES

SIDES = ("ours", "original")
ORIGINALS_ENVIRONMENT = {}
NO_OP = {"ansible.builtin.debug": {"msg": ""}}
RAW = {"ansible.builtin.raw": "true", "environment": {}}


def task(side, module, args):
    if side == "ours":
        return {f"longshore.containers.{module}": args}
    return {f"community.{FAMILIES[module]}.{module}": args, "environment": ORIGINALS_ENVIRONMENT}


@dataclass
class Sample:
    seconds: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    changed: set = field(default_factory=set)

    @property
    def median(self):
        return statistics.median(self.seconds)

    def __str__(self):
        return f"{self.median * 1000:.0f} ({min(self.seconds) * 1000:.0f}-{max(self.seconds) * 1000:.0f})"


def time_tasks(ansible, named_tasks, counter=None, *args, **play):
    """Run (name, task) pairs in order and return a Sample for each name. `counter` is a template for the calls so far."""
    count = [{"name": "count", "ansible.builtin.debug": {"msg": counter}}] if counter else []
    tasks = count + [each for name, body in named_tasks for each in ({"name": name} | body, *count)]
    # Pipelining is the originals' best case.
    results = ansible.tasks(tasks, *args, env={"ANSIBLE_PIPELINING": "1"}, timeout=3600, **play).check().results
    samples = defaultdict(Sample)
    for i, result in enumerate(results):
        if (name := result["_task"]["name"]) != "count":
            samples[name].seconds.append(result["_task"]["seconds"])
            samples[name].changed.add(result.get("changed", False))
            if counter:
                samples[name].calls.append(int(results[i + 1]["msg"]) - int(results[i - 1]["msg"]))
    return samples


def peak_megabytes(ansible, side, module, args):
    """Peak resident memory of the process that does the module's work, from GNU time."""
    report = ansible.folder / "peak"
    report.unlink(missing_ok=True)
    timed = ["/usr/bin/time", "--format=%M", "--append", f"--output={report}"]
    if side == "ours":
        payload = binaries.run(module, args, ansible.env, timed)
        assert not payload.get("failed"), payload
    else:
        python = ansible.folder / "timed-python"
        python.write_text(f'#!/bin/sh\nexec {" ".join(timed)} {ansible.env["ANSIBLE_PYTHON_INTERPRETER"]} "$@"\n')
        python.chmod(0o755)
        ansible.tasks([task(side, module, args)], vars={"ansible_python_interpreter": str(python)}).check()
    return max(map(int, report.read_text().split())) * 1024 / 1e6


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
