# Generated from the Go source by `make docs`. Do not edit.
from ..plugin_utils.action import BinaryAction


class ActionModule(BinaryAction):
    module = "ecs_taskdefinition"
