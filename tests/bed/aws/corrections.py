"""The register of corrections to moto. Each file beside this one that is named fix_*.py adds to it."""

from .sources import Source

CORRECTIONS = {}
STORES = []


class Refusal(Exception):
    """Raised by a correction to answer with one of AWS's errors."""

    def __init__(self, code, message):
        self.body = {"__type": code, "message": message}


def corrects(*operations, sources):
    """Decorate correct(request, moto) -> reply, where moto(request) gets moto's own reply and moto(request, operation) another's.

    `sources` say how we know that AWS behaves so; sources.py has the kinds.
    """
    if not sources or not all(isinstance(source, Source) for source in sources):
        raise TypeError(f"the correction of {operations[0]} must name its sources, or say what it assumes")

    def register(correct):
        for operation in operations:
            assert operation.lower() not in CORRECTIONS, f"{operation} is corrected twice"
            CORRECTIONS[operation.lower()] = correct
        return correct

    return register


def store():
    """Return a dict for what moto forgets. A reset empties it."""
    STORES.append({})
    return STORES[-1]
