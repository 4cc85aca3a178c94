"""What a model is told. The system message never varies with the turn, so that prefix caches hit."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from string import Template
from typing import Any, NamedTuple, Self

from storeops.core.request import UNSTORABLE
from storeops.dialogue.commands.pick import in_question
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import Pending
from storeops.language.mention import Mention, Strength
from storeops.sdk.classifier import Intent, SlotSpec
from storeops.sdk.registry import Registry
from storeops.sdk.slot_types import IN_STORE
from storeops.understanding.interpreter import Hearing
from storeops.understanding.llm.meter import estimate_tokens
from storeops.understanding.llm.profiles import data_file
from storeops.understanding.llm.schema import schema_for

COMMAND_PROMPT = "commands.v1.txt"
_KEPT_OF_REJECTED, _KEPT_OF_EARLIER, _MOST_VALUES = 400, 300, 12


@dataclass(frozen=True)
class Prompt:
    system: str
    data: dict[str, Any]
    schema: dict[str, Any]

    @property
    def user(self) -> str:
        return storable(json.dumps(self.data, ensure_ascii=False))

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.system + self.user)

    def repairing(self, answer: str, problem: str) -> Self:
        rejected = {"answer": answer[:_KEPT_OF_REJECTED], "reason": problem}
        return replace(self, data=self.data | {"rejected": rejected})


class Offered(NamedTuple):
    skills: tuple[Intent, ...]
    declined: tuple[Intent, ...] = ()


def offered_by(registry: Registry) -> Offered:
    return Offered(tuple(map(registry.intent, registry.skills)), tuple(map(registry.intent, registry.declined)))


def command_prompt(hearing: Hearing, offered: Offered, shortlist: tuple[Intent, ...] | None = None) -> Prompt:
    data = dict(_context(hearing))
    if found := [[m.text, m.kind] for m in hearing.said.mentions if m.strength > Strength.SHAPE]:
        data["found"] = found
    return prompt_for(data | {"message": hearing.said.original}, offered, shortlist)


def prompt_for(data: dict[str, Any], offered: Offered, shortlist: tuple[Intent, ...] | None = None) -> Prompt:
    """A shortlist changes from turn to turn, so it travels in the user message."""
    topics = tuple(topic.name for topic in offered.declined)
    if shortlist is None:
        return Prompt(_system(offered), data, schema_for(offered.skills, topics))
    data = {"skills": _describe(shortlist)} | data
    return Prompt(_system(offered._replace(skills=())), data, schema_for(shortlist, topics))


def storable(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)


def _context(hearing: Hearing) -> Iterator[tuple[str, Any]]:
    """In the user's own words alone: no name, figure or label that a tool gave."""
    stack = hearing.stack
    if stack.rivals:
        yield "options", [frame.skill for frame in stack.rivals]
    if stack.last:
        if stack.asked:
            state = f"asked {'to pick among options for' if in_question(stack) else 'for'} {stack.asked}"
        elif stack.is_open:
            state = "proposed" if isinstance(hearing.memory.waiting, Pending) else "asked what to change"
        else:
            state = "done" if stack.last.settled_in else "not done" if stack.is_change(stack.last) else "answered"
        yield "last", _told(stack.last) | {"state": state}
    if stack.parked:
        yield "set_aside", list(map(_told, stack.parked))


def _told(frame: Frame) -> dict[str, Any]:
    if frame.is_withheld:
        return {"skill": frame.skill}

    def typed(mention: Mention) -> Any:
        if mention.fields:
            return {name: typed(part) for name, part in mention.fields.items()}
        words = mention.text if mention.kind == "choice" or mention.text in frame.words else ""
        return "earlier:" if not words else f"{mention.sense}:{words}" if mention.sense else words

    slots = {name: list(map(typed, held[:_MOST_VALUES])) for name, held in frame.slots.items()}
    return {"skill": frame.skill, "said": frame.words[-_KEPT_OF_EARLIER:], "slots": slots}


@lru_cache(maxsize=16)
def _system(offered: Offered) -> str:
    skills = _describe(offered.skills) if offered.skills else 'The input lists them under "skills".'
    declined = "\n".join(f"- {topic.name}: {topic.when}" for topic in offered.declined) or "None."
    return Template(data_file(COMMAND_PROMPT)).substitute(skills=skills, declined=declined)


def _describe(intents: Iterable[Intent]) -> str:
    """A slot that many skills share is explained once, which keeps the prompt short."""
    listed = list(intents)
    counts = Counter(slot for intent in listed for slot in intent.slots)
    shared = {slot.name: slot for slot, count in reversed(counts.most_common()) if count > 1}
    lines = ["Slots that several skills share:", *(f"  {_slot(slot)}" for slot in shared.values()), ""]
    for intent in listed:
        slots = [slot for slot in intent.slots if slot.name != IN_STORE]
        names = ", ".join(slot.name for slot in intent.slots)
        when = f"{intent.when.rstrip('.')}." + (f" Not: {intent.when_not.rstrip('.')}." if intent.when_not else "")
        lines.append(f"{intent.name}({names}){' [change]' * intent.changes}: {when}")
        lines += [f"  {_slot(slot)}" for slot in slots if shared.get(slot.name) != slot]
    return "\n".join(lines)


def _slot(slot: SlotSpec) -> str:
    if slot.fields:
        shape = f"{{{'; '.join(map(_slot, slot.fields))}}}"
    elif slot.choices:
        shape = "true" if slot.choices == ("true",) else " | ".join(slot.choices)
    else:
        shape = f"senses {', '.join(slot.senses)}" if slot.senses else ""
    shape = f"list of {shape}".removesuffix(" of ") if slot.many else shape
    return f"{slot.name}{f' ({shape})' * bool(shape)}{f': {slot.description}' * bool(slot.description)}"
