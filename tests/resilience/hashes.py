"""A secret's label has a new salt each time, so states are compared by the content that the label is a hash of."""

import hashlib
import re
from functools import cache

from cryptography.hazmat.primitives.kdf.argon2 import Argon2id


@cache
def salted(scheme, salt, content):
    digest = hashlib.sha224(content.encode()).hexdigest().encode()
    if scheme == "sha256":
        return hashlib.sha256(salt.encode() + digest).hexdigest()
    return Argon2id(salt=salt.encode(), length=32, iterations=2, lanes=1, memory_cost=19 * 1024).derive(digest).hex()


def with_contents(state, contents):
    """Returns the state with each hash named by its content. A hash of none of the contents stays as it is."""
    if isinstance(state, list):
        return [with_contents(item, contents) for item in state]
    if isinstance(state, dict):
        return {key: with_contents(value, contents) for key, value in state.items()}
    if match := isinstance(state, str) and re.fullmatch(r"(argon2id|sha256):(\w+):(\w+)", state):
        return next((f"the hash of {content}" for content in contents if salted(match[1], match[2], content) == match[3]), state)
    return state
