"""A task is killed at one of its calls, and is then run again."""

import dataclasses

from .cells import Cell
from .tale import COMPLETED, MIGRATION, ROLLBACK, SERVER, WAIT, Tale

# How many calls each task makes, at most. A read counts the first time, and as the last poll before a write.
CALLS = {"deploy": 26, "failing": 38, "rollback_from": 20}


@dataclasses.dataclass(frozen=True)
class Kill(Tale):
    task: str
    call: int  # With 0 the task runs to its end, which shows whether CALLS has them all.

    monitor = 2

    def files(self, stack, version):
        if self.task == "failing":
            return stack.files(version, {"api": SERVER, "web": SERVER, "worker": Cell("exit-1") if version == "2" else SERVER})
        return stack.files(version, {"migrate": MIGRATION, "web": SERVER, "worker": SERVER}, {"migrate": COMPLETED})

    def kill(self, stack, task):
        calls, reads, polls = [], set(), []

        def count(process, name):
            calls.append(name)
            polls.clear()
            if len(calls) == self.call:
                process.kill()
                process.wait()

        def hear(process, name, wrote):
            if wrote or name not in reads:
                count(process, name)
            else:
                polls.append(name)
            reads.add(name)

        def ahead(process, writes):
            if writes and polls:
                count(process, polls[-1])

        with stack.overheard(task, hear, ahead) as process:
            stack.end(process)
        if not self.call and len(calls) > CALLS[self.task]:
            yield f"not played: the task makes {len(calls)} calls, and only {CALLS[self.task]} have a cell"

    def play(self, stack):
        stack.prepare(self.files(stack, "1") | WAIT)
        task = self.files(stack, "2") | ROLLBACK
        if self.task == "rollback_from":
            task = {"rollback_from": stack.prepare(task)["release"]} | WAIT
        yield from self.kill(stack, task)
        payload = stack.run(task)
        if self.task == "failing":
            yield from stack.red(payload, "worker", "exit code 1")
            yield from stack.running("way back", "1", *sorted(stack.services))
            if payload.get("rollout", {}).get("rollback") != "completed":
                yield "message: it does not say that the release was rolled back"
            return
        yield from stack.green(payload, "2" if self.task == "deploy" else "1", "web", "worker")
        yield from stack.changes_nothing(task)
        yield from stack.ran_once("migrate", "1", "2")
        if any(run.start < stack.runs("migrate", "2")[0].end for run in stack.runs("web", "2")):
            yield "order: web was touched before its dependency held"
        versions = ["1", "2"] if self.task == "deploy" else ["1", "2", "1"]
        if any([run.version for run in stack.runs(service)] != versions for service in ("web", "worker")):
            yield "rerun: it restarted a task"


def tales():
    return [Kill(task, call) for task, calls in CALLS.items() for call in range(calls + 1)]
