"""Between commands and a line of an examples file: the same reading, written both ways."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from storeops.core.errors import InvalidInput
from storeops.dialogue.commands import Command, Span, Start
from storeops.language.mention import Mention, Strength
from storeops.language.text import fold, normalise
from storeops.sdk.roles import Role, roles_of
from storeops.sdk.skill import Skill
from storeops.sdk.slot import EARLIER
from storeops.sdk.slot_types import WholeText
from storeops.sdk.utterance import Utterance
from storeops.understanding.examples import REMARK, UNSUPPORTED, Example, parse
from storeops.understanding.notation import Malformed, given_to, read_command

_MOOD, _EACH = "mood", "each"
Marks = dict[tuple[int, int], str]
"""For each stretch of a message, what stands before the colon of its mark."""


def line_of(said: Utterance, skill: Skill, start: Start, held: Sequence[Mention] = ()) -> str | None:
    """None if the notation cannot say it. `held` is what its words resolved to, which tells their kinds."""
    marks: Marks = {}
    choices = [f"{_MOOD}=question"] if start.asks_only else []
    for role, span in _spans(skill, start):
        name = role.part.name
        if role.part.secret or role.slot.secret:
            return None
        if role.part.choices:
            if role.slot.fields:
                return None
            choices.append(name if span.words == "true" else f"{name}={span.words}")
        elif not isinstance(role.slot, WholeText):
            places = _places(said, span.words)
            kind = next((m.kind for m in held if fold(m.text) == fold(span.words) and m.kind in role.part.kinds), "")
            head = name + f"/{kind}" * (kind not in ("", role.part.kind)) + f".{span.sense}" * bool(span.sense)
            if free := next((place for place in places if _is_free(place, marks)), None):
                marks[free] = head
            elif role.slot.fields and any(marks.get(place) == head for place in places):
                choices.append(_EACH)
            elif span.sense == EARLIER:
                choices.append(f"{name}.{EARLIER}")
            else:
                return None
    return _written(said, skill, marks, choices)


def line_by_kinds(said: Utterance, skill: Skill) -> str | None:
    """With no reading to go by, each thing that was found takes the first role that is for its kind."""
    roles, marks, taken = roles_of(skill), {}, list[Role]()
    for mention in said.mentions:
        free = (role for role in roles.all if role.slot.many or role not in taken)
        if role := next((role for role in free if mention.kind in role.part.kinds), None):
            if role.part.secret or role.slot.secret:
                return None
            taken.append(role)
            marks[mention.start, mention.end] = role.part.name + f"/{mention.kind}" * (mention.kind != role.part.kind)
    return _written(said, skill, marks, [])


def checked(line: str, said: Utterance, skill: Skill) -> str:
    """A line that a person wrote, if it is this message with only this skill's roles marked."""
    example, roles = _parsed(line, said, skill), roles_of(skill)
    if example is None:
        raise InvalidInput("The example must be the turn's own words on one line, with marks around some of them.")
    for mark in example.marks:
        role = roles.named(mark.role)
        if mark.op not in (REMARK, UNSUPPORTED) and not (
            role and mark.sense in ("", *role.part.senses, EARLIER, "all")
        ):
            raise InvalidInput(f"{skill.name} has no role {'.'.join(filter(None, (mark.role, mark.sense)))}.")
    known = {slot.name: slot.choices for slot in roles.choices} | {_MOOD: ("question", "negated"), _EACH: ("true",)}
    known |= {f"{role.part.name}.{EARLIER}": ("true",) for role in roles.all}
    for name, value in example.choices.items():
        if value not in known.get(name, ()):
            raise InvalidInput(f"{skill.name} has no choice {name}={value}.")
    return line.strip()


def commands_of(line: str, said: Utterance, skill: Skill) -> tuple[list[Command], list[Span]] | None:
    """The commands and the remarks. None if the line leaves open which values make a record."""
    example = _parsed(line, said, skill)
    if example is None or example.choices.get(_MOOD) == "negated":
        return None
    slots: dict[str, Any] = {name: value for name, value in example.choices.items() if name in skill.slots}
    aside: dict[str, list[str]] = {REMARK: [], UNSUPPORTED: []}
    for mark in example.marks:
        words = said.original[mark.start : mark.end]
        if mark.op in aside:
            aside[mark.op].append(words)
        else:
            slots.setdefault(mark.role, []).append(f"{mark.sense}:{words}" if mark.sense else words)
    written = {"do": "start", "skill": skill.name, "slots": slots, "cannot": aside[UNSUPPORTED]}
    try:
        commands = read_command(written | {"only_asks": _MOOD in example.choices}, {skill.name: skill})
        return list(commands), list(map(Span, aside[REMARK]))
    except Malformed:
        return None


def start_of(skill: Skill, slots: Mapping[str, Sequence[Mention]], *, asks_only: bool) -> Start:
    """The command behind a frame, where the log has only the frame."""

    def words(mention: Mention) -> Any:
        if mention.fields:
            return {name: words(part) for name, part in mention.fields.items()}
        return f"{mention.sense}:{mention.text}" if mention.sense else mention.text

    given, _ = given_to(skill, {name: list(map(words, held)) for name, held in slots.items()})
    return Start(skill.name, given, asks_only=asks_only)


def _spans(skill: Skill, start: Start) -> Iterator[tuple[Role, Span]]:
    for name, values in start.given.items():
        slot = skill.slots[name]
        for value in values:
            if isinstance(value, Span):
                yield Role(slot, slot.parts[0]), value
            else:
                yield from ((Role(slot, slot.fields[field]), span) for field, span in value.items())


def _places(said: Utterance, words: str) -> list[tuple[int, int]]:
    """Those that cut no word, figure or name in two come first."""
    wanted = fold(normalise(words))
    places = [found.span() for found in re.finditer(re.escape(wanted), said.text)] if wanted else []

    def cuts(at: int) -> bool:
        around = said.text[max(at - 1, 0) : at + 1]
        in_a_word = len(around) == 2 and at > 0 and around.isascii() and around.isalnum()
        return in_a_word or any(mention.start < at < mention.end for mention in said.mentions)

    return sorted(places, key=lambda place: sum(map(cuts, place)))


def _is_free(place: tuple[int, int], marks: Marks) -> bool:
    return all(end <= place[0] or place[1] <= start for start, end in marks)


def _written(said: Utterance, skill: Skill, marks: Marks, choices: list[str]) -> str | None:
    for mention in said.mentions:  # Left unmarked, a name would be learnt as everyday words.
        if mention.is_name and mention.strength >= Strength.PARTIAL and _is_free((mention.start, mention.end), marks):
            marks[mention.start, mention.end] = REMARK + mention.kind
    line = said.original
    for (start, end), head in sorted(marks.items(), reverse=True):
        line = f"{line[:start]}{{{head}:{line[start:end]}}}{line[end:]}"
    line += f" | {' '.join(dict.fromkeys(choices))}" if choices else ""
    return line if _parsed(line, said, skill) else None


def _parsed(line: str, said: Utterance, skill: Skill) -> Example | None:
    """None unless it reads back as the message, which it does not if the user typed any of the notation."""
    examples = [example for requests in parse(skill.name, line) for example in requests]
    is_same = len(examples) == 1 and examples[0].text == said.text and not examples[0].is_follow_up
    return examples[0] if is_same and "{" not in said.text else None
