"""From the packs' examples to what the embedded interpreter learns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

import numpy as np

from storeops.language.mention import Mention
from storeops.language.text import is_han
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.sdk.roles import Role, Roles
from storeops.sdk.slot import EARLIER
from storeops.sdk.utterance import choose_among
from storeops.understanding.embedded import names, spans
from storeops.understanding.embedded.filling import MOODS, unsaid_role
from storeops.understanding.embedded.forms import FOLLOW_UP, Forms
from storeops.understanding.embedded.ranker import Lesson
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence, Thing
from storeops.understanding.embedded.spans import EACH, MOOD, STRETCH, UNSAID, Use
from storeops.understanding.embedded.splitting import Splitter
from storeops.understanding.examples import ANY_SKILL, REMARK, UNSUPPORTED, Example, Mark, parse
from storeops.understanding.finding import Finder

_JOINED, _BORROWERS, _PAIRED, _ENOUGH_MOODS = 500, 2, 60, 20
_MOST_TAGGED, _MOST_UNSPLIT = 16_000, 16_000
"""More examples than these add little to finding names or a second request, and much to the time of training."""
_RARE, _SHARE_MISTAKEN = 3, 0.2
_ANY_THING = "{thing}"
_SHARE_UNKNOWN, _SHARE_MISPLACED, _FEWEST_MISPLACED = 0.1, 0.12, 1000


@dataclass(frozen=True)
class Marked:
    """An example as the interpreter would see it, with the use of each thing in it."""

    example: Example
    sentence: Sentence
    uses: dict[Thing, Use]
    figures: Sequence[Mention]


class Lessons:
    def __init__(self, files: Mapping[str, Sequence[str]], forms: Forms, finder: Finder) -> None:
        self._forms, self._finder, self._random = forms, finder, Random(0)
        self.lines = [
            list(map(self.marked, line))
            for intent in sorted(files)
            for file in files[intent]
            for line in parse(intent, file)
        ]
        self._all = [marked for line in self.lines for marked in line]

    def patterns(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for marked in self._all:
            intent = FOLLOW_UP if marked.example.is_follow_up else marked.example.intent
            pattern = marked.sentence.pattern
            known = intent if intent in self._forms.intents else OUT_OF_SCOPE
            found[known] += dict.fromkeys([pattern, self._finder.as_heard(pattern)]) if intent != ANY_SKILL else ()
        # What is said of any thing is said of each kind that no follow-up of a pack's own names.
        general = [pattern for pattern in found[FOLLOW_UP] if _ANY_THING in pattern]
        for placeholder in (f"{{{kind}}}" for kind in self._forms.name_kinds):
            if not any(placeholder in pattern for pattern in found[FOLLOW_UP]):
                found[FOLLOW_UP] += [pattern.replace(_ANY_THING, placeholder) for pattern in general]
        return {intent: patterns for intent, patterns in found.items() if patterns}

    def openers(self) -> list[str]:
        firsts = [
            marked.sentence.keys[: 1 + is_han(marked.sentence.text)] for line in self.lines for marked in line[1:]
        ]
        return sorted(
            opener for opener, count in Counter(map(" ".join, firsts)).items() if count > 1 and "{" not in opener
        )

    def for_ranker(self, vocabulary: Vocabulary) -> list[Lesson]:
        # A skill that has marked examples learns only its name from plain ones, which say nothing of senses.
        has_marks = {m.example.intent for m in self._all if m.example.marks and not m.example.is_plain}
        lessons = []
        for marked in self._all:
            example = marked.example
            is_drawn = self._random.random() < _MOST_TAGGED / len(self._all)
            if not example.is_plain and marked.sentence.tokens and is_drawn:
                lessons.append(names.lesson(marked.sentence, marked.figures, vocabulary, self._random))
            if (roles := self._forms.fillable.get(example.intent)) and not (
                example.is_plain and example.intent in has_marks
            ):
                lessons += [*self._of_things(marked, roles), *_of_stretches(marked, roles), *_of_choices(marked, roles)]
                lessons += self._of_asides(marked, roles, vocabulary)
        return [*lessons, *self._of_other_skills(), *self._of_moods()]

    def marked(self, example: Example) -> Marked:
        roles, readings = self._forms.fillable.get(example.intent), self._finder.in_example(example.text)
        uses: dict[Thing, Use] = {}
        for mark in example.marks:
            use = self._use(example, mark, roles, [use.role for use in uses.values() if use.role])
            if thing := self._thing(example.text, mark, use, readings):
                uses[thing] = use
        figures = choose_among(readings)
        for figure in figures:
            if not any(figure.overlaps(thing.start, thing.end) for thing in uses):
                is_wanted = any(m.op == UNSUPPORTED and figure.overlaps(m.start, m.end) for m in example.marks)
                uses[Thing(figure.start, figure.end, _kinds_at(figure, readings))] = Use(
                    UNSUPPORTED if is_wanted else REMARK
                )
        return Marked(example, Sentence(example.text, sorted(uses)), uses, figures)

    def _use(self, example: Example, mark: Mark, roles: Roles | None, taken: list[Role]) -> Use:
        role = roles.named(mark.role, taken) if roles and mark.op not in (REMARK, UNSUPPORTED) else None
        return (
            Use(mark.op, role, mark.sense)
            if role
            else Use(REMARK if mark.op == REMARK or example.is_plain else UNSUPPORTED)
        )

    def _thing(self, text: str, mark: Mark, use: Use, readings: Sequence[Mention]) -> Thing | None:
        part = use.role.part if use.role else None
        if mark.op == UNSUPPORTED or (use.role and spans.takes_stretches(use.role)):
            return None
        if mark.sense == EARLIER:
            return Thing(mark.start, mark.end, (EARLIER,))
        is_own = part is None or mark.role in part.kinds
        kind = (
            mark.kind or (mark.role if is_own else part.kind or UNKNOWN)
            if part
            else mark.kind or self._forms.kind_of(mark.role)
        )
        if self._forms.is_name(kind):
            return Thing(mark.start, mark.end, (kind,), is_name=True)
        inside = choose_among(m for m in readings if m.overlaps(mark.start, mark.end))
        if len(inside) == 1 and part and not set(kinds := _kinds_at(inside[0], readings)).isdisjoint(part.kinds):
            return Thing(inside[0].start, inside[0].end, kinds)
        # No grammar reads "till Boxing Day", so in a message it is words that bear on the result and fill nothing.
        is_unread = kind == "period" and not inside and "{" not in text[mark.start : mark.end]
        return None if is_unread else Thing(mark.start, mark.end, (kind,))

    def _of_things(self, marked: Marked, roles: Roles) -> Iterator[Lesson]:
        follows = marked.example.is_follow_up
        share_misplaced = max(_SHARE_MISPLACED, _FEWEST_MISPLACED / len(self._all))
        for thing, use in marked.uses.items():
            sentence = marked.sentence
            if thing.is_name and self._random.random() < _SHARE_UNKNOWN:
                unknown = thing._replace(kinds=(UNKNOWN,))
                sentence, thing = (
                    Sentence(sentence.text, [unknown if t == thing else t for t in sentence.things]),
                    unknown,
                )
            features = spans.of_thing(sentence, thing, follows)
            uses, labels = spans.uses(roles, thing.kinds, thing.is_name, follows)
            # What is added or taken away is meant as what is there already.
            if (wanted := use._replace(sense=use.sense * (use.sense == EARLIER or not use.op))) in uses:
                yield Lesson(features, labels, [uses.index(wanted)])
            # What fills a slot of one skill bears on the result of any, and must not pass for a remark there.
            if use.role and thing.kinds[0] != EARLIER and self._random.random() < share_misplaced:
                others = (
                    spans.uses(other, thing.kinds, thing.is_name, follows) for other in self._forms.fillable.values()
                )
                if lacking := [labels for uses, labels in others if len(uses) == 2]:
                    yield Lesson(features, tuple((*label[:2], f"any {label[1]}") for label in lacking[0]), [1])

    def _of_asides(self, marked: Marked, roles: Roles, vocabulary: Vocabulary) -> Iterator[Lesson]:
        """A rare word of a story is often taken for a name, "write off 2, lid split", and must then fill nothing."""
        sentence, follows = marked.sentence, marked.example.is_follow_up
        words = [(t.start, t.end) for t in sentence.tokens if t.key.isalpha() and t.key.isascii()]
        rare = [span for span in words if vocabulary.uses(sentence.text[slice(*span)]) < _RARE]
        rare += [
            (one.start, other.end)
            for one, other in pairwise(sentence.tokens)
            if is_han(one.key) and is_han(other.key) and vocabulary.uses_of_pair(one.key, other.key) < _RARE
        ]
        rare = [(a, b) for a, b in rare if not any(mark.start < b and a < mark.end for mark in marked.example.marks)]
        has_name = any(thing.is_name for thing in sentence.things)
        if vocabulary.is_rich and has_name and rare and self._random.random() < _SHARE_MISTAKEN:
            thing = Thing(*self._random.choice(rare), (UNKNOWN,), is_name=True)
            sentence = replace(sentence, things=sorted([*sentence.things, thing]))
            _, labels = spans.uses(roles, thing.kinds, True, follows)
            yield Lesson(spans.of_thing(sentence, thing, follows), labels, [0])

    def _of_other_skills(self) -> Iterator[Lesson]:
        """A follow-up that only names something else, "and last week?", changes no choice of any skill."""
        forms = [roles for roles in self._forms.fillable.values() if roles.choices]
        for marked in self._all:
            if marked.example.is_follow_up and marked.example.marks and not marked.example.choices:
                for roles in self._random.sample(forms, min(len(forms), _BORROWERS)):
                    yield from _of_choices(replace(marked, uses={}), roles)

    def _of_moods(self) -> Iterator[Lesson]:
        """A skill with few examples of "don't" would learn that its own words rule it out. So they join others'."""
        requests: dict[str, list[Marked]] = defaultdict(list)
        for marked in self._all:
            requests[marked.example.intent] += [] if marked.example.is_follow_up else [marked]
        for name, roles in self._forms.fillable.items():
            own = requests[name]
            if not roles.changes or not own or sum(MOOD in marked.example.choices for marked in own) > _ENOUGH_MOODS:
                continue
            for general in self._random.sample(requests[ANY_SKILL], min(_PAIRED, len(requests[ANY_SKILL]))):
                alike = [m for m in own if m.example.text.isascii() == general.example.text.isascii()]
                for marked in self._random.sample(alike, min(2, len(alike))):
                    features = np.hstack([spans.of_sentence(m.sentence, False) for m in (general, marked)])
                    mood = ("", *MOODS).index(general.example.choices.get(MOOD, ""))
                    yield Lesson(features, spans.choice_labels(name, MOOD, MOODS), [mood])

    def of_splitting(self, splitter: Splitter) -> Iterator[Lesson]:
        requests = [
            line[0]
            for line in self.lines
            if line[0].example.intent in self._forms.requests and not line[0].example.is_follow_up
        ]
        short = [
            [m for m in requests if m.sentence.clauses[-1:] == [0] and m.example.text.isascii() == english]
            for english in (True, False)
        ]
        pairs = [(line[0], line[1], " ") for line in self.lines if len(line) > 1]
        pairs += [
            (one, other, ", ")
            for own in short
            if len(own) > 1
            for _ in range(min(_JOINED, len(own)) // 2)
            for one, other in [self._random.sample(own, 2)]
        ]
        for first, second, joint in pairs:
            if joint == " " or first.example.intent != second.example.intent:
                shift = len(first.sentence.text) + len(joint)
                moved = (t._replace(start=t.start + shift, end=t.end + shift) for t in second.sentence.things)
                both = Sentence(first.sentence.text + joint + second.sentence.text, [*first.sentence.things, *moved])
                yield from splitter.lessons(both, shift)
        whole = [line[0].sentence for line in self.lines if len(line) == 1]
        for sentence in self._random.sample(whole, min(len(whole), _MOST_UNSPLIT)):
            yield from splitter.lessons(sentence, None)


def _kinds_at(mention: Mention, readings: Sequence[Mention]) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys([mention.kind, *(m.kind for m in readings if (m.start, m.end) == (mention.start, mention.end))])
    )


