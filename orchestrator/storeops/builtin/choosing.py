"""Telling which request or change is meant by a few words about it."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from storeops.audit.history import Origin
from storeops.builtin.tools import subjects_named
from storeops.changes.approvals import Approval
from storeops.core.reply import Option
from storeops.language.text import BREAK, fold, normalise, units
from storeops.sdk.reader import Reader
from storeops.sdk.say import Question

SHOWN = 20

Item = TypeVar("Item")


def those_about(
    items: Sequence[Item], origin: Callable[[Item], Origin], words: str, subjects: Collection[str]
) -> list[Item]:
    """Those that concern a thing that the words name, or else those that were asked or shown in these words."""

    def mentions(each: Origin) -> bool:
        return bool(wanted.strip()) and any(wanted in _spaced(text) for text in (each.words, *each.shown.values()))

    wanted = _spaced(words)
    named = [item for item in items if not set(subjects).isdisjoint(origin(item).subjects)]
    return named or [item for item in items if mentions(origin(item))]


def concerning(reader: Reader, approvals: list[Approval], about: str | None) -> list[Approval]:
    if not about or not approvals:
        return approvals
    return those_about(approvals, lambda approval: approval.origin, about, reader.read(subjects_named(about)))


def which_of(reader: Reader, approvals: list[Approval]) -> Question:
    shown = approvals[:SHOWN]
    options = [Option(id=approval.id, label=approval.id) for approval in shown]
    reader.mention("approval", {approval.id: approval.id for approval in shown})
    return Question("which_approval", "approval_id", options, mine=shown).of_skill("approval_decide")


def _spaced(text: str) -> str:
    """Whole words, so that "cola" is not found in "chocolate"."""
    return f" {' '.join(unit for unit in units(fold(normalise(text))) if unit != BREAK)} "
