"""Commands as JSON: what a language model writes, a button stands for, and the log keeps.

Reading is tolerant about form, and then strict about content. No `Malformed` repeats a model's words, since its
text goes back to the model.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, cast

from storeops.dialogue import commands as c
from storeops.dialogue.commands import Command, Span, Value
from storeops.dialogue.commands.chat import KINDS
from storeops.language.expressions import find_numbers, find_places
from storeops.language.text import fold, normalise
from storeops.sdk.roles import roles_of
from storeops.sdk.skill import Skill
from storeops.sdk.slot import ALL, EARLIER, Slot

Json = dict[str, Any]
FILLINGS: dict[str, type[c.Filling]] = {"start": c.Start, "set": c.Set, "add": c.Add, "remove": c.Remove}
BARE: dict[str, Command] = {"cancel": c.Cancel(), "resume": c.Resume(), "hold": c.Hold(), "more": c.More()}
WHICH = ("all", "largest", "smallest")
_MOST_PLACES = 50


class Malformed(ValueError):
    def __init__(self, problem: str, name: str = "") -> None:
        """`name` is the skill or slot at fault."""
        super().__init__(problem)
        self.name = name


def read_answer(answer: Json, skills: Mapping[str, Skill]) -> tuple[list[Command], list[Span]]:
    """The commands, and the remarks."""
    written = answer.get("commands")
    if not isinstance(written, list) or not all(isinstance(each, dict) for each in written):
        raise Malformed('"commands" must be a list of objects.')
    remarks = [*_texts(answer.get("remarks")), *(text for each in written for text in _texts(each.get("place")))]
    return [command for each in written for command in read_command(each, skills)], list(map(Span, remarks))


def read_command(written: Json, skills: Mapping[str, Skill]) -> Iterator[Command]:
    do = match_name(written.get("do"), [*FILLINGS, *BARE, *KINDS, "pick", "clarify", "unsupported"])
    if do in FILLINGS:
        yield from _filling(do, _skill(written.get("skill"), skills), written)
    elif do == "resume":
        place = written["parked"] if isinstance(written.get("parked"), int) else None
        yield c.Resume(place, expired=written.get("expired") is True)
    elif do in BARE:
        yield BARE[do]
    elif do in KINDS:
        yield c.Chat(do)
    elif do == "pick":
        which = cast(Any, match_name(written.get("which"), WHICH) or "")
        yield c.Pick(
            places_in(_text(written.get("place"))), _text(written.get("name")), which, _text(written.get("but"))
        )
    elif do == "clarify":
        yield c.Clarify(tuple(c.Start(_skill(name, skills).name) for name in _texts(written.get("skills"))))
    elif do == "unsupported":
        yield c.Unsupported(_text(written.get("words")), _text(written.get("topic")))
    else:
        raise Malformed('"do" is not one of the commands listed.')


def places_in(words: str) -> tuple[int, ...]:
    """The options that "the second", "the last two" or "1 and 3" point at."""
    text = fold(normalise(words))
    places = find_places(text)
    lists = [range(-_MOST_PLACES, 0) if (p.slice.start or 0) < 0 else range(_MOST_PLACES) for p in places]
    numbers = [n for n in find_numbers(text) if not any(p.start <= n.start < p.end for p in places)]
    bare = [int(number.value) - 1 for number in numbers if number.value in range(1, _MOST_PLACES + 1)]
    return (*(at for place, all_ in zip(places, lists, strict=True) for at in all_[place.slice]), *bare)


def match_name(value: Any, names: Collection[str]) -> str | None:
    """topN, top_n and "Top N" are alike."""
    if not isinstance(value, str):
        return None
    return value if value in names else next((name for name in names if _folded(name) == _folded(value)), None)


def write_command(command: Command) -> Json:
    written: Json = {"do": command.kind if isinstance(command, c.Chat) else type(command).__name__.lower()}
    if isinstance(command, c.Filling):
        slots = {name: list(map(_written, values)) for name, values in command.given.items()}
        written |= {"skill": command.skill, "slots": slots}
        return written | {"only_asks": True} if isinstance(command, c.Start) and command.asks_only else written
    if isinstance(command, c.Clarify):
        return written | {"skills": [reading.skill for reading in command.readings]}
    return written | {name: value for name, value in vars(command).items() if value and name not in ("kind", "among")}


def _written(value: Value) -> Any:
    if isinstance(value, Span):
        return f"{value.sense}:{value.words}" if value.sense else value.words
    return {name: _written(span) for name, span in value.items()}


def _skill(name: Any, skills: Mapping[str, Skill]) -> Skill:
    if known := match_name(name, skills):
        return skills[known]
    raise Malformed("The skill is not one of those listed.", str(name))


def _filling(do: str, skill: Skill, written: Json) -> Iterator[Command]:
    slots = written.get("slots") or {}
    if not isinstance(slots, dict):
        raise Malformed('"slots" must be an object.')
    given, switched_off = given_to(skill, slots)
    if do == "start":
        yield c.Start(skill.name, given, words=_text(written.get("words")), asks_only=written.get("only_asks") is True)
    else:
        yield FILLINGS[do](skill.name, given)
    if do == "set" and switched_off:
        yield c.Remove(skill.name, dict.fromkeys(switched_off, ()))
    yield from (c.Unsupported(words, qualifies=True) for words in _texts(written.get("cannot")))


def given_to(skill: Skill, slots: Mapping[str, Any]) -> tuple[dict[str, list[Value]], list[str]]:
    """The values for each slot, and the flags that are false. A record's fields may stand beside the slots."""
    roles = roles_of(skill)
    given: dict[str, list[Value]] = {}
    loose: dict[str, dict[str, list[Span]]] = {}
    switched_off = []
    for key, value in slots.items():
        items = [item for item in (value if isinstance(value, list | tuple) else [value]) if item not in (None, "")]
        name = match_name(key, [*skill.slots, *(role.part.name for role in roles.all)]) or str(key)
        role = roles.named(name)
        if role is None and items:
            raise Malformed(f"A slot is given that {skill.name} does not have.", str(key))
        if role is None or not items:
            continue
        if role.slot.choices == ("true",) and str(items[0]).lower() == "false":
            switched_off.append(role.slot.name)
        elif role.slot.fields and not any(isinstance(item, Mapping) for item in items):
            loose.setdefault(role.slot.name, {}).setdefault(role.part.name, []).extend(
                _span(role.part, i) for i in items
            )
        else:
            given.setdefault(role.slot.name, []).extend(filter(None, (_value(role.slot, item) for item in items)))
    for name, columns in loose.items():
        rows = range(max(map(len, columns.values())))
        if any(len(column) not in (1, len(rows)) for column in columns.values()):
            raise Malformed(f'"{name}" must be a list of records.', name)
        given.setdefault(name, []).extend({f: col[min(at, len(col) - 1)] for f, col in columns.items()} for at in rows)
    return {name: values for name, values in given.items() if values}, switched_off


