"""What the containers wrote down (see workload.sh), and what the engine says of those that it never started."""

import dataclasses
import math
import time

DROP_ERROR = "context canceled"


def now():
    """The clock of /proc/uptime."""
    return time.clock_gettime(time.CLOCK_BOOTTIME)


@dataclasses.dataclass
class Run:
    version: str
    start: float
    ready: float = math.inf
    end: float = math.inf
    ending: str = ""  # exit, if by itself, or stopped.
    code: int = 0

    def alive(self, moment):
        return self.start <= moment < self.end


def read(folder):
    """The runs by task id, oldest first."""
    runs = {}
    for line in (folder / "log").read_text().splitlines():
        event, version, task, moment, code = line.split()
        run = runs.setdefault(task, Run(version, float(moment)))
        if event == "ready":
            run.ready = float(moment)
        elif event != "start" and not run.ending:
            run.end, run.ending, run.code = float(moment), event, int(code)
    return runs


def version(spec):
    """The version that a service's spec runs, or "" for no spec."""
    return spec["TaskTemplate"]["ContainerSpec"]["Args"][-1] if spec else ""


def dropped_versions(tasks):
    """The versions of the tasks whose start the engine gave up by itself."""
    return {task["Spec"]["ContainerSpec"]["Args"][-1] for task in tasks if DROP_ERROR in task["Status"].get("Err", "")}