def _of_stretches(marked: Marked, roles: Roles) -> Iterator[Lesson]:
    sentence, (uses, labels) = marked.sentence, spans.uses(roles, (STRETCH,), False, False)
    for run in sentence.stretches:
        start, end, right = sentence.tokens[run.start].start, sentence.tokens[run.stop - 1].end, Use(REMARK)
        for mark in marked.example.marks:
            if (
                2 * (min(end, mark.end) - max(start, mark.start)) >= min(end - start, mark.end - mark.start)
                and mark.op != REMARK
            ):
                role = roles.named(mark.role) if mark.op != UNSUPPORTED else None
                right = Use("", role) if role and spans.takes_stretches(role) else Use(UNSUPPORTED)
        if right in uses:
            yield Lesson(spans.of_stretch(sentence, run), labels, [uses.index(right)])


def _of_choices(marked: Marked, roles: Roles) -> Iterator[Lesson]:
    example, taken = marked.example, [use.role for use in marked.uses.values()]
    chosen = example.choices | (
        {UNSAID: "true"} if any(name.endswith(f".{EARLIER}") for name in example.choices) else {}
    )
    offered = {slot.name: slot.choices for slot in roles.choices}
    if not example.is_follow_up:
        offered |= ({MOOD: MOODS} if roles.changes else {}) | ({UNSAID: ("true",)} if unsaid_role(roles, taken) else {})
    if sum(bool(role and role.slot.fields) for role in taken) > 2:
        offered[EACH] = ("true",)
    features = spans.of_sentence(marked.sentence, example.is_follow_up)
    for name, values in offered.items():
        if (value := chosen.get(name, "")) in ("", *values):
            yield Lesson(features, spans.choice_labels(roles.name, name, values), [("", *values).index(value)])
