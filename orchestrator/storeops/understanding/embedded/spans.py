"""Ranking (span, role) pairs, and the values of a skill's choices: the features, and the labels to choose among."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from storeops.language.text import BREAK
from storeops.sdk.roles import Role, Roles
from storeops.sdk.slot import ALL, EARLIER
from storeops.sdk.slot_types import IN_STORE, Text, Words
from storeops.understanding.embedded.ranker import Hashes, Label, rows
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence, Thing, tokens_in
from storeops.understanding.examples import REMARK, UNSUPPORTED

STRETCH = "words"
"""The kind of a run of words in which nothing was found. It may be a reason, or something unsupported."""
MOOD, EACH, UNSAID = "mood", "each", "unsaid"
_NEAR, _MOST_WORDS = 7, 60


class Use(NamedTuple):
    """One thing that a span can be in a request."""

    op: str
    role: Role | None = None
    sense: str = ""


@lru_cache(4096)
def uses(
    roles: Roles, kinds: tuple[str, ...], is_name: bool, is_follow_up: bool
) -> tuple[tuple[Use, ...], tuple[Label, ...]]:
    found = [Use(REMARK), Use(UNSUPPORTED)]
    for role in roles.all:
        if _takes(role, kinds, is_name):
            senses = [EARLIER] if EARLIER in kinds else ["", *role.part.senses, *[ALL] * (is_name and role.slot.many)]
            found += [Use("", role, sense) for sense in senses]
            found += [Use(op, role, senses[0]) for op in "+-"] * (is_follow_up and role.slot.many)
    return tuple(found), tuple(_label(roles.name, use) for use in found)


def takes_stretches(role: Role) -> bool:
    return isinstance(role.part, Text)


def _takes(role: Role, kinds: tuple[str, ...], is_name: bool) -> bool:
    part = role.part
    if kinds[0] == STRETCH:
        return takes_stretches(role)
    if kinds[0] == EARLIER:
        return part.carries or (part.is_named and role.slot.name != IN_STORE)
    if isinstance(part, Words):
        return is_name or not {"period", "money", "percent"} & set(kinds)
    return part.is_named if kinds[0] == UNKNOWN else not set(kinds).isdisjoint(part.kinds)


def _label(skill: str, use: Use) -> Label:
    name = f"{use.role.part.name}.{use.sense}" if use.role else use.op
    return f"op {use.op}", f"role {name}", f"{skill} {name}"


def of_thing(sentence: Sentence, thing: Thing, is_follow_up: bool) -> Hashes:
    at, kind = sentence.place_of(thing), thing.kinds[0]
    group = "name" if thing.is_name else kind
    alike = sentence.places_by_group[group]
    beside = {own for own, count in sentence.kinds_by_clause[sentence.clauses[at]].items() if count > (own == kind)}
    own = [] if thing.is_name else [token.key for token in tokens_in(sentence.text[thing.start : thing.end])]
    place = f"{group} {[*alike[:2], at].index(at)} {at == alike[-1]}"
    return rows([
        *_around(sentence, at, at + 1, group),
        f"kind {kind}", f"place {place}", f"follows {is_follow_up} {place}", f"own {group} {' '.join(own)}",
        f"beside {group} {sorted(beside)}", f"clause {group} {min(sentence.clauses[at], 2)} {sentence.clauses[-1] > 0}",
        f"{kind} beside {sorted(beside)} {len(alike) > 1}", f"{kind} {place}", *(f"own {key}" for key in own[:6]),
    ])  # fmt: skip


def of_stretch(sentence: Sentence, run: range) -> Hashes:
    own = sentence.keys[run.start : run.stop][:_MOST_WORDS]
    before, after = sentence.keys[run.start - 1] if run.start else "^", sentence.keys[run.stop : run.stop + 1]
    return rows([
        STRETCH, f"s< {before}", f"s> {after}", f"s<> {before} {after}", f"s# {min(len(own), 6)}", f"s^ {own[0]}",
        f"s$ {own[-1]}", *(f"s {key}" for key in own), *(f"s {a} {b}" for a, b in pairwise(own)),
    ])  # fmt: skip


def of_sentence(sentence: Sentence, is_follow_up: bool) -> Hashes:
    """For choices. Words that point back count as themselves."""
    text = sentence.text
    keys = [
        key
        for t in sentence.tokens
        for key in ([own.key for own in tokens_in(text[t.start : t.end])] if t.key == f"{{{EARLIER}}}" else [t.key])
    ]
    keys = ["^", *keys[:_MOST_WORDS], "$"]
    inside = (
        f"in {t.key}"
        for thing in sentence.things
        if not thing.is_name
        for t in tokens_in(text[thing.start : thing.end])[:6]
    )
    grams = {*keys, *(key[:4] + "*" for key in keys if len(key) > 4), *(f"{a} {b}" for a, b in pairwise(keys)), *inside}
    return rows([f"follows {is_follow_up}", *(f"g {gram}" for gram in sorted(grams))])


@lru_cache(1024)
def choice_labels(skill: str, name: str, values: tuple[str, ...]) -> tuple[Label, ...]:
    """The first is for none of the values."""
    return tuple((f"{name}={value}", f"{skill} {name}={value}", f"value {value or name}") for value in ("", *values))


def _around(sentence: Sentence, start: int, stop: int, group: str) -> Iterator[str]:
    keys = sentence.keys
    c, b, a = ["^", "^", "^", *keys[max(start - 3, 0) : start]][-3:]
    x, y, z = [*keys[stop : stop + 3], "$", "$", "$"][:3]
    yield from (group, f"< {a}", f"<< {b}", f"> {x}", f">> {y}", f"< {b} {a}", f"> {x} {y}", f"<> {a} {x}")
    yield f"{keys[start]} < {b} {a}"
    yield from (f"{group} < {a}", f"{group} > {x}", f"< {c} {b} {a}", f"> {x} {y} {z}")
    for side, near in (("left", keys[max(start - _NEAR, 0) : start][::-1]), ("right", keys[stop : stop + _NEAR])):
        yield from (f"{group} {side} {key}" for key in near[: [*near, BREAK].index(BREAK)])
    if group != "name":  # What a figure means may be said anywhere: "雪碧3瓶，报损".
        yield from (f"{group} with {key}" for key in sorted(set(keys[max(start - 20, 0) : stop + 20])))
