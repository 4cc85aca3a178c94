"""A sentence as an encoder reads it, in tuning and in use."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from storeops.sdk.slot import EARLIER
from storeops.understanding.embedded.ranker import Label, Subject
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence, Thing

INTENT = "intent"
MOST_PIECES = 96
WHOLE = (0, 0)
_SPACE = "▁"


class Pieces(NamedTuple):
    ids: tuple[int, ...]
    places: list[tuple[int, int]]
    """Where each is in the sentence."""

    def within(self, span: tuple[int, int]) -> list[int]:
        """All of them stand for `WHOLE`, and for a span that was cut off."""
        inside = [n for n, (start, end) in enumerate(self.places) if start < span[1] and span[0] < end]
        return inside or list(range(len(self.ids)))


def masked(sentence: Sentence) -> list[Thing]:
    """The things that are read as their kinds, so that examples carry over to any catalogue."""
    return [thing for thing in sentence.things if thing.kinds[0] not in (UNKNOWN, EARLIER)]


def pieces_of(tokenizer: Any, text: str, things: Iterable[Thing]) -> Pieces:
    letters = [(letter, at, at + 1) for at, letter in enumerate(text)]
    for thing in sorted(things, reverse=True):
        letters[thing.start : thing.end] = [(letter, thing.start, thing.end) for letter in f"{{{thing.kinds[0]}}}"]
    encoded = tokenizer.encode("".join(letter for letter, _, _ in letters))
    ids, places = [], []
    for id_, token, (start, end) in zip(encoded.ids, encoded.tokens, encoded.offsets, strict=True):
        if token != _SPACE:
            own = [letter for letter in letters[start:end] if not letter[0].isspace()]
            ids.append(id_)
            places.append((own[0][1], own[-1][2]) if own else (-1, -1))
    return Pieces(tuple(ids), places)


def parts_of(subject: Subject, label: Label) -> list[str]:
    """A label's score is the sum of its parts', which skills share."""
    own = [f"{subject.kind}|{part}" for part in label]
    return own if not label[1:] else [*own, f"{subject.kind}|{subject.is_follow_up}|{label[0]}"]
