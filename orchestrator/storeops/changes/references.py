"""Ids of approvals and tickets, short enough for a person to type."""

import secrets

from storeops.execution.tape import Tape

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # nothing that is mistyped for something else


def new_reference(prefix: str, tape: Tape) -> str:
    """A digit follows the prefix, so it is never a word."""

    def draw() -> str:
        return prefix + secrets.choice(_ALPHABET[:8]) + "".join(secrets.choice(_ALPHABET) for _ in range(5))

    return tape.observe("id", str, draw)
