"""The slot types that come with the engine."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from storeops.core.frozen import Frozen
from storeops.language.mention import Mention
from storeops.language.text import BREAK, is_han, lower, normalise, units
from storeops.language.words import Words
from storeops.sdk.slot import Slot
from storeops.sdk.utterance import Span, Utterance, choose_among
from storeops.understanding import strangers


def spans_of(said: Utterance, given: Sequence[str]) -> Iterator[Span]:
    """Where the user typed what a classifier gave. What they never typed is dropped here."""
    for words in given:
        wanted = lower(normalise(words))
        if wanted and (start := said.text.find(wanted)) >= 0:
            yield start, start + len(wanted)


class Named(Slot):
    """A thing with a name. Unknown words in its place are reported, and are never taken for "it"."""

    is_named = True

    def __init__(self, *kinds: str, description: str = "", carries: bool = True, instead_of: str = "") -> None:
        super().__init__(*kinds, description=description, carries=carries, instead_of=instead_of)

    def take(self, said: Utterance) -> list[Mention]:
        if known := strangers.completed(said, said.of(self.kind)):
            return sorted(known + strangers.listed_with(said, known, self.kind), key=lambda mention: mention.start)
        may_be_absent = not self.required or said.words["pronoun"].occur_in(said.talk)
        return [] if said.ruled_out else strangers.in_place_of(said, self.kind, strict=may_be_absent)

    def take_any(self, said: Utterance) -> list[Mention]:
        """Every further stretch that could be such a name, for a slot with other evidence that one is there."""
        return strangers.anywhere(said, self.kind)

    def take_pointed_at(self, said: Utterance, taken: list[Mention], given: Sequence[str]) -> list[Mention]:
        for start, end in spans_of(said, given):
            is_new = not any(mention.overlaps(start, end) for mention in (*said.mentions, *taken))
            if is_new and said.vocabulary().strangers([BREAK, *units(said.text[start:end]), BREAK]):
                taken = [*taken, strangers.name_at(said, self.kind, start, end)]
        return taken


class Choice(Slot):
    """A `Literal`, an `Enum` or a `bool`, told by the cue words under `[SKILL.cues.SLOT]` or `[cues.SLOT]`.

    Where cues for several values occur, the value declared first wins.
    """

    def __init__(self, description: str = "") -> None:
        super().__init__(description=description)
        self.kind = "choice"

    def cues(self, said: Utterance) -> list[Mention]:
        talk = said.without_clauses("not_that").talk if len(said.clauses) > 1 else said.talk
        return choose_among(
            said.mention("choice", *found.span(), value)
            for value in self.choices
            for found in self._words(said, value).find(talk)
        )

    def _words(self, said: Utterance, value: str) -> Words:
        shared = f"cues.{self.name}.{value}"
        return said.words[shared, f"{said.skill}.{shared}"]

    def take(self, said: Utterance) -> list[Mention]:
        return self.cues(said)

    def take_pointed_at(self, said: Utterance, taken: list[Mention], given: Sequence[str]) -> list[Mention]:
        return taken or [Mention(kind="choice", text=value, value=value) for value in given if value in self.choices]

    def tidy(self, held: list[Mention]) -> list[Mention]:
        return sorted(held, key=lambda mention: self.choices.index(mention.value) if mention.value else -1)[:1]


class WholeText(Slot):
    """The message itself, such as a question to look up."""

    is_free_text = True

    def take(self, said: Utterance) -> list[Mention]:
        return [said.mention("text", 0, len(said.text), " ".join(said.original.split()))]


class Text(Slot):
    """Free text beside the request, such as a reason. Given as an answer, it is kept whole."""

    is_free_text = True

    def take(self, said: Utterance) -> list[Mention]:
        """`said` lacks what other slots took. The text follows a cue, or is whatever is not the request."""
        cue = next(said.words["because"].find(said.text), None)
        spans = [(cue.end(), len(said.text))] if cue else [c for c in said.clauses if self._tells(said, *c)]
        told = (" ".join(said.original[start:end].split()).strip(" :,.。") for start, end in spans)
        value = ", ".join(filter(None, told))
        return [said.mention("text", spans[0][0], spans[-1][1], value).changed(text=value)] if value else []

    def take_pointed_at(self, said: Utterance, taken: list[Mention], given: Sequence[str]) -> list[Mention]:
        spans = [span for span in spans_of(said, given) if self._tells(said, *span)]
        return [said.mention("text", start, end, said.original[start:end]) for start, end in spans[:1]] or taken

    def _tells(self, said: Utterance, start: int, end: int) -> bool:
        clause, verbs = said.text[start:end], f"{said.skill}.verbs"
        rest = [
            unit
            for unit in units(said.words[verbs, f"{said.skill}.asides", "filler", "polite"].blank(clause))
            if unit != BREAK
        ]
        weight = sum(1 if is_han(unit) else 1.5 for unit in rest)
        return weight >= (3 if said.words[verbs].occur_in(clause) else 1)


class Period(Frozen):
    """Inclusive days, in the store's time zone."""

    start: date
    end: date


class Dates(Slot):
    """A `Period`. "Friday" is the last one, or with `future` the next one."""

    def __init__(self, description: str = "a date or period", *, future: bool = False) -> None:
        super().__init__("period", description=description)
        self._reading = "future" if future else "past"

    def value(self, held: list[Mention]) -> Any:
        periods = [dict(zip(("start", "end"), mention.value[self._reading], strict=True)) for mention in held]
        return periods if self.many else periods[0]
