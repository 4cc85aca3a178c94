"""Filling one skill's slots from a sentence, with how sure each part is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storeops.dialogue.commands import Span, Value
from storeops.sdk.roles import Role, Roles
from storeops.sdk.slot import EARLIER, Slot
from storeops.understanding.embedded import spans
from storeops.understanding.embedded.ranker import Hashes, Ranker
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence, Thing
from storeops.understanding.embedded.spans import EACH, MOOD, STRETCH, UNSAID, Use
from storeops.understanding.examples import REMARK, UNSUPPORTED

MOODS = ("question", "negated")
_LEAST_FOR_A_GAP = 0.05
_LEAST_UNSUPPORTED = 0.7


class Placed(NamedTuple):
    span: Span
    use: Use
    clause: int


@dataclass
class Filled:
    given: dict[str, dict[str, list[Value]]] = field(default_factory=lambda: {"": {}, "+": {}, "-": {}})
    """What is set, added and removed."""
    remarks: list[Span] = field(default_factory=list)
    unsupported: list[Span] = field(default_factory=list)
    mood: str = ""
    sureness: float = 1.0
    """That of its least sure part."""
    left_over: int = 0
    """How many of the things found it has no use for."""

    @property
    def is_empty(self) -> bool:
        return not any(self.given.values())


def fill(
    ranker: Ranker, roles: Roles, sentence: Sentence, original: str, *, is_follow_up: bool, asked: str = ""
) -> Filled:
    filled, features = Filled(), spans.of_sentence(sentence, is_follow_up)

    def choose(name: str, values: tuple[str, ...]) -> str:
        return _choose(ranker, features, roles.name, name, values, filled, is_asked=name == asked)

    placed = _things(ranker, roles, sentence, original, is_follow_up, asked, filled)
    placed += _stretches(ranker, roles, sentence, original, filled)
    for slot in roles.choices:
        if value := choose(slot.name, slot.choices):
            filled.given[""][slot.name] = [Span(value)]
    if (
        not is_follow_up
        and (role := unsaid_role(roles, [each.use.role for each in placed]))
        and choose(UNSAID, ("true",))
    ):
        placed.insert(0, Placed(Span("", EARLIER, 0), Use("", role), 0))
    for op, given in filled.given.items():
        for slot in roles.slots.values():
            own = [
                each for each in placed if each.use.role and each.use.role.slot is slot and _op_of(each, placed) == op
            ]
            if own:
                is_shared = bool(slot.fields) and len(own) > 2 and bool(choose(EACH, ("true",)))
                given[slot.name] = [*_records(slot, own, is_shared)] if slot.fields else [each.span for each in own]
    filled.mood = choose(MOOD, MOODS) if roles.changes and not is_follow_up else ""
    return filled


def unsaid_role(roles: Roles, taken: Sequence[Role | None]) -> Role | None:
    """The role that may be what was just talked of, in a message that names nothing of the kind."""
    kinds = {kind for role in taken if role and role.part.carries for kind in role.part.kinds}
    carrying = [role for role in roles.all if role.part.carries and kinds.isdisjoint(role.part.kinds)]
    return next((role for role in carrying if role.slot.required or not kinds), None)


def _choose(
    ranker: Ranker, features: Hashes, skill: str, name: str, values: tuple[str, ...], filled: Filled, *, is_asked: bool
) -> str:
    odds = ranker.probabilities(features, spans.choice_labels(skill, name, values))[0]
    if is_asked:
        odds[0] *= _LEAST_FOR_A_GAP
    filled.sureness = min(filled.sureness, float(odds.max() / odds.sum())) if name != UNSAID else filled.sureness
    return ("", *values)[int(odds.argmax())]


def _things(
    ranker: Ranker, roles: Roles, sentence: Sentence, original: str, is_follow_up: bool, asked: str, filled: Filled
) -> list[Placed]:
    """The surest pair first, so that a slot with room for one value gets the best."""
    pairs: list[tuple[float, Thing, Use]] = []
    for thing in sentence.things:
        uses, labels = spans.uses(roles, thing.kinds, thing.is_name, is_follow_up)
        odds = ranker.probabilities(spans.of_thing(sentence, thing, is_follow_up), labels)[0]
        odds *= [1 / _LEAST_FOR_A_GAP if use.role and use.role.slot.name == asked else 1 for use in uses]
        pairs += zip((odds / odds.sum()).tolist(), [thing] * len(uses), uses, strict=True)
    pairs.sort(key=lambda pair: -pair[0])
    chosen: dict[Thing, tuple[float, Use]] = {}
    full: set[Role] = set()
    for odds_of_pair, thing, use in pairs:
        if thing not in chosen and use.role not in full:
            chosen[thing] = odds_of_pair, use
            full |= {use.role} if use.role and not use.role.slot.many else set()
    for odds_of_pair, thing, use in pairs if not is_follow_up else ():
        is_gap = (
            use.role
            and use.role.slot.required
            and use.role.part.required
            and all(u.role != use.role for _, u in chosen.values())
        )
        if is_gap and not chosen[thing][1].role and odds_of_pair > _LEAST_FOR_A_GAP:
            chosen[thing] = 1 - odds_of_pair, use
    placed = []
    for thing, (sureness, use) in sorted(chosen.items()):
        span = Span(original[thing.start : thing.end], use.sense, thing.start)
        is_found = thing.kinds[0] not in (UNKNOWN, EARLIER)
        if use.role:
            placed.append(Placed(span, use, sentence.clauses[sentence.place_of(thing)]))
        elif thing.kinds[0] != EARLIER:
            (filled.remarks if use.op == REMARK and sureness > _LEAST_FOR_A_GAP else filled.unsupported).append(span)
            filled.left_over += is_found
        filled.sureness = min(filled.sureness, sureness) if is_found else filled.sureness
    return placed


def _stretches(ranker: Ranker, roles: Roles, sentence: Sentence, original: str, filled: Filled) -> list[Placed]:
    uses, labels = spans.uses(roles, (STRETCH,), False, False)
    told: dict[Use, tuple[int, int]] = {}
    for run in sentence.stretches:
        odds = ranker.probabilities(spans.of_stretch(sentence, run), labels)[0]
        use, start, end = uses[int(odds.argmax())], sentence.tokens[run.start].start, sentence.tokens[run.stop - 1].end
        if use.role:
            told[use] = told.get(use, (start, end))[0], end
        elif use.op == UNSUPPORTED and odds.max() > _LEAST_UNSUPPORTED:
            filled.unsupported.append(Span(original[start:end], "", start))
    return [Placed(Span(original[start:end], "", start), use, 0) for use, (start, end) in told.items()]


def _op_of(each: Placed, placed: Sequence[Placed]) -> str:
    """The fields of one line are added or removed together, if either says so."""
    assert each.use.role
    slot, part = each.use.role
    line = [
        p
        for p in placed
        if p.use.role and p.use.role.slot is slot and p.use.role.part is not part and p.clause == each.clause
    ]
    return each.use.op or (line[0].use.op if len(line) == 1 else "")


def _records(slot: Slot, placed: Sequence[Placed], is_shared: bool) -> list[dict[str, Span]]:
    """Pair each field with a key: in order if they are as many, and otherwise with the nearest."""
    columns = {
        name: [p for p in placed if p.use.role and p.use.role.part is part] for name, part in slot.fields.items()
    }
    key, *others = slot.fields
    keys = columns[key]
    lines: list[list[dict[str, Span]]] = [[{key: each.span}] for each in keys] or [[{}]]
    leads = placed[0] not in keys

    def distance(value: Placed, named: Placed) -> tuple[bool, bool, int]:
        gap = (named.span.start or 0) - (value.span.start or 0)
        return value.clause != named.clause, (gap > 0) != (leads and value.clause == named.clause), abs(gap)

    for name in others:
        values = columns[name]
        for at, value in enumerate(values):
            if len(values) == 1 and is_shared:
                meant = list(range(len(lines)))
            elif len(values) == len(keys) or not keys:
                meant = [at if keys else 0]
            else:
                meant = [min(range(len(keys)), key=lambda n: distance(value, keys[n]))]
            for own in (lines[n] for n in meant):
                if name in own[-1]:
                    own.append({key: own[0][key]} if keys else {})
                own[-1][name] = value.span
    return [line for own in lines for line in own]
