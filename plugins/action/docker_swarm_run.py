# Generated from the Go source by `make docs`. Do not edit.
from ..plugin_utils.action import BinaryAction


class ActionModule(BinaryAction):
    module = "docker_swarm_run"
    family = "docker"


def main() -> None:
    """ansible-lint looks here for the options, once a module has an action plugin."""
    from ..modules.docker_swarm_run import main as declare_options

    declare_options()
