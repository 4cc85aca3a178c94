"""Filling one skill's slots from a sentence, with how sure that is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import prod

from storeops.dialogue.commands import Span, Value
from storeops.sdk.roles import Role, Roles
from storeops.sdk.slot import ALL, EARLIER, Slot
from storeops.sdk.slot_types import IN_STORE, Choice
from storeops.understanding.embedded import spans
from storeops.understanding.embedded.pairing import Placed, op_of, records
from storeops.understanding.embedded.ranker import Ranker
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence, Thing
from storeops.understanding.embedded.spans import EACH, MOOD, STRETCH, UNSAID, Use
from storeops.understanding.examples import REMARK, UNSUPPORTED

MOODS = ("question", "negated")
_ANY_SENSE = frozenset({"", ALL, EARLIER})
_EXPECTED = 20.0
"""What being asked for does to the odds of a slot."""
_LEAST_FOR_A_GAP, _LEAST_UNSUPPORTED = 0.05, 0.5
# A wrong guess that a change is not wanted, or that a question is about the last thing, costs little.
_CAUTION, _CAUTION_OF_MOOD = 4.0, 1.5
_SURE_CHOICE = 0.65
_OTHER_SENSE = 0.2
"""A correction of a figure seldom turns a loss into a count."""
_LEAST_ASIDE, _DOUBTFUL, _UNEVEN = 0.005, 0.75, 0.7
_PASSED_OVER = 0.5
"""To drop a figure that was meant does more harm than to keep one that was not."""
_FOR_NAMES, _FOR_CHOICES, _FOR_ROLES, _FOR_WORDS = 0.5, 0.8, 0.8, 1.5
"""How much each kind of doubt counts, as a power. Fitted to whether held-out examples were read rightly."""
_MOST_DOUBTS = 10
"""Only so many things, the least sure, count. A long list's lines are read alike, so their doubts do not add up."""


@dataclass
class Filled:
    given: dict[str, dict[str, list[Value]]] = field(default_factory=lambda: {"": {}, "+": {}, "-": {}})
    """What is set, added and removed."""
    remarks: list[Span] = field(default_factory=list)
    unsupported: list[Span] = field(default_factory=list)
    mood: str = ""
    sureness: float = 1.0
    """That every part of it is right."""
    left_over: int = 0
    """How many of the things found it has no use for."""


