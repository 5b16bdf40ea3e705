"""Finds a module's binary for a platform."""

from __future__ import annotations

import os

from ansible.errors import AnsibleActionFail

from .bundle import Program, read_index
from .source_build import build, built_path

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_BUNDLED = read_index(ROOT)  # Once, and not in every task's fork.

# Go's name for a platform, and what `uname -sm` prints there.
PLATFORMS = {
    "linux_amd64": ("Linux x86_64", "Linux amd64"),
    "linux_arm64": ("Linux aarch64", "Linux arm64"),
    "darwin_amd64": ("Darwin x86_64",),
    "darwin_arm64": ("Darwin arm64",),
}


def platform_of(uname: str) -> str:
    for platform, spellings in PLATFORMS.items():
        if uname.strip() in spellings:
            return platform
    raise AnsibleActionFail(
        f"longshore.containers has no binary for {uname.strip()}: it runs on {', '.join(PLATFORMS)}. "
        "Use delegate_to to run the task on such a host."
    )


class Binaries:
    """One module's binaries: those in the package, its bundled programs, and those built from its source."""

    def __init__(self, module: str) -> None:
        self.module = module
        self._bundled = _BUNDLED.get(module, {})
        self._has_source = os.path.isdir(os.path.join(ROOT, "modules", self.module))

    def _packaged(self, platform: str) -> str:
        return os.path.join(ROOT, "bin", platform, self.module)

    def bundled(self) -> dict[str, Program]:
        """Return the programs that hold the module, by platform, without unpacking them."""
        return {platform: program for platform, program in self._bundled.items() if not os.path.isfile(self._packaged(platform))}

    def at_hand(self) -> dict[str, str]:
        """Return the module's own binaries that need no build, by platform."""
        paths = {platform: self._packaged(platform) for platform in PLATFORMS if platform not in self.bundled()}
        if self._has_source:
            paths = {p: path if os.path.isfile(path) else built_path(ROOT, self.module, p) for p, path in paths.items()}
        return {platform: path for platform, path in paths.items() if os.path.isfile(path)}

    def get(self, platform: str) -> str:
        """Return the binary's path, unpacking or building it first if need be."""
        if os.path.isfile(packaged := self._packaged(platform)):
            return packaged
        if platform in self._bundled:
            return self._bundled[platform].unpacked()
        if not self._has_source:
            raise AnsibleActionFail(
                f"this package of longshore.containers has no {self.module} binary for {platform} "
                f"(it has: {', '.join(self.at_hand()) or 'none'}). "
                f"Install one made with `make dist PLATFORMS={platform}`, or the source package."
            )
        return build(ROOT, self.module, platform)
