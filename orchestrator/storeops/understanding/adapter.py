"""What programs written for 0.1.0 rely on: a `Classifier`, a slot's own `take`, and the keys of word files.

The engine's and the retail pack's own slots use none of it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from storeops.dialogue import commands as c
from storeops.dialogue.commands import Command, Span
from storeops.dialogue.commands.chat import KINDS
from storeops.dialogue.commands.clarify import as_reading
from storeops.language.mention import Mention
from storeops.language.text import fold, is_han
from storeops.language.words import Lexicon
from storeops.sdk.classifier import Classification, Classifier, Query
from storeops.sdk.registry import Registry
from storeops.sdk.skill import Skill
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import IN_STORE, Text
from storeops.sdk.utterance import Utterance, choose_among
from storeops.understanding.interpreter import Hearing, Interpretation
from storeops.understanding.notation import Malformed, given_to

if TYPE_CHECKING:
    from storeops.understanding.embedded.interpreter import EmbeddedInterpreter

_CLAUSE = re.compile(r"[^,;:!?。\n]+")
_EXAMPLES_FROM = {
    "verbs": {"en": ["%s it", "don't %s it | mood=negated"], "zh": ["%s一下", "别%s | mood=negated"]},
    "topics": {"en": ["%s"], "zh": ["%s"]},
    "signs": {"en": ["%s"], "zh": ["%s"]},
    "asides": {"en": ["> %s {number}"], "zh": ["> %s{number}"]},
}


class Classifying:
    """The classifier fixes a new request's skill. The embedded interpreter does the rest."""

    def __init__(
        self, classifier: Classifier, registry: Registry, embedded: Callable[[], "EmbeddedInterpreter"]
    ) -> None:
        self._classifier, self._registry, self._embedded = classifier, registry, embedded

    def interpret(self, hearing: Hearing) -> Interpretation:
        said, memory, stack = hearing.said, hearing.memory, hearing.stack
        own = self._in_context(hearing) if stack.is_open or stack.rivals else None
        # These two keep a proposal open to a yes, so they must not stand in for a request that the classifier knows.
        if own and not isinstance(own.commands[0], c.Hold | c.Resume):
            return own
        query = Query(stack.words, said.pattern, self._registry.intents, memory.recent, memory.tokens)
        found = self._classifier.classify(query)
        if found.intent in stack.skills:
            return self._request(hearing, found)
        if own:
            return own
        if found.intent in KINDS or found.error:
            return Interpretation([] if found.error else [c.Chat(str(found.intent))], found, [Span(stack.words)])
        own = self._in_context(hearing) if stack.last or stack.parked else None
        unread = [] if stack.asked else [c.Unsupported(stack.words)]  # A poor answer gets its question again.
        return own or Interpretation(unread, found, may_ask_documents=True)

    def _in_context(self, hearing: Hearing) -> Interpretation | None:
        own = self._embedded().interpret(hearing)
        is_new = any(isinstance(command, c.Start | c.Clarify | c.Chat) for command in own.commands)
        return own if own.commands and not is_new and not isinstance(own.commands[0], c.Unsupported) else None

    def _request(self, hearing: Hearing, found: Classification) -> Interpretation:
        skills = hearing.stack.skills
        commands, remarks = self._filled(hearing, skills[str(found.intent)], found)
        if found.rival in skills and isinstance(commands[0], c.Start):
            rival, *rest = self._filled(hearing, skills[str(found.rival)], found.model_copy(update={"slots": {}}))[0]
            if isinstance(rival, c.Start):
                commands = [c.Clarify((as_reading(commands[0], commands[1:]), as_reading(rival, rest)))]
        return Interpretation(commands, found, remarks)

    def _filled(self, hearing: Hearing, skill: Skill, found: Classification) -> tuple[list[Command], Sequence[Span]]:
        if skill.slots.keys() <= {IN_STORE} and not hearing.said.mentions:  # Nothing to fill, so nothing to train.
            return [c.Start(skill.name, confidence=round(found.confidence, 3))], ()
        (first, *rest), remarks = self._embedded().as_skill(hearing, skill.name)
        if isinstance(first, c.Start):
            pointed = {name: values for name, values in _typed(skill, found, hearing.said).items() if values}
            # 0.1.0 asked for a list's names alone, so the lines that were read keep their other fields.
            pointed = {n: v for n, v in pointed.items() if not (skill.slots[n].fields and first.given.get(n))}
            first = replace(first, given={**first.given, **pointed}, confidence=round(found.confidence, 3))
        return [first, *rest], remarks


def _typed(skill: Skill, found: Classification, said: Utterance) -> dict[str, list[c.Value]]:
    given: dict[str, list[c.Value]] = {}
    for name, value in found.slots.items():
        try:
            given |= given_to(skill, {name: value})[0]
        except Malformed:
            continue

    def is_typed(slot: Slot, value: c.Value) -> bool:
        spans = [value] if isinstance(value, Span) else value.values()
        return bool(slot.choices) or all(fold(span.words) in said.text for span in spans)

    return {name: [value for value in values if is_typed(skill.slots[name], value)] for name, values in given.items()}


