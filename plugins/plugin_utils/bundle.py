"""Unpacks the Galaxy package's programs, each of which holds a family of modules. tools/bundle.py packs them."""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ansible.errors import AnsibleActionFail

from .memo import make_in_cache, user_cache

# An unpacked program is given this time, so that any later write to it shows without a new digest.
_SEALED = 1_000_000_000


class Program(NamedTuple):
    name: str
    archive: str
    offset: int
    digest: str
    size: int

    def unpacked(self) -> str:
        path = user_cache("bundle", f"{self.name}-{self.digest}")
        try:
            return make_in_cache(path, self._unpack, self._is_untouched)
        except OSError as error:
            raise AnsibleActionFail(f"unpacking {self.name}: {error}. Set XDG_CACHE_HOME to a folder that can be written.") from error

    def _is_untouched(self, path: str) -> bool:
        with suppress(FileNotFoundError):
            status = os.stat(path)
            return (status.st_size, status.st_mtime) == (self.size, _SEALED)
        return False

    def _unpack(self, path: str) -> None:
        import lzma  # Some builds of Python lack it, and only this step needs it.

        content = b""
        with suppress(lzma.LZMAError, EOFError, FileNotFoundError), lzma.open(self.archive) as programs:
            programs.seek(self.offset)
            content = programs.read(self.size)
        if hashlib.sha256(content).hexdigest() != self.digest:
            raise AnsibleActionFail(f"{self.archive} is missing or does not match its digest: install longshore.containers again")
        Path(path).write_bytes(content)
        os.chmod(path, 0o700)
        os.utime(path, (_SEALED, _SEALED))


def read_index(root: str) -> dict[str, dict[str, Program]]:
    """Return the bundled programs, by the modules that they hold and by platform."""
    folder = Path(root, "bundle")
    programs: dict[str, dict[str, Program]] = {}
    for entry in json.loads((folder / "index.json").read_bytes()) if folder.is_dir() else []:
        program = Program(entry["name"], str(folder / entry["archive"]), entry["offset"], entry["sha256"], entry["size"])
        for module in entry["modules"]:
            programs.setdefault(module, {})[entry["platform"]] = program
    return programs
