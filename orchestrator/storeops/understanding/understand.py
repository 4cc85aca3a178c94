"""From a message to its meaning. The moves that code alone can read come first, and only then a classifier."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from storeops.core.privacy import mask_phones
from storeops.dialogue.memory import Memory
from storeops.dialogue.reading import Move, Reading
from storeops.language.mention import Strength
from storeops.language.text import language_of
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
    from storeops.runtime.turn import Turn

_MOVES_WHILE_WAITING = (confirm, cancel, pick, answer, strike, sibling, correct, several)
_MOVES_OTHERWISE = (confirm, cancel, sibling, follow_up, several)
_MENTIONS_PER_VALUE = 3  # A name, and a quantity in two parts.


def understand(turn: "Turn", typed: str) -> Reading:
    hear_here = partial(hear, turn.services, turn.member, turn.now)

    def is_id(digits: str) -> bool:
        return any(
            m.is_resolved and m.strength is Strength.EXACT and m.text == digits for m in hear_here(digits).mentions
        )

    if typed != turn.request.text:
        turn.request = turn.request.model_copy(update={"text": mask_phones(typed, is_id)})
    hearing = Hearing(turn.services, turn.member, turn.memory, hear_here(turn.request.text), hear_here)
    is_button = not hearing.said.text and turn.request.confirmation_id is not None
    reading = Reading(move=Move.YES, continues=True) if is_button else _read(hearing)
    return reading.model_copy(
        update={
            "language": _language(hearing) or turn.settings.dialogue.language,
            "pattern": hearing.said.pattern,
            "classifications": hearing.classifications,
        }
    )


def intent_of(services: "Services", text: str, store_id: str | None, now: datetime) -> str | None:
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
