"""Every way to reach an engine, and what a task says when it cannot."""

import hashlib
import json
import shutil
import socket
import subprocess

import pytest

from ..bed import binaries, docker, ssh
from ..bed.host import need_programs

TCP = "tcp://127.0.0.1:2376"


@pytest.fixture(scope="module")
def certs(tmp_path_factory):
    """ca.pem, server.pem for the name engine.test, and the client's cert.pem, with their keys."""
    need_programs(openssl="openssl")
    folder = tmp_path_factory.mktemp("certs")
    signed = ["-CA", "ca.pem", "-CAkey", "ca-key.pem", "-addext", "subjectAltName=DNS:engine.test"]
    for cert, key, flags in (("ca", "ca-key", []), ("server", "server-key", signed), ("cert", "key", signed)):
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={cert} -out {cert}.pem -keyout {key}.pem"
        subprocess.run([*command.split(), *flags], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def lone(certs):
    """An engine in no swarm, which also listens on TCP and wants a client certificate there."""
    tls = [f"--tlscacert={certs}/ca.pem", f"--tlscert={certs}/server.pem", f"--tlskey={certs}/server-key.pem"]
    with docker.engine("--host", TCP, "--tlsverify", *tls) as engine:
        yield engine


@pytest.fixture
def ask(lone, ansible):
    """Look the host network up, and return True or the reason for failing."""

    def ask(env=None, **args):
        base = {key: value for key, value in ansible.env.items() if key != "DOCKER_HOST" or env is None}
        result = binaries.run("docker_network_info", {"name": "host"} | args, base | (env or {}), lone.inside())
        return result.get("msg") or result["exists"]

    return ask


def test_tls(ask, certs):
    client = {"docker_host": TCP, "client_cert": f"{certs}/cert.pem", "client_key": f"{certs}/key.pem"}
    verified = {"validate_certs": True, "ca_path": f"{certs}/ca.pem"}
    assert ask(**client, **verified, tls_hostname="engine.test") is True
    assert ask(**client, tls=True) is True
    assert ask({"DOCKER_HOST": TCP, "DOCKER_TLS_VERIFY": "1", "DOCKER_CERT_PATH": str(certs), "DOCKER_TLS_HOSTNAME": "engine.test"}) is True
    assert "tls_hostname" in ask(**client, **verified)
    assert "ca_path" in ask(**client, validate_certs=True, tls_hostname="engine.test")
    assert "client_cert" in ask(docker_host=TCP, tls=True)
    assert "wants TLS" in ask(docker_host=TCP)


def add_context(ansible, name, host):
    """Return the folder for its certificates."""
    contexts = ansible.folder / "docker/contexts"
    folder = contexts / "meta" / hashlib.sha256(name.encode()).hexdigest()
    folder.mkdir(parents=True)
    (folder / "meta.json").write_text(json.dumps({"Name": name, "Endpoints": {"docker": {"Host": host, "SkipTLSVerify": True}}}))
    return contexts / "tls" / folder.name / "docker"


def test_contexts(ask, certs, lone, ansible):
    add_context(ansible, "socket", lone.host)
    shutil.copytree(certs, add_context(ansible, "secure", TCP), ignore=shutil.ignore_patterns("server*", "ca-*"))
    assert ask(cli_context="socket") is True
    assert ask(cli_context="secure") is True
    assert ask({"DOCKER_CONTEXT": "socket"}) is True
    assert ask({"DOCKER_CONTEXT": "unknown"}, docker_host=lone.host) is True
    assert "context unknown" in ask(cli_context="unknown")


@pytest.mark.parametrize("default_socket", ["", "touch /var/run/docker.sock;"], ids=["absent", "there"])
def test_the_current_context_counts_only_without_the_default_socket(lone, ansible, default_socket):
    add_context(ansible, "socket", lone.host)
    (ansible.folder / "docker/config.json").write_text(json.dumps({"currentContext": "socket"}))
    # An empty /var/run of its own keeps the machine's engine out of reach.
    private = ["unshare", "--mount", "sh", "-c", f'mount -t tmpfs tmpfs /var/run || exit; {default_socket} exec "$0"']
    env = {key: value for key, value in ansible.env.items() if key != "DOCKER_HOST"}
    result = binaries.run("docker_network_info", {"name": "host"}, env, private)
    assert "engine at unix:///var/run/docker.sock" in result["msg"] if default_socket else result["exists"]


def test_ssh(lone, ansible, tmp_path):
    need_programs(docker="docker.io")
    with ssh.sshd() as server:
        # In place of a ~/.ssh/config.
        options = f"-F /dev/null -i {server.folder}/id -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR"
        (tmp_path / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} {options} "$@"\n')
        (tmp_path / "ssh").chmod(0o755)
        env = ansible.env | {"PATH": f"{tmp_path}:{ansible.env['PATH']}"}
        result = binaries.run("docker_network", {"name": "far", "docker_host": f"ssh://root@127.0.0.1:{server.port}{lone.socket}"}, env)
    assert result.get("network") == lone.find("/networks/far") is not None, result


def test_no_engine(ask):
    assert "start Docker on this host" in ask()


def test_permission_denied(lone, ansible):
    with socket.socket(socket.AF_UNIX) as closed:
        closed.bind(str(lone.folder / "closed.sock"))
        (lone.folder / "closed.sock").chmod(0)
        args = {"name": "host", "docker_host": f"unix://{lone.folder}/closed.sock"}
        result = binaries.run("docker_network_info", args, ansible.env, ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"])
    assert "permission denied; use become" in result["msg"]


@pytest.mark.parametrize(
    ("module", "args"), [("docker_swarm_service", {"image": "app", "secrets": [{"secret_name": "a"}]}), ("docker_secret", {"data": "word"})]
)
def test_not_a_manager(lone, ansible, module, args):
    env, args = ansible.env | lone.env, {"name": "web"} | args
    assert "not a swarm manager. Run the task on a manager" in binaries.run(module, args, env)["msg"]
    assert binaries.run(module, args | {"_ansible_check_mode": True}, env)["changed"]
