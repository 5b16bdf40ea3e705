# Generated from the Go source by `make docs`. Do not edit.
# Longshore contributors; Apache-2.0.
from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  on_failure:
    choices:
      - leave
      - rollback
    default: leave
    description:
      - 'What to do when the rollout fails. C(rollback) implies C(wait): it puts back the last version known to have worked, waits for that, and still fails
        the task.'
    type: str
  wait:
    default: false
    description:
      - 'Whether to wait until this change has converged: the new version at the wanted count and healthy, the old tasks gone. The task fails as soon as it is
        known that this will not happen. With C(state=absent) it waits until the tasks are gone.'
    type: bool
  wait_timeout:
    description:
      - 'Seconds to wait at most. Omitted, it is 600 plus the time that the rollout is planned to take: bake times and steps on ECS, C(delay) and C(monitor) on
        Swarm.'
    type: int
"""
