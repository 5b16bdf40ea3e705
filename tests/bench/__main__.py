"""`make bench`: ours beside the originals, as Markdown tables. Name sections to run only those."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import cached_property

from ..bed import binaries, docker
from ..bed.ansible import Ansible
from ..bed.aws import moto
from ..bed.host import ROOT, Unavailable, need_programs
from ..bed.ssh import sshd
from . import convergence, docker_program, fleet, growth, large_stacks, workloads
from .https import https
from .measure import NO_OP, ORIGINALS_ENVIRONMENT, RAW, SIDES, peak_megabytes, table, task, time_tasks
from .slow_link import slow_link

RUNS = 30
FLOOR_ROUNDS = 50
ROUND_TRIP = 0.020
AWS_CALLS = "{{ lookup('aws', 'calls') | length }}"
ENGINE_CALLS = "{{ lookup('docker', 'calls') | length }}"


def ratio(ours, original):
    return f"{original.median / ours.median:.1f}"


def median_run(module, args, env, fails):
    """Milliseconds from starting the binary to its payload."""
    seconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        assert binaries.run(module, args, env).get("failed", False) == fails
        seconds.append(time.perf_counter() - started)
    return f"{statistics.median(seconds) * 1000:.1f}"


class Bench:
    def __init__(self, stack, rounds):
        self.stack, self.rounds = stack, rounds
        self.ansible = Ansible(stack.enter_context(tempfile.TemporaryDirectory()))
        self.install_the_package()
        self.aws = stack.enter_context(moto(self.ansible.folder))
        url, authorities = stack.enter_context(https(int(self.aws.url.rpartition(":")[2]), self.ansible.folder, ROUND_TRIP))
        self.ansible.env |= self.aws.env | {"AWS_URL": url, "AWS_ENDPOINT_URL": url, "SSL_CERT_FILE": str(authorities)}
        # Go reads SSL_CERT_FILE as it does the host's own file, and botocore does not.
        self.ansible.env.pop("REQUESTS_CA_BUNDLE", None)
        ORIGINALS_ENVIRONMENT["AWS_CA_BUNDLE"] = str(authorities)
        self.workloads = workloads.aws_workloads(self.aws)

    def install_the_package(self):
        """Playbooks run the Galaxy package, which is what people install."""
        folder, platform = self.ansible.folder, binaries.binary("any").parent.name
        subprocess.run(["make", "dist-galaxy", f"DIST={folder}", f"BUNDLED={platform}"], cwd=ROOT, check=True, stdout=sys.stderr)
        shutil.rmtree(folder / "collections")
        self.ansible.env["XDG_CACHE_HOME"] = str(folder / "cache")
        self.ansible.run("ansible-galaxy", "collection", "install", *folder.glob("galaxy/*.tar.gz"), "-p", folder / "collections").check()

    @cached_property
    def engine(self):
        manager = self.stack.enter_context(docker.swarm())
        self.ansible.env |= manager.env
        return manager

    def local(self, title, chosen, counter):
        rows, resources = [], []
        for module, make in chosen.items():
            tasks = [("warm-up", task(side, module, make(f"{side}-warm", 1))) for side in SIDES]
            for n in range(self.rounds):
                for work, version in (("create", 1), ("no change", 1), ("update", 2)):
                    turn = [(f"{side} {work}", task(side, module, make(f"{side}-{n}", version))) for side in SIDES]
                    tasks += turn if n % 2 else turn[::-1]
            samples = time_tasks(self.ansible, tasks, counter)
            for work in ("no change", "update", "create"):
                ours, original = samples[f"ours {work}"], samples[f"original {work}"]
                assert ours.changed == {work != "no change"}, f"{module} {work}: changed was {ours.changed}"
                remark = "" if original.changed == ours.changed else f" (changed={original.changed.pop()})"
                calls = f"{max(ours.calls)} / {max(original.calls)}"
                rows.append((f"`{module}`, {work}", ours, f"{original}{remark}", ratio(ours, original), calls))
            peaks = [f"{peak_megabytes(self.ansible, side, module, make(f'{side}-warm', 2)):.0f}" for side in SIDES]
            resources.append((f"`{module}`", *peaks, *self.alone(module, make("ours-warm", 2))))
        table(
            f"{title}: ms a task",
            ("Task", "Ours", "Original", "Times faster", "API calls, ours / original"),
            rows,
        )
        header = ("Module", "Our peak on an update, MB", "The original's", "Our binary alone with no change, ms", "Of that in moto")
        table(f"{title}: memory, and where the time goes", header, resources)

    def alone(self, module, args):
        before = self.aws.seconds()
        own = median_run(module, args, self.ansible.env, fails=False)
        in_moto = (self.aws.seconds() - before) / RUNS * 1000
        return own, f"{in_moto:.1f}" if in_moto else "-"

    @contextmanager
    def over_ssh(self):
        """Yield the arguments of `time_tasks` that run a play on a host behind a slow link."""
        with sshd() as server, slow_link(server.port, ROUND_TRIP) as port:
            hosts = {"all": {"hosts": {"node": server.host("root", ansible_port=port)}}}
            (self.ansible.folder / "hosts.json").write_text(json.dumps(hosts))
            yield ("-i", "hosts.json"), {"hosts": "node", "environment": self.aws.env | self.engine.env}

    def floor_row(self, what, module, args, floor, waits=0, options=(), **play):
        ours = task("ours", module, args)
        tasks = [("warm-up", ours), *[("floor", floor), ("ours", ours)] * FLOOR_ROUNDS]
        samples = time_tasks(self.ansible, tasks, None, *options, **play)
        assert samples["ours"].changed == {False}
        return f"`{module}`, {what}", samples["floor"], samples["ours"], f"{samples['ours'].median / (samples['floor'].median + waits):.2f}"

    def section_floor(self):
        assert self.engine.answers()
        swarm, ecs = (
            ("docker_swarm_service", workloads.swarm_service("floor", 1)),
            ("ecs_service", self.workloads["ecs_service"]("floor", 1)),
        )
        rows = [
            self.floor_row("local, against `debug`", *swarm, NO_OP),
            self.floor_row("over HTTPS, against `debug` and two round trips", *ecs, NO_OP, 2 * ROUND_TRIP),
        ]
        with self.over_ssh() as (options, play):
            rows += [self.floor_row("over SSH, against `raw`", *each, RAW, 0, options, **play) for each in (swarm, ecs)]
        table("A task with no change against Ansible's floor: ms", ("Task", "`debug` or `raw`", "Ours", "Times the floor"), rows)

    def section_aws(self):
        self.local("AWS over HTTPS with 20 ms of round trip", self.workloads, AWS_CALLS)

    def section_swarm(self):
        assert self.engine.answers()
        self.local("Swarm, local", {"docker_swarm_service": workloads.swarm_service}, ENGINE_CALLS)

    def section_fleet(self):
        assert self.engine.answers()
        rows = []
        for module, make in {"docker_swarm_service": workloads.swarm_service, "ecs_service": self.workloads["ecs_service"]}.items():
            ours, original = fleet.unchanged(self.ansible, module, [make(f"fleet{n}", 1) for n in range(100)])
            rows.append((f"`{module}`", ours, f"{original.median * 1000:.0f}", ratio(ours, original)))
        table("100 services with no change: ms a task", ("Module", "Ours, `for_each`", "The original's loop", "Times faster"), rows)
        self.engine.clear()
        alone, together = fleet.waiting_updates(self.ansible, 20)
        row = (f"{alone:.1f}", f"{together:.1f}", f"{together / alone:.2f}")
        table("Swarm updates with `wait`: seconds", ("One alone", "20 in one task", "Ratio"), [row])
        rows = []
        for size in (100, 1000):
            self.engine.clear()
            seconds, peak = fleet.growth(self.ansible, "docker_swarm_service", [workloads.swarm_service(f"s{n}", 1) for n in range(size)])
            rows.append((size, f"{seconds * 1000:.0f}", f"{peak:.0f}"))
        table("Swarm services with no change, the binary alone", ("Items", "ms", "Peak, MB"), rows)
        self.engine.clear()

    def section_large_stacks(self):
        seconds = []
        for count in (1000, 10000):
            self.engine.clear()
            seconds.append(large_stacks.port_range(self.ansible, count))
        rows = [
            (run, f"{few * 1000:.0f}", f"{many * 1000:.0f}", f"{many / few:.1f}")
            for run, few, many in zip(("First deployment", "No change"), *seconds, strict=True)
        ]
        table("A range of ports in two files: ms, the binary alone", ("Run", "1,000 ports", "10,000 ports", "Ratio"), rows)
        self.engine.clear()
        rows = [
            (content, *(f"{peak:.0f}" for peak in large_stacks.big_secrets(self.ansible, f"secrets{n}", encode)))
            for n, (content, encode) in enumerate(large_stacks.CONTENTS.items())
        ]
        table("Ten secrets of 400 kB under `--diff`: peak MB", ("Content", "First deployment", "No change"), rows)
        self.engine.clear()

    def section_docker_program(self):
        rows = []
        for work, (ours, theirs) in docker_program.compare(self.ansible, self.engine).items():
            rows.append((work, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"))
        table(
            "A stack of ten services: seconds", ("Work", "`ansible-playbook`", "`docker stack deploy --detach=false`", "Times faster"), rows
        )
        delays = [convergence.after_an_update(self.engine, self.ansible.env) * 1000 for _ in range(3)]
        table(
            "Ms from the end of Swarm's own update to the end of the task",
            ("Median", "Longest"),
            [(f"{statistics.median(delays):.0f}", f"{max(delays):.0f}")],
        )

    def section_growth(self):
        rows = [
            (feature, size, f"{small * 1000:.0f}", f"{large * 1000:.0f}", f"{large / small:.1f}")
            for feature, size, small, large in growth.measure(self.engine, self.aws, self.ansible.env | self.aws.env)
        ]
        table("Processor time of the binary: ms", ("Feature", "Usual size", "At that size", "At ten times", "Ratio"), rows)

    def section_ssh(self):
        chosen = {"ecs_service": self.workloads["ecs_service"], "docker_swarm_service": workloads.swarm_service}
        tasks = [("connect", RAW)]
        for n in range(self.rounds + 1):
            for module, make in chosen.items():
                tasks += [(f"{side} {module} {bool(n)}", task(side, module, make(f"{side}-ssh", 1))) for side in SIDES]
        with self.over_ssh() as (options, play):
            samples = time_tasks(self.ansible, tasks, None, *options, **play)
        rows = []
        for module in chosen:
            ours, original = samples[f"ours {module} True"], samples[f"original {module} True"]
            cold = f"{samples[f'ours {module} False'].median * 1000:.0f}"
            rows.append((f"`{module}`, no change", ours, original, ratio(ours, original), cold))
        header = ("Task", "Ours, warm", "Original", "Times faster", "Ours, cold create")
        table("SSH with 20 ms of added round trip: ms a task", header, rows)

    def scale_row(self, what, module, args, counter):
        samples = time_tasks(self.ansible, [(side, task(side, module, args)) for _ in range(3) for side in SIDES], counter)
        ours, original = samples["ours"], samples["original"]
        peak = f"{peak_megabytes(self.ansible, 'ours', module, args):.0f}"
        return f"`{module}`, {what}", ours, original, ratio(ours, original), f"{max(ours.calls)} / {max(original.calls)}", peak

    def section_scale(self):
        rows = []
        for size in (100, 1000):
            self.aws.call("ecs", "CreateCluster", clusterName=f"of-{size}")
            for n in range(size):
                self.aws.call("ecs", "CreateService", cluster=f"of-{size}", serviceName=f"s{n}", taskDefinition="app:1", desiredCount=1)
                containers = workloads.task_definition("", n + 1)["containers"]
                self.aws.call("ecs", "RegisterTaskDefinition", family=f"of-{size}-revisions", containerDefinitions=containers)
            names = [f"s{n}" for n in range(size)]  # The original describes only the services that it is given.
            args = {"cluster": f"of-{size}", "details": True, "service": names}
            rows.append(self.scale_row(f"{size} services", "ecs_service_info", args, AWS_CALLS))
            args = workloads.task_definition(f"of-{size}-revisions", size)
            rows.append(self.scale_row(f"{size} revisions", "ecs_taskdefinition", args, AWS_CALLS))
        for size in (10, 100):
            self.engine.clear()
            args = workloads.stack(f"of{size}", size)
            assert binaries.run("docker_stack", args, self.ansible.env)["changed"]
            rows.append(self.scale_row(f"{size} services", "docker_stack", args, ENGINE_CALLS))
        header = ("Task with no change", "Ours", "Original", "Times faster", "API calls, ours / original", "Our peak, MB")
        table("Scale: ms a task", header, sorted(rows, key=lambda row: (row[0].split(",")[0], len(row[0]))))


def main():
    sections = [name.removeprefix("section_") for name in vars(Bench) if name.startswith("section_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="|".join(sections))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(sections):
        parser.error(f"no such section: {', '.join(unknown)}")
    need_programs(time="time")
    with ExitStack() as stack:
        bench = Bench(stack, options.rounds)
        for section in options.sections or sections:
            try:
                getattr(bench, f"section_{section}")()
            except Unavailable as reason:
                print(f"\nSkipped {section}: {reason}")


main()
