"""The yes: which proposal it counts for, and the stored change that it was said to."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from pydantic import ValidationError

from storeops.changes.effects import EngineChange
from storeops.core.checks import Checks
from storeops.core.reply import Outcome
from storeops.core.request import Request
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import Pending
from storeops.execution.stop import Stop
from storeops.sdk.say import Say
from storeops.sdk.skill import Change, Skill, digest_of


class Agreed(NamedTuple):
    """A change that its user has said yes to."""

    frame: Frame
    pending: Pending
    skill: Skill
    change: Change


def yes_counts_for(request: Request, pending: Pending) -> str | None:
    """A button names its proposal. A typed yes counts only for one that its sender has seen."""
    if request.confirmation_id or request.last_shown is not None:
        return request.confirmation_id or request.last_shown
    return None if request.overtaken else pending.id


def thaw(skill: Skill, stored: Mapping[str, object], digest: str, checks: Checks) -> Change:
    """A stored change, if it is exactly the one that was shown. Anything else is an error, not a default."""
    is_intact = checks.note("digest", digest_of(skill.name, stored) == digest)
    return read_back(EngineChange.named(stored.get("engine_change")) or skill.change if is_intact else None, stored)


def read_back(kind: type[Change] | None, stored: Mapping[str, object]) -> Change:
    if kind:
        with suppress(ValidationError):
            change = kind.model_validate(stored)
            # A field that a later release added keeps its default, or is worked out from those that were stored.
            fields = change.model_dump(mode="json", exclude_unset=True)
            if {name: value for name, value in fields.items() if name in stored} == stored:
                return change
    raise Stop(Outcome.FAILED, Say("memory_unreadable"))
