"""The family that each module declares, under its old names too."""

import yaml

from .host import ROOT

GROUPS = yaml.safe_load((ROOT / "meta/runtime.yml").read_text())["action_groups"]
FAMILIES = {module: family for family, modules in GROUPS.items() for module in modules}