def _value(slot: Slot, item: Any) -> Value:
    if not (slot.fields and isinstance(item, Mapping)):
        return _span(slot.parts[0], item)
    fields = {}
    for key, value in item.items():
        name = match_name(key, slot.fields) or next((n for n, f in slot.fields.items() if key in f.kinds), None)
        if name is None:
            raise Malformed(f'A record of "{slot.name}" has only {", ".join(slot.fields)}.', str(key))
        if value not in (None, ""):
            fields[name] = _span(slot.fields[name], value)
    return fields


def _span(slot: Slot, item: Any) -> Span:
    if isinstance(item, Mapping) and item.keys() == {"start", "end"}:  # A period, as a reply gives it.
        item = f"{item['start']} to {item['end']}"
    if isinstance(item, Mapping | list):
        raise Malformed(f'"{slot.name}" must hold words from the message.', slot.name)
    words = json.dumps(item) if isinstance(item, bool) else str(item).strip()
    if slot.choices:
        if choice := match_name(words, slot.choices):
            return Span(choice)
        raise Malformed(f'"{slot.name}" must be one of {", ".join(slot.choices)}.', slot.name)
    sense, colon, rest = words.partition(":")
    return Span(rest.strip(), sense) if colon and sense in (*slot.senses, EARLIER, ALL) else Span(words)


def _texts(value: Any) -> list[str]:
    return [str(each).strip() for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]


def _text(value: Any) -> str:
    return " ".join(_texts(value))


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()
