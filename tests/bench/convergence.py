"""How long after the last container's start a waiting task reports success."""

import tempfile
from pathlib import Path

from ..swarm.rollouts import record, story
from ..swarm.rollouts.cells import Cell


def delay(module, engine, image):
    """Seconds, for a new healthy service of three replicas."""
    with tempfile.TemporaryDirectory() as folder:
        played = story.Story(Cell("healthy", module=module, replicas=3), engine, image, Path(folder))
        attempt = played.attempt()
        assert not attempt.payload.get("failed"), attempt.payload["msg"]
        last_start = max(run.start for run in record.read(played.folder).values())
        engine.clear()
    return attempt.ended - last_start
