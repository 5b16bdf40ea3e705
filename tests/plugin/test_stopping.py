"""A task over real SSH stops when Ansible does."""

import json
import os
import signal
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from ..bed.host import need_programs

ITEMS = 200
PAUSE = 0.2


@pytest.fixture
def slow_aws():
    """An ECS with no clusters, which takes a moment over each call and counts them."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            server.calls += 1
            time.sleep(PAUSE)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"clusters": []}')

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def start(ansible, host, slow_aws, keywords):
    options = {"endpoint_url": f"http://127.0.0.1:{slow_aws.server_port}", "region": "us-east-1", "access_key": "a", "secret_key": "key"}
    options |= {"state": "absent", "concurrency": 1, "for_each": [{"name": f"c{n}"} for n in range(ITEMS)]}
    tasks = [{"longshore.containers.ecs_cluster": options} | keywords]
    (ansible.folder / "hosts.json").write_text(json.dumps({"all": {"hosts": {"node": host}}}))
    (ansible.folder / "play.yml").write_text(yaml.safe_dump([{"hosts": "node", "gather_facts": False, "tasks": tasks}]))
    command = [ansible.programs / "ansible-playbook", "-i", "hosts.json", "play.yml"]
    return subprocess.Popen(command, cwd=ansible.folder, env=ansible.env, stdin=subprocess.DEVNULL, start_new_session=True)


def workers(process):
    return subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout.split()


def press_ctrl_c(process, _):
    os.killpg(process.pid, signal.SIGINT)


def time_out(process, _):
    """Send what the task's timeout sends, at a moment that does not depend on how long the upload took."""
    for worker in workers(process):
        os.kill(int(worker), signal.SIGALRM)


def kill_ansible(process, _):
    for pid in [*workers(process), process.pid]:
        os.kill(int(pid), signal.SIGKILL)


def kill_only_the_playbook(process, _):
    process.kill()


def drop_the_connection(_, ssh):
    subprocess.run(["pkill", "-KILL", "-f", f"^ssh: {ssh.folder}/.* .mux.$"], check=True)


def check_stops(ansible, ssh, slow_aws, stop, host, keywords):
    need_programs(pgrep="procps")
    with start(ansible, host, slow_aws, {"timeout": 300} | keywords) as process:
        while slow_aws.calls < 2:
            assert process.poll() is None
            time.sleep(0.05)
        stop(process, ssh)
        stopped_at = slow_aws.calls
        assert process.wait(60) != 0
    counted = None
    while counted != slow_aws.calls:
        counted = slow_aws.calls
        time.sleep(5 * PAUSE)
    assert counted - stopped_at < 15, "the task went on without Ansible"


@pytest.mark.parametrize("stop", [press_ctrl_c, time_out, kill_only_the_playbook])
def test_on_every_core(ansible, ssh, slow_aws, stop):
    check_stops(ansible, ssh, slow_aws, stop, ssh.host("plain"), {})


@pytest.mark.one_core
@pytest.mark.parametrize(
    ("stop", "variables", "keywords"),
    [
        pytest.param(kill_ansible, {}, {}, id="killed"),
        pytest.param(drop_the_connection, {}, {"become": True}, id="dropped-become"),
        pytest.param(time_out, {"ansible_ssh_extra_args": "-tt"}, {"become": True}, id="terminal-become"),
        pytest.param(time_out, {}, {"become": True, "become_user": "asked"}, id="ordinary-way"),
    ],
)
def test_on_every_way_of_running(ansible, ssh, slow_aws, stop, variables, keywords):
    check_stops(ansible, ssh, slow_aws, stop, ssh.host("plain", **variables), keywords)
