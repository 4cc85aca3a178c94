"""What a reviewed turn becomes: an entry in a list, an eval case, and a line to fine-tune a model on."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import Row

from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.understanding.llm.prompt import command_prompt, offered_by
from storeops.understanding.llm.schema import in_schema_form
from storeops.understanding.marking import commands_of
from storeops.understanding.understand import Understanding

_NOT_AN_OPENING = (Outcome.DONE, Outcome.CANCELLED, Outcome.FAILED, Outcome.AWAITING_APPROVAL)


class Review(Frozen):
    turn_id: str
    store_id: str
    text: str
    intent: str
    example: str | None
    """The text with its roles marked, if it teaches more than the intent."""
    reviewed_by: str
    reviewed_at: datetime


def as_review(row: Row[Any]) -> Review:
    alike = {name: value for name, value in row._asdict().items() if name in Review.model_fields}
    return Review(**alike, example=row.marked or None)


def as_case(skills: Collection[str], example: Row[Any]) -> dict[str, Any]:
    """A review settles the intent alone, so any outcome that a first turn can rightly have will do."""
    expect: dict[str, Any]
    if example.intent in skills:
        outcomes = [outcome.value for outcome in Outcome if outcome not in _NOT_AN_OPENING]
        expect = {"outcome": outcomes, "skill": example.intent}
    elif example.intent == OUT_OF_SCOPE:
        expect = {"outcome": Outcome.OUT_OF_SCOPE.value}
    else:
        expect = {"outcome": Outcome.ANSWERED.value, "skill": None}
    return {
        "id": f"review-{example.turn_id}",
        "kind": "intent",
        "tags": ["reviewed"],
        "store": example.store_id,
        "user": example.user_id,
        "now": example.now,
        "turns": [{"say": example.text, "expect": expect}],
    }


def as_chat(understanding: Understanding, example: Row[Any]) -> str:
    """The slots are those that the review marked, or else the embedded interpreter's once it is told the skill."""
    hearing = understanding.hearing_of(example.text, example.store_id, datetime.fromisoformat(example.now))
    skill = understanding.registry.skills.get(example.intent)
    marked = commands_of(example.marked, hearing.said, skill) if example.marked and skill else None
    commands, remarks = marked or understanding.interpreters.embedded().as_skill(hearing, example.intent)
    prompt = command_prompt(hearing, offered_by(understanding.registry))
    asides = [remark.words for remark in remarks if remark.words != hearing.said.original]
    answer = in_schema_form(commands, asides, understanding.registry.skills)
    contents = {"system": prompt.system, "user": prompt.user, "assistant": json.dumps(answer, ensure_ascii=False)}
    messages = [{"role": role, "content": content} for role, content in contents.items()]
    return json.dumps({"messages": messages}, ensure_ascii=False)
