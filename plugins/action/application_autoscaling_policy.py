# Generated from the Go source by `make docs`. Do not edit.
from ..plugin_utils.action import BinaryAction


class ActionModule(BinaryAction):
    module = "application_autoscaling_policy"
