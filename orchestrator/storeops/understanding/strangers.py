"""Names that no resolver knows. They must be owned up to, and never be mistaken for "it" or for "everything"."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from storeops.language.mention import Candidate, Mention, Strength
from storeops.language.text import BREAK, is_han
from storeops.sdk.utterance import Utterance

_LONGEST_NAME = 12
_WIDENINGS = sorted(product(range(3), repeat=2), key=sum)


def in_place_of(said: Utterance, kind: str, *, strict: bool) -> list[Mention]:
    """Unknown words that stand where the examples have this kind of thing.

    With `strict`, for a slot that may well be absent, they must stand as this very skill's examples have it.
    """
    found: list[Mention] = []
    for run in _placed(said, kind):
        if not strict or _as_in_examples(said, run, kind):
            name = name_at(said, kind, *_span(said, run))
            found += [name] if not strict or name.meanings or not _is_slight(name.text) else []
    # A message has one such place, unless it lists several. Prefer words that turn out to mean something.
    best = max(found, key=lambda mention: (bool(mention.meanings), not mention.is_unknown), default=None)
    return sorted([best, *listed_with(said, [best], kind)], key=lambda mention: mention.start) if best else []


def listed_with(said: Utterance, known: Sequence[Mention], kind: str) -> list[Mention]:
    """Unknown words in a list with known things: "the cola and the Zorblax"."""
    found: list[Mention] = []

    def is_listed(run: range) -> bool:
        words = said.mention(kind, *_span(said, run))
        is_new = not any(mention.overlaps(words.start, words.end) for mention in known)
        return is_new and any(_joins(said, words, said.between(words, other)) for other in (*known, *found[-1:]))

    if said.strangers or said.words["and"].occur_in(said.talk):
        for run in _placed(said, kind, is_listed):
            found.append(name_at(said, kind, *_span(said, run)))  # `is_listed` looks at the last one found.
    return found


def completed(said: Utterance, known: Sequence[Mention]) -> list[Mention]:
    """Doubt a part of a name that is glued to other words: "oat milk" is not the only milk that is known."""
    result: list[Mention] = []
    for mention in known:
        last = result[-1] if result else None
        if last and last.end == mention.start and last.lacks_end and mention.lacks_start:
            result[-1] = _doubted(said, last.start, mention.end, last.meanings + mention.meanings, mention.kind)
            continue
        start, end = _with_glued_strangers(said, mention)
        is_grown = (start, end) != (mention.start, mention.end)
        result.append(_doubted(said, start, end, mention.meanings, mention.kind) if is_grown else mention)
    return result


def called(said: Utterance, kind: str) -> list[Mention]:
    """Unknown words followed by the word for a kind: "the Hilltop store"."""
    nouns = {found.start(): found.end() for found in said.words[kind].find(said.talk)}
    if not nouns:
        return []
    return [
        said.mention(kind, start, nouns[noun_at])
        for run in said.strangers
        if (noun_at := said.units[run.stop][1]) in nouns and _is_name(said, run)
        for start in [said.units[run.start][1]]
        if is_han(said.text[start]) or said.original[start].isupper()
    ]


def _with_glued_strangers(said: Utterance, mention: Mention) -> tuple[int, int]:
    start, end = mention.start, mention.end
    if mention.lacks_start or mention.lacks_end:
        units, vocabulary = [unit for unit, _, _ in said.units], said.vocabulary()
        at = next(at for at, (_, begins, ends) in enumerate(said.units) if (begins, ends) == (start, end))
        for run in (run for run in said.strangers if at in (run.stop, run.start - 1) and _is_name(said, run)):
            if mention.lacks_start and run.stop == at and not vocabulary.may_precede(units[at - 1], mention.kind):
                start = said.units[run.start][1]
            elif mention.lacks_end and run.start == at + 1 and not said.words["aspect"].begin(units[run.stop]):
                end = end if vocabulary.may_follow(units[at + 1], mention.kind) else said.units[run.stop - 1][2]
    return start, end


def _is_name(said: Utterance, run: range) -> bool:
    first = said.units[run.start][0]
    if is_han(first):
        return len(run) > 1
    return not first.endswith(("ed", "ing", "ly")) and not _is_misspelt_verb(said, first)


def _doubted(said: Utterance, start: int, end: int, nearest: Sequence[Candidate], kind: str) -> Mention:
    unknown = said.mention(kind, start, end).changed(candidates=tuple(nearest), is_unknown=True)
    return said.guess(kind, start, end) or unknown


def anywhere(said: Utterance, kind: str) -> list[Mention]:
    """Every stretch that could be a name of this kind, for a slot that has other evidence of one."""
    return [name_at(said, kind, *_span(said, run)) for run in _placed(said, kind)]


def name_at(said: Utterance, kind: str, start: int, end: int) -> Mention:
    """The best that can be made of these words: a weak reading, a guess, or a plain unknown."""
    for reading in said.readings:
        if reading.kind == kind and (reading.start, reading.end) == (start, end):
            return reading
    return said.guess(kind, start, end) or said.mention(kind, start, end)


def _placed(said: Utterance, kind: str, is_wanted: Callable[[range], bool] = bool) -> Iterator[range]:
    """Runs of units, weak readings and unknown words alike, whose neighbours suit the kind."""
    units, vocabulary = [unit for unit, _, _ in said.units], said.vocabulary()
    taken: set[int] = set()

    def suits(run: range) -> bool:
        inside = units[run.start : run.stop]
        return (
            0 < run.start < run.stop < len(units)
            and len(run) <= _LONGEST_NAME
            and BREAK not in inside
            and taken.isdisjoint(run)
            and vocabulary.may_precede(units[run.start - 1], kind)
            and vocabulary.may_follow(units[run.stop], kind)
            and is_wanted(run)
        )

    for run in said.strangers:
        # Part of a name may happen to be an everyday word, so look a little wider.
        wider = (range(run.start - left, run.stop + right) for left, right in _WIDENINGS)
        fitting = next((r for r in wider if suits(r) and not any(units[at].startswith("{") for at in r)), None)
        if fitting and not _is_grammar(units[fitting.start : fitting.stop]):
            taken.update(fitting)
            yield fitting
    weak = [reading for reading in said.readings if reading.kind == kind and reading.strength is Strength.WEAK]
    for reading in sorted(weak, key=lambda reading: reading.start - reading.end):
        covered = [at for at, (_, start, end) in enumerate(said.units) if reading.overlaps(start, end)]
        run = range(covered[0], covered[-1] + 1) if covered else range(0)
        if suits(run) and _span(said, run) == (reading.start, reading.end) and _is_name_like(said, reading, run, kind):
            taken.update(run)
            yield run


def _is_name_like(said: Utterance, reading: Mention, run: range, kind: str) -> bool:
    """An everyday word is a name only where this skill's examples have one, and never have that word."""
    before, *inside, after = (unit for unit, _, _ in said.units[run.start - 1 : run.stop + 1])
    vocabulary = said.vocabulary()
    if reading.text.isdigit():
        # Where the skill wants a figure, digits are a name only if something else can be that figure.
        is_spare = "number" not in said.kinds or (len(said.of(*said.kinds)) > 1 and not said.of(kind))
        return is_spare and not vocabulary.has_said(said.skill, [before, "{number}", after])
    if said.words["yes", "yes_filler", "filler_opening"].cover(reading.text.lower()):
        return False
    is_usual = vocabulary.has_said(said.skill, [before, *inside]) or vocabulary.has_said(said.skill, [*inside, after])
    return not is_usual and vocabulary.has_said(said.skill, [f"{{{kind}}}", after])


