"""Builds and packs the program that holds each family's modules: python tools/bundle.py OUTPUT_DIR PLATFORM..."""

import hashlib
import itertools
import json
import lzma
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parent.parent


def families() -> dict[str, list[str]]:
    groups = yaml.safe_load((ROOT / "meta/runtime.yml").read_text())["action_groups"]
    return {f"longshore_{family}": [name for name in names if (ROOT / "modules" / name).is_dir()] for family, names in groups.items()}


def link(program: str, platform: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, program)
        system, _, machine = platform.partition("_")
        subprocess.run(
            ["go", "build", *(ROOT / "go.flags").read_text().split(), f"-o={output}", f"./cmd/{program}"],
            cwd=ROOT,
            env=os.environ | {"CGO_ENABLED": "0", "GOOS": system, "GOARCH": machine},
            check=True,
        )
        return output.read_bytes()


def pack(output: Path, machine: str, platforms: list[str]) -> list[dict[str, object]]:
    """The programs for one kind of processor have much in common, so they share an archive, one after another."""
    archive, entries = f"{machine}.xz", []
    # Older xz libraries, which a controller may have, cannot undo the filter for arm64 code.
    code = [{"id": lzma.FILTER_X86}] if machine == "amd64" else []
    with lzma.open(output / archive, "wb", filters=[*code, {"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 48 << 20}]) as packed:
        for (program, modules), platform in itertools.product(families().items(), platforms):
            content = link(program, platform)
            place = {"archive": archive, "offset": packed.tell(), "size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
            entries.append({"name": program, "platform": platform, "modules": modules} | place)
            packed.write(content)
    return entries


def main(output: Path, platforms: list[str]) -> None:
    output.mkdir(parents=True)
    by_machine: dict[str, list[str]] = {}
    for platform in platforms:
        by_machine.setdefault(platform.partition("_")[2], []).append(platform)
    with ThreadPoolExecutor(2) as pool:
        packed = pool.map(lambda machine: pack(output, machine, by_machine[machine]), by_machine)
        (output / "index.json").write_text(json.dumps([entry for entries in packed for entry in entries]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
