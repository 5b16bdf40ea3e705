"""Keeps binaries on a remote host, so that a warm task is one command.

The cache is ~/.cache/longshore/bin of the user who runs the binary, and a file's name is
<module or bundled program>-<SHA-256 of its content>. Reading a binary takes longer than running it, so its digest is checked
only if it is newer than its stamp in ../checked, or has printed no result. Only POSIX sh and common utilities are needed on the host.
"""

from __future__ import annotations

import gzip
import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from ansible.utils.display import Display

from .binaries import PLATFORMS, Binaries, platform_of
from .memo import for_this_run
from .shell import Output, Shell

_MISS = "longshore-cache-miss:"
_UNUSABLE = "longshore-cache-unusable"
_STORED = "longshore-cache-stored"

# Root must not run what another user could have written, so every folder on the way must be the runner's own.
_PRELUDE = 'd="$HOME/.cache/longshore/bin"; ours() { [ -O "$HOME" ] && [ -O "$HOME/.cache" ] && [ -O "${d%/*}" ] && [ -O "$d" ]; }; '
# Checks file $1 against digest $2. Where the host has no SHA-256 tool, gzip's checksum and the size stand in.
_PRELUDE += 'whole() { { sha256sum <"$1" || shasum -a 256 <"$1" || echo "$2"; } 2>/dev/null | grep -q "$2"; }; '
_PRELUDE += 'c="${d%/*}/checked"; stamp() { (umask 077; mkdir -p "$c" && : >"$c/${1##*/}") 2>/dev/null; :; }; '


class _Binary(NamedTuple):
    program: str
    digest: str
    size: int

    @property
    def name(self) -> str:
        return f"{self.program}-{self.digest}"


def _own_binary(module: str, path: str) -> _Binary:
    status = os.stat(path)
    key = f"digest {path} {status.st_size} {status.st_mtime_ns}"
    digest = for_this_run(key, lambda: hashlib.sha256(Path(path).read_bytes()).hexdigest().encode())
    return _Binary(module, digest.decode(), status.st_size)


def run_cached(shell: Shell, binaries: Binaries, args: bytes) -> Output | None:
    """Run the module from the host's cache, filling it if need be. None means that the host can keep no cache."""
    known = {platform: _own_binary(binaries.module, path) for platform, path in binaries.at_hand().items()}
    known |= {platform: _Binary(program.name, program.digest, program.size) for platform, program in binaries.bundled().items()}
    output = _run(shell, known, args)
    if not any(line.startswith(("{", _MISS, _UNUSABLE)) for line in output["stdout_lines"]):
        checked = _run(shell, known, b"{}", only_check=True)  # With no input, Ansible would leave stdin open.
        output = output if _after(_MISS, checked) is None else checked
    if (uname := _after(_MISS, output)) is not None:
        platform = platform_of(uname)
        path = binaries.get(platform)
        binary = known.get(platform) or _own_binary(binaries.module, path)
        if not _store(shell, binary, path):
            return None
        output = _run(shell, {platform: binary}, args)
    return output if _after(_MISS, output) is None and _after(_UNUSABLE, output) is None else None


def _after(marker: str, output: Output) -> str | None:
    lines: list[str] = output["stdout_lines"]
    return next((line.removeprefix(marker) for line in lines if line.startswith(marker)), None)


def _run(shell: Shell, known: dict[str, _Binary], args: bytes, only_check: bool = False) -> Output:
    cases = "".join(
        "|".join(f'"{uname}"' for uname in PLATFORMS[platform]) + f') f="$d/{binary.name}" n={binary.size};; '
        for platform, binary in known.items()
    )
    trusted = "false" if only_check else '[ -f "$c/${f##*/}" ] && ! [ "$f" -nt "$c/${f##*/}" ]'
    sound = f'{{ {trusted} || {{ [ $(wc -c <"$f") -eq "$n" ] && whole "$f" "${{f##*-}}" && stamp "$f"; }}; }}'
    run = ":" if only_check else f'{shell.environment} "$f"'
    # A miss still drains its input, or a large one would break the sender's pipe.
    return shell.feed(
        lambda source: (
            f'{_PRELUDE}p=$(uname -sm); case "$p" in {cases}*) f= n=;; esac; '
            f'if ! {{ ours && [ -f "$f" ] && {sound}; }}; '
            f'then cat {source} >/dev/null; echo; echo "{_MISS}$p"; '
            f'elif [ -x "$f" ]; then {run} {source}; '
            f"else cat {source} >/dev/null; echo; echo {_UNUSABLE}; fi"
        ),
        args,
    )


def _store(shell: Shell, binary: _Binary, path: str) -> bool:
    module = binary.program
    # A name of its own and a rename keep racing forks from running half a file.
    output = shell.feed(
        lambda source: (
            f'{_PRELUDE}umask 077; t=; if [ -O "$HOME" ] && mkdir -p "$d" && ours && t=$(mktemp "$d/{module}-part.XXXXXX") && '
            f'gzip -dc {source} >"$t" && [ $(wc -c <"$t") -eq {binary.size} ] && '
            f'whole "$t" {binary.digest} && '
            f'chmod 700 "$t" && mv -f "$t" "$d/{binary.name}"; then stamp {binary.name}; echo; echo {_STORED}; '
            f'find "$d" "$c" -type f -name "{module}-*" -mtime +30 -exec rm -f {{}} +; '
            f'else rm -f "$t"; cat {source} >/dev/null; fi'
        ),
        for_this_run(f"gzip {binary.name}", lambda: gzip.compress(Path(path).read_bytes(), compresslevel=4)),
    )
    if _after(_STORED, output) is None:
        Display().vvv(f"longshore.containers: the host cannot cache {module}: {output['stderr'].strip()}")
        return False
    return True
