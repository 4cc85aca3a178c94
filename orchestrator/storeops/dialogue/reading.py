"""What a message turned out to mean. It is all that the rest of the turn learns of it."""

from enum import StrEnum
from typing import Any

from pydantic import Field

from storeops.core.frozen import Frozen
from storeops.dialogue.frame import Frame
from storeops.language.mention import Mention
from storeops.sdk.classifier import Classification


class Move(StrEnum):
    REQUEST = "request"
    YES = "yes"
    WITHDRAW = "withdraw"
    TOO_LATE = "too_late"
    """It withdraws a change that is already settled."""
    OUTDATED = "outdated"
    """A form edits a proposal that another has replaced."""
    HOLD = "hold"
    NEGATION = "negation"
    UNCLEAR = "unclear"
    """No usable answer to the question that was asked."""
    CLOSE_CALL = "close_call"
    GREETING = "greeting"
    THANKS = "thanks"
    HELP = "help"
    OUT_OF_SCOPE = "out_of_scope"
    TOO_MUCH = "too_much"
    MALFORMED = "malformed"
    """A request without words names a skill or a slot that does not exist."""
    NO_CLASSIFIER = "no_classifier"


class Reading(Frozen):
    move: Move
    frames: list[Frame] = Field(default_factory=list)
    continues: bool = False
    """It answers the question that the conversation was waiting on."""
    document_question: Frame | None = None
    """To be looked up first: the move is made only if the documents have no answer."""
    declined: list[str] = Field(default_factory=list)
    """Parts of the message that nothing will be done about."""
    topics: list[str] = Field(default_factory=list)
    """What each of those is declined as, if a pack has a name for it."""
    named: list[Mention] = Field(default_factory=list)
    """What a message names that starts no request, so that the next may point back at it."""
    parked: list[Frame] = Field(default_factory=list)
    dropped: list[Frame] = Field(default_factory=list)
    """Changes that it puts an end to."""
    commands: list[dict[str, Any]] = Field(default_factory=list)
    """What the interpreter gave, for the log."""
    language: str = ""
    pattern: str = ""
    classifications: list[Classification] = Field(default_factory=list)
