"""Builds and packs the program that holds each family's modules: python tools/bundle.py OUTPUT_DIR PLATFORM..."""

import hashlib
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


def pack(output: Path, program: str, modules: list[str], platform: str) -> dict[str, object]:
    content, archive = link(program, platform), f"{program}-{platform}.xz"
    # Older xz libraries, which a controller may have, cannot undo the filter for arm64 code.
    code = [{"id": lzma.FILTER_X86}] if platform.endswith("amd64") else []
    (output / archive).write_bytes(lzma.compress(content, filters=[*code, {"id": lzma.FILTER_LZMA2, "preset": 8}]))
    digest = hashlib.sha256(content).hexdigest()
    return {"name": program, "platform": platform, "archive": archive, "sha256": digest, "size": len(content), "modules": modules}


def main(output: Path, platforms: list[str]) -> None:
    output.mkdir(parents=True)
    with ThreadPoolExecutor(2) as pool:
        packed = pool.map(lambda platform: [pack(output, *family, platform) for family in families().items()], platforms)
        (output / "index.json").write_text(json.dumps([entry for entries in packed for entry in entries]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
