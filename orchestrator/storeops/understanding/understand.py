"""From a message to its meaning. The moves that code alone can read come first, and only then a classifier."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from storeops.core.directory import Member
from storeops.core.privacy import mask_phones
from storeops.dialogue.memory import Memory
from storeops.dialogue.reading import Move, Reading
from storeops.language.mention import Strength
from storeops.language.text import language_of
from storeops.understanding.guard import is_injection
from storeops.understanding.hearing import Hearing, hear, nobody_in
from storeops.understanding.moves import (
    answer,
    cancel,
    confirm,
    correct,
    follow_up,
    pick,
    request,
    several,
    sibling,
    strike,
)

if TYPE_CHECKING:
    from storeops.runtime.services import Services

_MOVES_WHILE_WAITING = (confirm, cancel, pick, answer, strike, sibling, correct, several)
_MOVES_OTHERWISE = (confirm, cancel, sibling, follow_up, several)
_MENTIONS_PER_VALUE = 3  # A name, and a quantity in two parts.


class Understanding:
    """All that the rest of the engine asks about wording."""

    def __init__(self, services: "Services") -> None:
        self._services = services

    def is_injection(self, text: str) -> bool:
        return is_injection(text, self._services.registry.phrases.words)

    def masked(self, typed: str, member: Member, now: datetime) -> str:
        """The text without its phone numbers, sparing digits that are an id in this store."""

        def is_id(digits: str) -> bool:
            mentions = hear(self._services, member, now, digits).mentions
            return any(m.is_resolved and m.strength is Strength.EXACT and m.text == digits for m in mentions)

        return mask_phones(typed, is_id)

    def read(self, text: str, member: Member, now: datetime, memory: Memory, has_button: bool) -> Reading:
        hear_here = partial(hear, self._services, member, now)
        hearing = Hearing(self._services, member, memory, hear_here(text), hear_here)
        reading = Reading(move=Move.YES, continues=True) if has_button and not hearing.said.text else _read(hearing)
        return reading.model_copy(
            update={
                "language": _language(hearing) or self._services.settings.dialogue.language,
                "pattern": hearing.said.pattern,
                "classifications": hearing.classifications,
            }
        )

    def intent_of(self, text: str, store_id: str | None, now: datetime) -> str | None:
        services = self._services
        nobody = nobody_in(services, store_id)
        hear_here = partial(hear, services, nobody, now)
        intent = Hearing(services, nobody, Memory(), hear_here(mask_phones(text)), hear_here).classify().intent
        return intent if intent in services.registry.skills else None


def _read(hearing: Hearing) -> Reading:
    if len(hearing.said.mentions) > _MENTIONS_PER_VALUE * hearing.services.settings.dialogue.max_values:
        return Reading(move=Move.TOO_MUCH)
    moves = _MOVES_WHILE_WAITING if hearing.memory.waiting else _MOVES_OTHERWISE
    return next(filter(None, (move.read(hearing) for move in moves)), None) or request.read(hearing)


def _language(hearing: Hearing) -> str | None:
    """Names are in whatever language the catalogue has them, so the words around them decide."""
    said = hearing.said
    around = " ".join([said.talk, *(mention.text for mention in said.mentions if not mention.is_name)])
    return language_of(around) or hearing.memory.language or language_of(said.text)
