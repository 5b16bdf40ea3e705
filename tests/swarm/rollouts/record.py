"""What the containers wrote down. See workload.sh."""

import dataclasses
import math
import time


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
