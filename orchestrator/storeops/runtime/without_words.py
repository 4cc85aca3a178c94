"""What a host's button, form or scanner adds to a request: `skill`, `slots`, `context` and `edits`."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from storeops.core.errors import InvalidInput
from storeops.core.privacy import mask_phones
from storeops.core.request import UNSTORABLE, Request, checked_id
from storeops.sdk.roles import Roles, roles_of
from storeops.sdk.skill import Skill

EDIT = "edit"
"""Stands in the log where a skill's name would, before a form's edits."""
_NOTATION_PER_CHARACTER = 4
_FIGURE_LENGTH = 40


def without_words(
    request: Request,
    skill: str | None,
    slots: Mapping[str, Any] | None,
    context: Mapping[str, Any] | None,
    skills: Mapping[str, Skill],
    longest: int,
) -> Request:
    if skill is None and not slots and not context:
        return request
    if (skill is not None and request.text.strip()) or (slots and skill is None):
        raise InvalidInput("Give either text, or skill with its slots.")
    try:
        given = to_jsonable_python({"slots": dict(slots or {}), "context": dict(context or {})})
        written = json.dumps(given, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError):
        raise InvalidInput("slots and context must map names to text, numbers, or lists or mappings of them.") from None
    if len(written) > _NOTATION_PER_CHARACTER * longest or UNSTORABLE.search(written) or "\\u0000" in written:
        raise InvalidInput("slots and context are too long, or hold characters that are not text.")
    if skill is not None:
        known = skills.get(checked_id("skill", skill))
        given["slots"] = _masked(given["slots"], roles_of(known) if known else None)
        # What the log and the history quote, where there are no words to quote.
        words = f"{skill} {json.dumps(given['slots'], ensure_ascii=False)}"
        given |= {"skill": skill, "text": mask_phones(words[:longest]), "defect": None}
    return request.model_copy(update=given)


def with_edits(request: Request, edits: Mapping[str, object] | None, most: int) -> Request:
    if not edits:
        return request
    if request.text.strip() or request.confirmation_id:
        raise InvalidInput("Give edits alone, with no text, skill or confirmation_id.")
    if len(edits) > most:
        raise InvalidInput(f"edits may name {most} lines at most.")
    given = {checked_id("A line's id", id_): None if new is None else _figure(new) for id_, new in edits.items()}
    text = f"{EDIT} {json.dumps(given, ensure_ascii=False)}"
    return request.model_copy(update={"edits": given, "text": text, "defect": None})


def _figure(given: object) -> str:
    figure = str(given).strip()
    if not 0 < len(figure) <= _FIGURE_LENGTH or UNSTORABLE.search(figure):
        raise InvalidInput(f"A line's new figure must be text of 1 to {_FIGURE_LENGTH} characters.")
    return mask_phones(figure)


def _masked(value: Any, roles: Roles | None, name: str = "") -> Any:
    """Phone numbers leave free text as they leave a message. An id may look like one, and stays."""
    if isinstance(value, dict):
        return {key: _masked(each, roles, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, roles, name) for each in value]
    role = roles.named(name) if roles else None
    return mask_phones(value) if isinstance(value, str) and not (role and role.part.kinds) else value
