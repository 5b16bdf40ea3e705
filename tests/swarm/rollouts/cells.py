"""The cells of the matrix."""

import dataclasses
import itertools
import random
import zlib

SERVERS = ("healthy", "slow", "exit-0", "exit-1", "crash-3", "crash-8", "sick-clean", "sick-dirty")
# With another restart condition, one-shot and periodic work is one of the other behaviours. A job never restarts after success.
CONDITIONS = dict.fromkeys(SERVERS, ("any", "on-failure", "none")) | {"periodic": ("any",)}
CONDITIONS |= dict.fromkeys(("one-shot", "job-passes", "job-fails"), ("on-failure", "none"))
MODULES = ("service", "stack")
ORDERS = ("stop-first", "start-first")
ACTIONS = ("pause", "continue", "rollback")
BOTH = (False, True)


@dataclasses.dataclass(frozen=True)
class Cell:
    """Version 2 is deployed twice. The first task runs to its end, or is killed soon after its write."""

    behaviour: str
    condition: str = "any"
    module: str = "service"
    mode: str = "replicated"
    previous: str = ""  # The behaviour of version 1. Without one, the service is created.
    interrupted: bool = False
    order: str = ""
    action: str = ""
    on_failure: str = "rollback"
    replicas: int = 1
    monitor: int = 0
    delay: int = 0
    max_attempts: int = 0
    max_failure_ratio: float = 0
    label: str = ""
    wait_timeout: int = 0  # Cuts the first task short.
    neighbour: str = ""  # A service of the stack that is never rewritten: crashing or unplaced.
    remote: bool = False  # On the two workers of three nodes.

    def __str__(self):
        return ",".join(f"{key}={value}" for key, value in vars(self).items() if value)

    @property
    def job(self):
        return self.behaviour.startswith("job-")

    @property
    def wanted(self):
        return 2 if self.remote and self.mode == "global" else self.replicas

    @property
    def checked(self):
        return self.behaviour == "slow" or self.behaviour.startswith("sick-")

    @property
    def has_port(self):
        """In a Compose file, a server that is never restarted shows what it is by a port or a health check."""
        serves = self.previous == "healthy" or self.behaviour in ("healthy", "crash-3", "crash-8")
        return serves and self.module == "stack" and self.condition == "none"

    @property
    def is_quick(self):
        return self.replicas == 1 and self.behaviour in ("healthy", "one-shot", "job-passes")

    @property
    def seed(self):
        return zlib.crc32(str(self).encode())


def with_on_failure(cell):
    return dataclasses.replace(cell, on_failure=random.Random(cell.seed).choice(("rollback", "leave")))


def crossed():
    """Every combination, but for on_failure, which is drawn for each."""
    for behaviour, conditions in CONDITIONS.items():
        job = behaviour.startswith("job-")
        previous = "healthy" if behaviour in SERVERS else "job-passes" if job else behaviour
        updates = [("", "")] if job else itertools.product(ORDERS, ACTIONS)
        changes = [("", "", ""), *((previous, *update) for update in updates)]
        for condition, module, mode, interrupted, (before, order, action) in itertools.product(
            conditions, MODULES, ("replicated", "global"), BOTH, changes
        ):
            yield with_on_failure(Cell(behaviour, condition, module, mode, before, interrupted, order, action))


def special():
    """The user's own limits and labels, several replicas, and neighbours."""
    for module in MODULES:
        yield Cell("one-shot", "on-failure", module, previous="one-shot", action="pause", replicas=3, interrupted=True)
        yield Cell("exit-1", "none", module, previous="one-shot", action="rollback")
        for action in ACTIONS:
            yield Cell("exit-1", module=module, previous="periodic", action=action)
        yield Cell("exit-1", module=module, previous="healthy", action="pause", replicas=3)
        yield Cell("flaky", module=module, max_attempts=5)
        yield Cell("exit-1", module=module, max_attempts=4)
        yield Cell("flaky", module=module, previous="healthy", action="pause", replicas=2, max_failure_ratio=0.5)
        yield Cell("exit-1", module=module, previous="healthy", action="pause", replicas=3, max_failure_ratio=0.4)
        yield Cell("crash-3", module=module, monitor=6)
        yield Cell("crash-8", module=module, previous="healthy", action="pause", monitor=12)
        yield Cell("long-one-shot", "none", module, label="one-shot")
        yield Cell("long-one-shot", "none", module, previous="one-shot", action="rollback")
        yield Cell("exit-1", module=module, previous="periodic", action="rollback", on_failure="leave")
        yield Cell("exit-0", "none", module, label="long-running")
        yield Cell("exit-0", "none", module, previous="healthy", action="pause", label="one-shot")
        yield Cell("exit-1", module=module, label="ignore")
        yield Cell("slow", module=module, previous="healthy", action="pause", replicas=2, delay=30, wait_timeout=25)
    yield from in_turns()
    yield from slow_work()
    for neighbour in ("crashing", "unplaced"):
        yield Cell("healthy", module="stack", previous="healthy", action="pause", neighbour=neighbour)


def in_turns():
    """Updates of several replicas, one at a time. Swarm pauses one of work that ends after each."""
    kinds = {"healthy": "any", "one-shot": "none", "periodic": "any"}.items()
    for (previous, condition), fails, module, order, action, delay in itertools.product(kinds, BOTH, MODULES, ORDERS, ACTIONS, (0, 3)):
        cell = Cell(
            "exit-1" if fails else previous, condition, module, previous=previous, order=order, action=action, replicas=3, delay=delay
        )
        for interrupted in BOTH:
            yield with_on_failure(dataclasses.replace(cell, interrupted=interrupted))


def slow_work():
    """Work that outlasts the monitor, and then passes or fails, in each way that it can be known for a one-shot."""
    for behaviour, interrupted in itertools.product(("late-0", "late-1"), BOTH):
        found = [Cell(behaviour, "none", "stack"), Cell(behaviour, "none", label="one-shot")]
        for module in MODULES:
            found += [Cell(f"job-{behaviour}", "none", module)]
            found += [Cell(behaviour, "none", module, previous="one-shot", action=action) for action in ("pause", "rollback")]
        yield from (with_on_failure(dataclasses.replace(cell, interrupted=interrupted)) for cell in found)
    for module in MODULES:
        yield Cell("late-0", "on-failure", module, previous="one-shot", action="pause")


def one_of_each(cells, count, seed):
    """`count` cells of each behaviour."""
    draw = random.Random(seed)
    return [cell for name in CONDITIONS for cell in draw.sample([cell for cell in cells if cell.behaviour == name], count)]


def remote(count, seed):
    in_turn = [dataclasses.replace(cell, mode="global", replicas=1) for cell in random.Random(seed).sample(list(in_turns()), 3 * count)]
    return [dataclasses.replace(cell, remote=True) for cell in [*one_of_each(list(crossed()), count, seed), *in_turn]]