def with_word_files(examples: Mapping[str, list[str]], registry: Registry) -> dict[str, list[str]]:
    """The examples, and more made from what a skill's word lists say."""
    lines = dict(examples)
    for name, phrases in registry.phrases.words.lists.items():
        skill, _, key = name.partition(".")
        if skill in registry.skills and key in _EXAMPLES_FROM:
            forms = _EXAMPLES_FROM[key]
            made = [form % p for p in phrases if p[0] != "!" for form in forms["zh" if is_han(p) else "en"]]
            lines[skill] = [*lines.get(skill, ()), "\n".join(made)]
    return lines


def adapted(commands: Sequence[Command], hearing: Hearing, accounted: list[tuple[int, int]]) -> list[Command]:
    """Resolved commands, with the slots filled that choose by their own code or cue words."""
    skills, said = hearing.stack.skills, hearing.said
    kept: list[Command] = []
    passed_over: set[str] = set()
    for command in _cued(commands, hearing) or commands:
        if isinstance(command, c.Start | c.Set):
            slots, tests = dict(command.slots), said.words[f"{command.skill}.tests"]
            if any(m.value is None and tests.occur_in(fold(m.text)) for m in slots.get(IN_STORE, ())):
                accounted += [(mention.start, mention.end) for mention in slots.pop(IN_STORE)]  # It names no store.
            for slot in _choosing(skills[command.skill], said.words):
                if taken := _taken(command, slot, said, [m for held in slots.values() for m in held]):
                    slots[slot.name] = taken
                    # A slot's own code has the last word on the things of its kind that it leaves.
                    seen = said.of(*slot.kinds) if type(slot).take is not Slot.take else []
                    accounted += [(mention.start, mention.end) for mention in (*taken, *seen)]
                    passed_over |= {mention.text for mention in seen}
            command = command if slots == command.slots else replace(command, slots=slots)
        last = kept[-1] if kept else None
        if isinstance(command, c.Unsupported) and command.qualifies and isinstance(last, c.Filling):
            is_taken = any(m.text == command.words for held in last.slots.values() for m in held)
            if (
                is_taken
                or command.words in passed_over
                or said.words[f"{last.skill}.tests"].occur_in(fold(command.words))
            ):
                continue
        kept.append(command)
    return kept


@lru_cache(1024)
def _choosing(skill: Skill, words: Lexicon) -> list[Slot]:
    """The slots that have code or cue words of their own to choose by."""

    def chooses(slot: Slot) -> bool:
        cues = (f"{owner}cues.{slot.name}.{value}" for owner in ("", f"{skill.name}.") for value in slot.choices)
        has_verbs = isinstance(slot, Text) and f"{skill.name}.verbs" in words.lists
        return type(slot).take is not Slot.take or has_verbs or any(name in words.lists for name in cues)

    return list(filter(chooses, skill.slots.values()))


def _cued(commands: Sequence[Command], hearing: Hearing) -> list[Command]:
    """No example teaches a cue word, so an answer or a correction made of one is not otherwise understood."""
    stack = hearing.stack
    is_unread = all(isinstance(command, c.Clarify | c.Unsupported | c.Cancel) for command in commands)
    if not (stack.last and stack.is_open):
        return []
    empty, slots = c.Set(stack.last.skill), stack.skills[stack.last.skill].slots.values()
    is_short = not any(isinstance(command, c.Filling) and command.slots for command in commands)
    meant = (slot for slot in slots if slot.choices and (is_unread or (is_short and slot.name == stack.asked)))
    return [empty] if any(_taken(empty, slot, hearing.said, ()) for slot in meant) else []


def _taken(command: c.Filling, slot: Slot, said: Utterance, others: Sequence[Mention]) -> list[Mention]:
    # The embedded interpreter knows where its spans stand, and gives way to code. A model does not.
    pointed = [fold(v.words) for v in command.given.get(slot.name, ()) if isinstance(v, Span) and v.start is None]
    if type(slot).take is not Slot.take:
        mentions = [_as_wanted(mention, slot, said) for mention in said.mentions]
        meant = [m for m in mentions if m.kind not in slot.kinds or any(fold(m.text) in words for words in pointed)]
        return slot.take(replace(said, mentions=meant if pointed else mentions))
    if slot.choices:
        lists = {v: said.words[f"cues.{slot.name}.{v}", f"{command.skill}.cues.{slot.name}.{v}"] for v in slot.choices}
        cues = choose_among(said.mention("choice", *f.span(), v) for v in lists for f in lists[v].find(said.talk))
        return [] if pointed and not cues else sorted(cues, key=lambda cue: slot.choices.index(cue.value))[:1]
    verbs = said.words.lists.get(f"{command.skill}.verbs")
    if isinstance(slot, Text) and verbs and isinstance(command, c.Start) and slot.name not in command.slots:
        told = [
            clause for clause in _CLAUSE.finditer(said.text)
            if not said.words[f"{command.skill}.verbs"].occur_in(clause[0])
            and not any(m.text and fold(m.text) in clause[0] for m in others) and clause[0].strip()
        ]  # fmt: skip
        if told:
            start, end = told[0].start(), told[-1].end()
            return [said.mention("text", start, end, said.original[start:end].strip(" ."))]
    return []


def _as_wanted(mention: Mention, slot: Slot, said: Utterance) -> Mention:
    """Where words have several readings, the one that this slot has a use for."""
    alike = (m for m in said.readings if (m.start, m.end) == (mention.start, mention.end) and m.kind in slot.kinds)
    return mention if mention.kind in slot.kinds else next(alike, mention)
