"""From the words that an interpreter pointed at to ids, figures and dates. What was never typed is dropped here."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import TypeVar

from storeops.dialogue.commands import IMPLIED, Clarify, Command, Filling, Pick, Set, Span, Start, Unsupported, Value
from storeops.dialogue.commands.pick import in_question
from storeops.language.expressions import find_numbers, find_places
from storeops.language.labels import named_by
from storeops.language.mention import Candidate, Mention, Strength, record
from storeops.language.text import fold, normalise
from storeops.sdk.slot import ALL, EARLIER, Slot
from storeops.sdk.slot_types import Dates, WholeText
from storeops.understanding.interpreter import Hearing

_FIGURES = ("number", "quantity", "money", "percent")
Filled = TypeVar("Filled", bound=Filling)


class Resolution:
    """For one message. `accounted` gathers the stretches of it that have been given a part."""

    def __init__(self, hearing: Hearing, on_screen: Mapping[str, list[Mention]] = {}, *, is_typed: bool = True) -> None:
        """Values that are not typed come from the host, which is trusted to name what it likes."""
        self._hearing, self._said, self._is_typed = hearing, hearing.said, is_typed
        self._on_screen, self._focus = on_screen, {**hearing.memory.focus, **on_screen}
        self.accounted: list[tuple[int, int]] = []

    def of(self, command: Command) -> Command:
        match command:
            case Set() if self._takes_whole_text(command.skill):  # A follow-up to a question in words is a new one.
                return self._filled(Start(command.skill))
            case Filling():
                return self._filled(command)
            case Clarify():
                return Clarify(tuple(map(self._filled, command.readings)))
            case Pick():
                return self._with_every_option(command)
            case Unsupported() if not self.account_for(Span(command.words)):
                self.accounted.append((0, len(self._said.text)))
                return replace(command, words=self._hearing.stack.words)
        return command

    def account_for(self, span: Span) -> list[tuple[int, int]]:
        """Where the user typed these words. Figures count only whole: "2" is not in "12" or in "2.5"."""
        if span.start is not None:
            places = [(span.start, span.start + len(span.words))]
        else:
            wanted = r"\s*".join(map(re.escape, "".join(fold(normalise(span.words)).split())))
            wanted = rf"(?<!\d)(?<!\d[.,/]){wanted}" if span.words[:1].isdigit() else wanted
            wanted = rf"{wanted}(?!\d|[./]\d)" if span.words[-1:].isdigit() else wanted
            places = [found.span() for found in re.finditer(wanted, self._said.text)] if wanted else []
        self.accounted += places
        return places

    def _takes_whole_text(self, skill: str) -> bool:
        stack = self._hearing.stack
        return not stack.is_open and any(isinstance(slot, WholeText) for slot in stack.skills[skill].slots.values())

    def _filled(self, command: Filled) -> Filled:
        slots = {}
        for name, slot in self._hearing.stack.skills[command.skill].slots.items():
            given = command.given.get(name, ())
            held = [mention for value in given for mention in self._value(slot, value)]
            if isinstance(command, Start):
                held = (
                    self._whole(command) if isinstance(slot, WholeText) and not held else self._or_on_screen(slot, held)
                )
            if held or (name in command.given and not given):
                slots[name] = held
        self._count_back(command, slots)
        if isinstance(command, Start):  # In "is there cola, and what does it cost", "it" is that cola.
            named = [part for held in slots.values() for each in held for part in each.parts if part.label]
            self._focus |= {kind: [m for m in named if m.kind == kind] for kind in {m.kind for m in named}}
        return replace(command, slots=slots)

    def _count_back(self, command: Filling, slots: dict[str, list[Mention]]) -> None:
        """Beside another period, or in a follow-up to one, "the month before" is the one before that."""
        stack = self._hearing.stack
        earlier = None if isinstance(command, Start) else stack.frame_for(command.skill)
        beside = (*(m for held in slots.values() for m in held), *(earlier.mentions if earlier else ()))
        anchor = next((m for m in beside if m.kind == "period" and m.value and not m.value.get("before")), None)
        for name, held in slots.items():
            slot = stack.skills[command.skill].slots[name]
            if anchor and isinstance(slot, Dates):
                slots[name] = [slot.corrected(anchor.changed(sense=""), mention) for mention in held]

    def _whole(self, command: Start) -> list[Mention]:
        words = command.words if self.account_for(Span(command.words)) else self._hearing.stack.words
        self.account_for(Span(words))
        return [Mention(kind="text", text=words, value=words)] if self._is_typed else []

    def _or_on_screen(self, slot: Slot, held: list[Mention]) -> list[Mention]:
        key = slot.parts[0]
        shown = next((self._on_screen[kind] for kind in key.kinds if kind in self._on_screen and key.carries), None)
        if not shown:
            return held
        if slot.fields:
            lines = [each.fields for each in held] or [{}] * slot.required
            return [record(({} if key.name in line else {key.name: shown[0]}) | line) for line in lines]
        return held or (shown if slot.required else [])

    def _value(self, slot: Slot, value: Value) -> Iterator[Mention]:
        if not slot.fields:
            yield from self._span(slot, value, many=slot.many) if isinstance(value, Span) else ()
            return
        spans = {slot.parts[0].name: value} if isinstance(value, Span) else value
        parts = {
            name: self._span(slot.fields[name], spans[name], many=slot.many) for name in slot.fields if name in spans
        }
        parts = {name: found for name, found in parts.items() if found}
        # A name that stands for several things gives each a record.
        yield from (record(dict(zip(parts, each, strict=True))) for each in product(*parts.values()) if each)

    def _span(self, slot: Slot, span: Span, *, many: bool) -> list[Mention]:
        if slot.choices:
            return [Mention(kind="choice", text=span.words, value=span.words)] if span.words in slot.choices else []
        is_typed = self._is_typed and span.start != IMPLIED
        places = self.account_for(span) if is_typed else []
        if span.sense == EARLIER:
            return self._earlier(slot, span.words if places or not is_typed else "", many=many)
        if is_typed and not places:
            return self._typed_before(slot, span)
        places = [self._whole_figure(slot, place) for place in places]
        places.sort(key=lambda place: place[1] - place[0])
        words = self._said.original[slice(*places[0])] if is_typed else span.words
        if not slot.kinds:
            return [Mention(kind="text", text=words, value=" ".join(words.split()))]
        is_all = many and (span.sense == ALL or slot.takes_all)
        found = self._found_at(slot, places) or self._hearing.finder.resolve(words, slot.kinds, every=is_all)
        mention = found or Mention(kind=slot.kind, text=words)
        if is_all and mention.is_ambiguous:
            return [mention.resolved_to(candidate) for candidate in mention.candidates]
        return [mention.changed(sense=span.sense) if span.sense in slot.senses else mention]

    def _whole_figure(self, slot: Slot, place: tuple[int, int]) -> tuple[int, int]:
        """The 3 of "3 cases" or of "2-3 cases" is no figure on its own."""
        readings = [m for m in self._said.readings if m.kind in slot.kinds and m.kind in _FIGURES]
        if any((m.start, m.end) == place and m.strength is Strength.WEAK for m in readings):
            return place  # One part of what could be a sum.
        around = [m for m in self._said.mentions if m.start <= place[0] and place[1] <= m.end and m.kind in _FIGURES]
        return (around[0].start, around[0].end) if around and readings else place

    def _found_at(self, slot: Slot, places: list[tuple[int, int]]) -> Mention | None:
        """What was found at just that place, if there is no doubt about it."""
        there = [m for m in self._said.readings if places and (m.start, m.end) == places[0] and m.kind in slot.kinds]
        sure = [m for m in there if m.is_resolved and m.strength is Strength.EXACT]
        return min(sure, key=lambda mention: slot.kinds.index(mention.kind), default=None)

    def _typed_before(self, slot: Slot, span: Span) -> list[Mention]:
        """Words of a request under way stand for what they stood for there."""
        stack, words = self._hearing.stack, fold(normalise(span.words))
        held = (m for frame in (stack.last, *stack.parked) if frame for m in frame.mentions if m.kind in slot.kinds)
        same = {repr(m.value): m for m in held if fold(m.text) == words != ""}
        return [m.changed(sense=span.sense) if span.sense in slot.senses else m for m in same.values()]

    def _earlier(self, slot: Slot, words: str, *, many: bool) -> list[Mention]:
        """What "it", "those" or "the first two" mean. If nothing, the slot is asked for."""
        shown = next((self._focus[kind] for kind in slot.kinds if self._focus.get(kind)), [])
        if places := find_places(fold(words)):
            shown = [mention for place in places for mention in shown[place.slice]]
        elif shown[1:] and all(number.value != len(shown) for number in find_numbers(fold(words))):
            # "The lemon one" is one of them, where "those two" counts them.
            options = tuple(Candidate(value=at, label=each.label) for at, each in enumerate(shown))
            named = named_by(self._hearing.finder.telling(words), options)
            shown = [shown[each.value] for each in named] if len(named) == 1 else shown
        if len(shown) > 1 and not many:
            options = tuple(meaning for mention in shown for meaning in mention.meanings)
            return [Mention(kind=shown[0].kind, text="", candidates=options)]
        return [mention.changed(sense="") for mention in shown]

    def _with_every_option(self, pick: Pick) -> Pick:
        self.account_for(Span(pick.name))
        self.account_for(Span(pick.but))
        asked = in_question(self._hearing.stack)
        if asked is None or not asked.left_out or pick.places:
            return pick
        every = self._hearing.finder.resolve(asked.text, (asked.kind,), every=True)
        return replace(pick, among=every.candidates) if every else pick
