"""Builds a binary on first use, for a collection installed from source or from git."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from ansible.errors import AnsibleActionFail
from ansible.utils.display import Display

from .memo import for_this_run, make_in_cache, user_cache


def _source_digest(root: Path, module: str) -> bytes:
    digest = hashlib.sha256()
    sources = [*root.glob("go.*"), *root.glob("moduleutil/**/*.go"), *root.glob(f"modules/{module}/**/*.go")]
    for source in sorted(sources):
        if not source.name.endswith("_test.go"):
            digest.update(os.fsencode(source.relative_to(root)) + b"\0" + source.read_bytes())
    return digest.hexdigest()[:16].encode()


def built_path(root: str, module: str, platform: str) -> str:
    """Return where the build of this very source belongs in the user's cache."""
    digest = for_this_run(f"source of {module}", lambda: _source_digest(Path(root), module)).decode()
    return user_cache("build", platform, f"{module}-{digest}")


def build(root: str, module: str, platform: str) -> str:
    def compile_to(output: str) -> None:
        go = shutil.which("go")
        if go is None:
            raise AnsibleActionFail(
                f"longshore.containers was installed from source, and building {module} for {platform} needs Go. "
                "Install Go on the controller (https://go.dev/dl/), or install a package that has binaries (`make dist`)."
            )
        Display().display(f"longshore.containers: building {module} for {platform}; this happens once", stderr=True)
        system, _, machine = platform.partition("_")
        outcome = subprocess.run(
            [go, "build", *Path(root, "go.flags").read_text().split(), "-o", output, f"./cmd/{module}"],
            cwd=root,
            env=os.environ | {"CGO_ENABLED": "0", "GOOS": system, "GOARCH": machine, "GOWORK": "off"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        if outcome.returncode != 0:
            raise AnsibleActionFail(f"building {module} for {platform} failed: {outcome.stderr.strip()}")

    path = built_path(root, module, platform)
    try:
        return make_in_cache(path, compile_to)
    except OSError as error:
        raise AnsibleActionFail(f"building {module}: {error}. Set XDG_CACHE_HOME to a folder that can be written.") from error