def _is_slight(name: str) -> bool:
    return len(name) < (2 if is_han(name) else 3)


def _is_misspelt_verb(said: Utterance, word: str) -> bool:
    from rapidfuzz.distance import OSA

    verbs = said.words.lists.get(f"{said.skill}.verbs", ())
    return len(word) > 4 and any(OSA.distance(word, verb) <= 1 for verb in verbs)


def _is_grammar(name: Sequence[str]) -> bool:
    return len(name) == 1 and not is_han(name[0]) and (len(name[0]) < 2 or name[0].endswith(("ly", "n't")))


def _as_in_examples(said: Utterance, run: range, kind: str) -> bool:
    units, placeholder = [unit for unit, _, _ in said.units], f"{{{kind}}}"
    following = units[run.stop : run.stop + (2 if is_han(units[run.stop]) else 1)]
    said_before = said.vocabulary().has_said
    return said_before(said.skill, [units[run.start - 1], placeholder]) and said_before(
        said.skill, [placeholder, *following]
    )


def _joins(said: Utterance, name: Mention, gap: str) -> bool:
    """Whether "and" puts it in a list, or a comma or a space does and it looks like a name on its own."""
    if not said.words["and", "article"].cover(gap):
        return False
    is_alone = not any(character.isalnum() for character in said.before(name)[-1:] + said.after(name)[:1])
    is_set_off = gap in (" ", ",") if is_han(name.text) else gap == ", " and name.text[0].isupper()
    return said.words["and"].occur_in(gap) or (is_alone and is_set_off)


def _span(said: Utterance, run: range) -> tuple[int, int]:
    return said.units[run.start][1], said.units[run.stop - 1][2]
