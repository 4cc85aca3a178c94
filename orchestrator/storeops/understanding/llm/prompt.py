"""What a model is told. The system message never varies with the turn, so that prefix caches hit."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from string import Template
from typing import Any, Self

from storeops.core.request import UNSTORABLE
from storeops.sdk.classifier import Intent, Query, SlotSpec
from storeops.understanding.llm.profiles import data_file
from storeops.understanding.llm.schema import schema_for

INTENT_PROMPT = "intent.v1.txt"
_RECENT_REQUESTS = 5
_KEPT_OF_REJECTED = 400


@dataclass(frozen=True)
class Prompt:
    system: str
    data: dict[str, Any]
    schema: dict[str, Any]

    @property
    def user(self) -> str:
        return storable(json.dumps(self.data, ensure_ascii=False))

    def repairing(self, answer: str, problem: str) -> Self:
        rejected = {"answer": answer[:_KEPT_OF_REJECTED], "reason": problem}
        return replace(self, data=self.data | {"rejected": rejected})


def intent_prompt(query: Query, offered: tuple[Intent, ...]) -> Prompt:
    """A shortlist changes from turn to turn, so it travels in the user message."""
    recent = [{"intent": name, "slots": slots} for name, slots in query.recent[-_RECENT_REQUESTS:]]
    data = {"recent": recent, "message": query.text}
    if offered == query.intents:
        return Prompt(_system(offered), data, schema_for(offered))
    return Prompt(_system(None), {"intents": _describe(offered)} | data, schema_for(offered))


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


@lru_cache(maxsize=16)
def _system(intents: tuple[Intent, ...] | None) -> str:
    skills = 'The input lists the intents under "intents".' if intents is None else _describe(intents)
    return Template(data_file(INTENT_PROMPT)).substitute(skills=skills)


def _describe(intents: Iterable[Intent]) -> str:
    """A slot that several skills share is explained once, which keeps the prompt within a small context."""
    lines = ["Intents, each with its slots:"]
    users: dict[str, dict[SlotSpec, list[str]]] = {}
    for intent in intents:
        line = f"- {intent.name}({', '.join(slot.name for slot in intent.slots)}): {intent.when}"
        lines.append(f"{line.rstrip('.')}. When not: {intent.when_not}" if intent.when_not else line)
        for slot in intent.slots:
            users.setdefault(slot.name, {}).setdefault(slot, []).append(intent.name)
    lines.append("Slots:")
    for meanings in users.values():
        for slot, names in meanings.items():
            scope = f", in {', '.join(names)}" if len(meanings) > 1 else ""
            lines.append(f"- {slot.name} ({_kind(slot)}{scope}): {slot.description}".removesuffix(": "))
    return "\n".join(lines)


def _kind(slot: SlotSpec) -> str:
    if slot.choices:
        return f"{'list of' if slot.many else 'one of'} {' | '.join(slot.choices)}"
    return "list" if slot.many else "text"
