# Generated from the Go source by `make docs`. Do not edit.
from ..plugin_utils.action import BinaryAction


class ActionModule(BinaryAction):
    module = "docker_host_info"
    family = "docker"


def main() -> None:
    """ansible-lint looks here for the options, once a module has an action plugin."""
    from ..modules.docker_host_info import main as declare_options

    declare_options()
