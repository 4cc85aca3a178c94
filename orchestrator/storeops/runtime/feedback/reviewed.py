"""What a reviewed turn becomes: an eval case, and a line to fine-tune a model on."""

import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Row

from storeops.core.reply import Outcome
from storeops.runtime.services import Services
from storeops.sdk.classifier import OUT_OF_SCOPE, Query, SlotSpec
from storeops.sdk.skill import Skill
from storeops.sdk.utterance import Utterance
from storeops.understanding import framing
from storeops.understanding.hearing import hear, nobody_in
from storeops.understanding.llm.prompt import intent_prompt
from storeops.understanding.llm.schema import ROOT, UNKNOWN

_NOT_AN_OPENING = (Outcome.DONE, Outcome.CANCELLED, Outcome.FAILED, Outcome.AWAITING_APPROVAL)


def as_case(services: Services, example: Row[Any]) -> dict[str, Any]:
    """A review settles the intent alone, so any outcome that a first turn can rightly have will do."""
    expect: dict[str, Any]
    if example.intent in services.registry.skills:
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


def as_chat(services: Services, example: Row[Any]) -> str:
    intents, member = services.registry.intents, nobody_in(services, example.store_id)
    now = datetime.fromisoformat(example.now).astimezone(member.store.zone)
    said = hear(services, member, now, example.text)
    prompt = intent_prompt(Query(" ".join(said.original.split()), said.pattern, intents), intents)
    answer: dict[str, Any] = {"intent": UNKNOWN if example.intent == OUT_OF_SCOPE else example.intent}
    if offered := next((intent.slots for intent in intents if intent.name == example.intent), ()):
        answer["slots"] = _spans(services.registry.skills[example.intent], offered, said)
    contents = {
        "system": prompt.system,
        "user": prompt.user,
        "assistant": json.dumps({ROOT: answer}, ensure_ascii=False),
    }
    messages = [{"role": role, "content": content} for role, content in contents.items()]
    return json.dumps({"messages": messages}, ensure_ascii=False)


def _spans(skill: Skill, offered: Sequence[SlotSpec], said: Utterance) -> dict[str, list[str] | str | None]:
    """The words that the engine's own resolvers give each slot, once the intent is known."""
    taken = framing.new_frame(framing.take(skill, said), {}, None).slots

    def value(spec: SlotSpec) -> list[str] | str | None:
        held = taken.get(spec.name, ())
        if spec.choices:
            words = [str(mention.value) for mention in held if mention.value in spec.choices]
        else:
            words = [mention.text for mention in held if mention.text and mention.text in said.original]
        return (words if spec.many else words[0]) if words else None

    return {spec.name: value(spec) for spec in offered}
