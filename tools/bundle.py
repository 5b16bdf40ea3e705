"""Links each family's modules into one program, and packs it: python tools/bundle.py OUTPUT_DIR PLATFORM...

The sources stay as they are: Go's overlay shows the compiler each `package main` under its module's name.
"""

import hashlib
import json
import lzma
import os
import re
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


def sources(program: str, modules: list[str]) -> dict[Path, str]:
    files = {}
    for module in modules:
        folder = ROOT / "modules" / module
        for source in folder.glob("*.go"):
            files[source] = re.sub(r"^package main$", f"package {module}", source.read_text("utf-8"), count=1, flags=re.MULTILINE)
        files[folder / "bundled.go"] = f"package {module}\nfunc Main() {{ main() }}\n"
    imports = "".join(f'import "longshore.containers/{path}"\n' for path in ["moduleutil/ansible", *(f"modules/{m}" for m in modules)])
    mains = ", ".join(f'"{module}": {module}.Main' for module in modules)
    files[ROOT / program / "main.go"] = f"package main\n{imports}func main() {{ ansible.Dispatch(map[string]func(){{{mains}}}) }}\n"
    return files


def link(program: str, modules: list[str], platform: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        replaced = {}
        for number, (path, text) in enumerate(sources(program, modules).items()):
            replaced[str(path)] = f"{scratch}/{number}.go"
            Path(replaced[str(path)]).write_text(text, "utf-8")
        overlay, output = Path(scratch, "overlay.json"), Path(scratch, program)
        overlay.write_text(json.dumps({"Replace": replaced}))
        system, _, machine = platform.partition("_")
        subprocess.run(
            ["go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", f"-overlay={overlay}", f"-o={output}", f"./{program}"],
            cwd=ROOT,
            env=os.environ | {"CGO_ENABLED": "0", "GOOS": system, "GOARCH": machine},
            check=True,
        )
        return output.read_bytes()


def pack(output: Path, program: str, modules: list[str], platform: str) -> dict[str, object]:
    content, archive = link(program, modules, platform), f"{program}-{platform}.xz"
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
