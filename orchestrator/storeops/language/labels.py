"""Telling the options of one question apart by their labels."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from storeops.language.expressions import find_numbers
from storeops.language.mention import Candidate
from storeops.language.sizes import find_sizes
from storeops.language.text import BREAK, fold, is_han, normalise, units

_STEM = 4
_FIGURE = re.compile(r"\d+(?:\.\d+)?")


def named_by(words: str, options: Sequence[Candidate]) -> list[Candidate]:
    """The options that share most with these words, beyond what all share. None if the words tell none apart."""
    text = fold(normalise(words))
    if whole := [option for option in options if text in (fold(normalise(option.label)), fold(str(option.value)))]:
        return whole[:1]
    typed, own = _pieces(text), [_pieces(fold(normalise(option.label))) for option in options]
    common = set.intersection(*own) if len(own) > 1 else set()
    shared = [len((pieces - common) & typed) for pieces in own]
    return [option for option, count in zip(options, shared, strict=True) if count == max(shared) > 0]


def by_size(options: Sequence[Candidate]) -> list[Candidate]:
    """Smallest first, or none unless each has a size, or a figure, of its own."""
    labels = [fold(normalise(option.label)) for option in options]
    sizes = [[size.measure[0] for size in find_sizes(label)] for label in labels]
    figures = sizes if all(sizes) else [list(map(Decimal, _FIGURE.findall(label))) for label in labels]
    if not all(figures) or len(set(map(tuple, figures))) < len(options):
        return []
    return [options[at] for at in sorted(range(len(options)), key=figures.__getitem__)]


def _pieces(text: str) -> set[object]:
    found = [unit for unit in units(_FIGURE.sub(" ", text)) if unit != BREAK]
    pairs = {first + second for first, second in pairwise(found) if is_han(first) and is_han(second)}
    words = {unit.removesuffix("s")[:_STEM] for unit in found if len(unit) > 2 or is_han(unit)}
    figures = {number.value for number in find_numbers(text)} | set(map(Decimal, _FIGURE.findall(text)))
    return {*pairs, *words, *figures, *(size.measure for size in find_sizes(text))}
