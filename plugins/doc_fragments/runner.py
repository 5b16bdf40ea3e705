# Generated from the Go source by `make docs`. Do not edit.
# Longshore contributors; Apache-2.0.
from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  concurrency:
    default: 32
    description:
      - How many items of C(for_each) run at a time, waits included; 256 at most.
    type: int
  for_each:
    description:
      - Items to work on, each a dict of this module's options that is laid over the task's others, so a required option may be in the items. They run side by
        side in one process, and C(results) has each one's own result.
    elements: dict
    type: list
  rollback_together:
    default: false
    description:
      - 'Whether all items of C(for_each) go back if one fails. It needs C(on_failure: rollback), and implies C(stop_on_failure).'
    type: bool
  stop_on_failure:
    default: false
    description:
      - Whether an item's failure keeps further items of C(for_each) from starting. Those under way finish.
    type: bool
  strict_check:
    default: false
    description:
      - Whether check mode fails where it would otherwise warn that a real run fails, so that a pipeline can gate on it.
    type: bool
"""
