# Generated from the Go source by `make docs`. Do not edit.
from ..plugin_utils.action import BinaryAction


class ActionModule(BinaryAction):
    module = "application_autoscaling_schedule"
    family = "aws"


def main() -> None:
    """ansible-lint looks here for the options, once a module has an action plugin."""
    from ..modules.application_autoscaling_schedule import main as declare_options

    declare_options()
