"""A proposal as lines, each of which a form may change or remove."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple


class ProposedLine(NamedTuple):
    label: str
    value: str | Mapping[str, str]
    """What asks for just this line, as in a request without words: an id, or a record less its figure."""
    figure: Decimal | None = None
    """None if the line can only be removed."""
    sense: str = ""


class ProposedLines(NamedTuple):
    """The request that names each line of a change, however the lines were first asked for."""

    slot: str
    lines: Sequence[ProposedLine]
    field: str = ""
    """The field of the slot's records that takes the figure."""
    others: Mapping[str, str | None] = {}
    """Other slots to set. None empties one, as it must those that the lines were worked out from."""
