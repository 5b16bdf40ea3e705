"""A real sshd on loopback. It has a private copy of /etc, so its users and sudo rules never touch the machine."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from .host import daemon, free_port, listens, need_programs, need_root

PASSWORD = "open-sesame"

# User, and its line in sudoers. The home of `noexec` is on a file system that runs nothing.
USERS = {
    "plain": "ALL=(ALL) NOPASSWD: ALL",
    "asked": "ALL=(ALL) ALL",
    "ttyonly": "ALL=(ALL) NOPASSWD: ALL\nDefaults:ttyonly requiretty",
    "noexec": None,
    "nopython": None,
    "exotic": None,
}
UTILITIES = ("sh", "cat", "chmod", "find", "grep", "gzip", "mkdir", "mktemp", "mv", "rm", "sleep", "wc")


class Server:
    def __init__(self, folder, port, pid):
        self.folder, self.port, self._pid = folder, port, pid

    def host(self, user, **variables):
        """Return the inventory variables of a host that logs in as the user."""
        return {
            "ansible_host": "127.0.0.1",
            "ansible_port": self.port,
            "ansible_user": user,
            "ansible_ssh_private_key_file": str(self.folder / "id"),
            "ansible_ssh_args": "-F /dev/null -o IdentityAgent=none -o ControlMaster=auto -o ControlPersist=10s"
            f" -o ControlPath={self.folder}/%p-%r -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR",
        } | variables

    def cache(self, user):
        return self.folder / "home" / user / ".cache/longshore/bin"

    def empty_caches(self):
        for home in (self.folder / "home").iterdir():
            shutil.rmtree(home / ".cache", ignore_errors=True)

    def inside(self, *command):
        """Return a command line that runs a command where the server's users exist."""
        return ["nsenter", f"--mount=/proc/{self._pid}/ns/mnt", "--wd=/", *command]


def _bare_path(folder, uname):
    """Make a folder that holds the utilities that the plugin needs, and no Python."""
    folder.mkdir()
    for utility in UTILITIES:
        (folder / utility).symlink_to(shutil.which(utility))
    (folder / "uname").write_text(f"#!/bin/sh\n{uname}\n")
    (folder / "uname").chmod(0o755)
    return folder


def _start_script(folder, port):
    lines = ["set -e", f"cp -a /etc {folder}/etc", f"mount --bind {folder}/etc /etc", "mount -t tmpfs tmpfs /run", "mkdir /run/sshd"]
    lines += [f"mkdir -p {folder}/home/root", f"sed -i '/^root:/s|:/root:|:{folder}/home/root:|' /etc/passwd"]
    for user, rule in USERS.items():
        lines.append(f"useradd -l -K MAIL_DIR={folder} -m -d {folder}/home/{user} -s /bin/sh {user}; echo {user}:{PASSWORD} | chpasswd")
        if rule:
            lines.append(f"echo '{user} {rule}' >>/etc/sudoers")
    lines.append(f"mount --bind {folder}/home/noexec {folder}/home/noexec; mount -o remount,bind,noexec {folder}/home/noexec")
    real_uname = f'exec {shutil.which("uname")} "$@"'
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host_key\nAuthorizedKeysFile {folder}/id.pub\nPidFile none\n"
        "StrictModes no\nPasswordAuthentication no\nMaxSessions 50\nMaxStartups 50\nSubsystem sftp internal-sftp\n"
        f"Match User nopython\nSetEnv PATH={_bare_path(folder / 'bare', real_uname)}\n"
        f"Match User exotic\nSetEnv PATH={_bare_path(folder / 'exotic', 'echo FreeBSD riscv')}\n"
    )
    return "\n".join([*lines, f"exec {shutil.which('sshd')} -D -e -f {folder}/sshd_config"])


@contextmanager
def sshd():
    need_root("the sshd with its own users")
    need_programs(sshd="openssh-server", ssh="openssh-client", sudo="sudo", setfacl="acl")
    with tempfile.TemporaryDirectory(prefix="sshd-", dir="/tmp") as name:  # Short, for the sockets, and open to the users.
        folder, port = Path(name), free_port()
        folder.chmod(0o755)
        for key in ("host_key", "id"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        command = ["unshare", "--mount", "--propagation=private", "sh", "-c", _start_script(folder, port)]
        with daemon(command, folder / "log", lambda: listens(port)) as process:
            yield Server(folder, port, process.pid)