@dataclass
class Filler:
    """For one sentence and one skill. `asked` is the slot that the user was asked for."""

    ranker: Ranker
    roles: Roles
    sentence: Sentence
    original: str
    is_follow_up: bool = False
    asked: str = ""
    senses: frozenset[str] = frozenset()
    """Those of the request that is followed up."""
    has_focus: bool = False
    """Whether something was just talked of, so that it matters whether that is meant."""
    filled: Filled = field(default_factory=Filled)

    def fill(self) -> Filled:
        filled, roles = self.filled, self.roles
        self._features = spans.of_sentence(self.sentence, self.is_follow_up)
        filled.sureness = (1 - self.sentence.doubt) ** _FOR_NAMES
        told = list(self._stretches())
        placed = [*self._things([t for t in self.sentence.things if not _is_within(t, told)]), *told]
        for slot in roles.choices:
            sureness = filled.sureness
            value = self._choose(slot.name, slot.choices, _EXPECTED if slot.name == self.asked else 1)
            if isinstance(slot, Choice) and slot.only_if_sure and slot.name != self.asked:
                value, filled.sureness = value * (filled.sureness >= _SURE_CHOICE * sureness), sureness
            if value:
                filled.given[""][slot.name] = [Span(value)]
        unsaid = None if self.is_follow_up else unsaid_role(roles, [each.use.role for each in placed])
        if unsaid and self._choose(UNSAID, ("true",), self._odds_of_unsaid(unsaid, placed)):
            placed.insert(0, Placed(Span("", EARLIER, 0), Use("", unsaid), 0))
        for op, given in filled.given.items():
            for slot in roles.slots.values():
                own = [each for each in placed if each.role.slot is slot and op_of(each, placed) == op]
                if own and slot.fields:
                    may_share = own[2:] and 1 in Counter(each.role.part for each in own).values()
                    is_shared = bool(may_share and self._choose(EACH, ("true",)))
                    given[slot.name] = [*records(slot, own, is_shared=is_shared)]
                    filled.sureness *= _UNEVEN if _is_uneven(slot, given[slot.name]) else 1
                elif own:
                    given[slot.name] = [each.span for each in own]
        filled.mood = self._choose(MOOD, MOODS, _CAUTION_OF_MOOD) if roles.changes and not self.is_follow_up else ""
        return filled

    def _odds_of_unsaid(self, role: Role, placed: Sequence[Placed]) -> float:
        is_second_request = self.sentence.text.startswith(" ")
        is_half_a_line = any(each.role.slot is role.slot for each in placed)
        if not role.slot.required:
            return 1
        return _EXPECTED if is_second_request or is_half_a_line else 1 if self.roles.changes else _CAUTION

    def _choose(self, name: str, values: tuple[str, ...], odds_of_any: float = 1) -> str:
        odds = self.ranker.probabilities(self._features, spans.choice_labels(self.roles.name, name, values))[0]
        odds[0] /= odds_of_any
        if name != UNSAID or self.has_focus:
            self.filled.sureness *= float(odds.max() / odds.sum()) ** _FOR_CHOICES
        return ("", *values)[int(odds.argmax())]

    def _things(self, things: Sequence[Thing]) -> Iterator[Placed]:
        surenesses = []
        for thing, (sureness, use) in sorted(self._assigned(things).items()):
            span = Span(self.original[thing.start : thing.end], use.sense, thing.start)
            is_found = thing.kinds[0] not in (UNKNOWN, EARLIER)
            surenesses += [sureness] if is_found else []
            if use.role:
                yield Placed(span, use, self.sentence.clauses[self.sentence.place_of(thing)])
            elif thing.kinds[0] != EARLIER:
                is_remark = use.op == REMARK and sureness > _LEAST_FOR_A_GAP
                (self.filled.remarks if is_remark else self.filled.unsupported).append(span)
                self.filled.left_over += is_found
        self.filled.sureness *= prod(sorted(surenesses)[:_MOST_DOUBTS]) ** _FOR_ROLES

    def _assigned(self, things: Sequence[Thing]) -> dict[Thing, tuple[float, Use]]:
        """The surest pair first, so that a slot with room for one value gets the best. "It" comes last."""
        pairs = [pair for thing in things for pair in self._pairs(thing)]
        pairs.sort(key=lambda pair: (pair[1].kinds[0] == EARLIER, -pair[0]))
        chosen: dict[Thing, tuple[float, Use]] = {}
        taken: set[Role | None] = set()
        for odds, thing, use in pairs:
            if thing not in chosen and not (use.role and use.role in taken and not use.role.slot.many):
                chosen[thing] = odds, use
                taken.add(use.role)
        self._drop_spare(chosen, pairs)
        for odds, thing, use in pairs if not self.is_follow_up else ():
            is_needed = use.role and use.role.slot.required and use.role.part.required and use.role not in taken
            least = _LEAST_ASIDE if thing.is_name and thing.kinds[0] != UNKNOWN else _LEAST_FOR_A_GAP
            if is_needed and not chosen[thing][1].role and odds > least:
                chosen[thing] = 1 - odds, use
                taken.add(use.role)
        return chosen

    def _drop_spare(self, chosen: dict[Thing, tuple[float, Use]], pairs: Sequence[tuple[float, Thing, Use]]) -> None:
        """A line has one figure of each sense. Of more than there are lines, the least sure may be an aside."""
        alike: dict[Use, list[Thing]] = {}
        for thing, (_, use) in chosen.items():
            if use.role and use.role.slot.fields:
                alike.setdefault(use, []).append(thing)
        lines = sum(len(things) for use, things in alike.items() if use.role and use.role.part.is_named)
        for use, things in alike.items():
            for thing in things[max(lines, 1) :] if use.role and not use.role.part.is_named else ():
                aside = next(odds for odds, other, its_use in pairs if other == thing and its_use.op == REMARK)
                chosen[thing] = (_DOUBTFUL, Use(REMARK)) if aside > _LEAST_ASIDE else (_DOUBTFUL, use)

    def _pairs(self, thing: Thing) -> Iterator[tuple[float, Thing, Use]]:
        uses, labels = spans.uses(self.roles, thing.kinds, thing.is_name, self.is_follow_up)
        odds = self.ranker.probabilities(spans.of_thing(self.sentence, thing, self.is_follow_up), labels)[0]
        slots = [use.role.slot.name if use.role else None for use in uses]
        expected = _EXPECTED if self.sentence.stretches else _EXPECTED**2  # A bare value answers what was asked.
        odds *= [expected if slot == self.asked else 1 for slot in slots]
        odds *= [_OTHER_SENSE if self.senses and use.sense not in _ANY_SENSE | self.senses else 1 for use in uses]
        odds[0] *= 1 if thing.is_name else _PASSED_OVER
        odds /= [_EXPECTED if slot == IN_STORE and thing.kinds[0] == UNKNOWN else 1 for slot in slots]
        return zip((odds / odds.sum()).tolist(), [thing] * len(uses), uses, strict=True)

    def _stretches(self) -> Iterator[Placed]:
        """Free text runs from its first stretch to the end of the clause of its last, names and figures included."""
        sentence, told = self.sentence, dict[Use, tuple[int, int]]()
        uses, labels = spans.uses(self.roles, (STRETCH,), False, False)
        for run in sentence.stretches:
            odds = self.ranker.probabilities(spans.of_stretch(sentence, run), labels)[0]
            use, start = uses[int(odds.argmax())], sentence.tokens[run.start].start
            if use.role:
                before = next((t for t in sentence.things if sentence.place_of(t) == run.start - 1 and t.is_name), None)
                start = before.start if before else start  # "The jar is cracked" begins with its jar.
                told[use] = told.get(use, (start, 0))[0], self._end_of_text(run.stop - 1)
            elif use.op == UNSUPPORTED and odds.max() > _LEAST_UNSUPPORTED:
                self.filled.unsupported.append(
                    Span(self.original[start : sentence.tokens[run.stop - 1].end], "", start)
                )
            else:  # Whether it is an aside or part of a reason matters little.
                self.filled.sureness *= float(1 - odds[uses.index(Use(UNSUPPORTED))]) ** _FOR_WORDS
        return (Placed(Span(self.original[start:end], "", start), use, 0) for use, (start, end) in told.items())

    def _end_of_text(self, last: int) -> int:
        keys, needed = (
            self.sentence.keys,
            {f"{{{kind}}}" for r in self.roles.all if r.slot.required for kind in r.part.kinds},
        )
        while (
            last + 1 < len(keys)
            and keys[last + 1] not in needed
            and (keys[last + 1].isalnum() or "{" in keys[last + 1])
        ):
            last += 1
        return self.sentence.tokens[last].end


def unsaid_role(roles: Roles, taken: Sequence[Role | None]) -> Role | None:
    """The role that may be what was just talked of, in a message that names nothing of the kind."""
    kinds = {kind for role in taken if role and role.part.carries for kind in role.part.kinds}
    carrying = [role for role in roles.all if role.part.carries and kinds.isdisjoint(role.part.kinds)]
    return next((role for role in carrying if role.slot.required or not kinds), None)


def _is_uneven(slot: Slot, lines: Sequence[Value]) -> bool:
    """A line without the figure that the others have may be a name that was only mentioned."""
    needed = {name for name, part in slot.fields.items() if part.required}
    return len({needed <= line.keys() for line in lines if not isinstance(line, Span)}) > 1


def _is_within(thing: Thing, told: Sequence[Placed]) -> bool:
    is_telling = thing.is_name or thing.kinds[0] in (EARLIER, "number", "quantity", "money", "period")
    return is_telling and any(0 <= thing.start - (each.span.start or 0) < len(each.span.words) for each in told)
