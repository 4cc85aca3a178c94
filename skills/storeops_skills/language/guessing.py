"""What an unknown word may stand for: a typo, a clipped word, a homophone or pinyin initials."""

from bisect import bisect_left
from collections import defaultdict
from functools import cache, cached_property
from itertools import islice, product

from storeops_skills.language.index import ProductIndex

_SHORTEST_TYPO = 5  # Shorter words are one letter away from too many others.
_SHORTEST_CLIP = 3
_LONG_WORD = 9
_MOST_NEAR = 20
_COMMON_WORD = 300  # Uses in the dictionary's corpus. Below it are clipped forms and rarities.
_READINGS_TRIED = 4


class Guesser:
    def __init__(self, index: ProductIndex) -> None:
        self._index = index

    def misspelt_as(self, word: str) -> list[str]:
        """The catalogue's words that are a slip of the finger away."""
        from rapidfuzz import distance, process

        if len(word) < _SHORTEST_TYPO - 1:
            return []
        near = process.extract(
            word,
            self._by_first_letter.get(word[0], ()),
            scorer=distance.OSA.distance,
            score_cutoff=1 + (len(word) >= _LONG_WORD),
            limit=_MOST_NEAR,
        )
        return [
            known for known, slips, _ in near if slips == near[0][1] and max(len(known), len(word)) >= _SHORTEST_TYPO
        ]

    def clipped_to(self, word: str) -> list[str]:
        """The catalogue's words that start so."""
        words = self._by_first_letter.get(word[0], []) if len(word) >= _SHORTEST_CLIP else []
        return words[bisect_left(words, word) : bisect_left(words, word + "\uffff")][:_MOST_NEAR]

    def abbreviating(self, word: str) -> list[str]:
        """Tills clip words too: "choc" in a name, for "chocolate"."""
        starts = (word[:length] for length in range(_SHORTEST_CLIP, min(len(word), _LONG_WORD)))
        return [start for start in starts if start in self._index.words and not is_a_word(start)]

    def sounding_like(self, character: str) -> list[str]:
        if not self._by_sound:
            return []
        return sorted({other for sound in _sounds(character) for other in self._by_sound.get(sound, ())} - {character})

    def with_initials(self, letters: str) -> frozenset[str]:
        """Names that start so, or failing that, names that end so."""
        if len(letters) < 2:
            return frozenset()
        for ordered, wanted in zip(self._initials, (letters, letters[::-1]), strict=True):
            first, end = (bisect_left(ordered, (bound, "")) for bound in (wanted, wanted + "\uffff"))
            if first < end:
                return frozenset(sku for _, sku in ordered[first:end])
        return frozenset()

    @cached_property
    def _chinese_names(self) -> list[tuple[str, str]]:
        names = ((sku, name) for sku, known in self._index.names_of.items() for name in known)
        spelled = ((sku, "".join(key for key in name if "\u3400" <= key <= "\u9fff")) for sku, name in names)
        return [(sku, name) for sku, name in spelled if name]

    @cached_property
    def _sounds_of(self) -> dict[str, list[str]]:
        return {character: _sounds(character) for character in {c for _, name in self._chinese_names for c in name}}

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for character, sounds in self._sounds_of.items():
            for sound in sounds:
                found[sound].append(character)
        return found

    @cached_property
    def _by_first_letter(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for word in sorted(self._index.words):
            found[word[0]].append(word)
        return found

    @cached_property
    def _initials(self) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        letters = {c: list(dict.fromkeys(sound[0] for sound in sounds[:2])) for c, sounds in self._sounds_of.items()}
        spelled = [
            ("".join(reading), sku)
            for sku, name in self._chinese_names
            for reading in islice(product(*(letters[character] for character in name)), _READINGS_TRIED)
        ]
        return sorted(spelled), sorted((initials[::-1], sku) for initials, sku in spelled)


def is_a_word(word: str) -> bool:
    """Whether it is common English, and so likelier meant than mistyped: "beer" is no slip for "beef"."""
    return word in _common_words()


@cache
def _common_words() -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(word for word, uses in SpellChecker().word_frequency.items() if uses >= _COMMON_WORD)


@cache
def _sounds(character: str) -> list[str]:
    from pypinyin import Style, pinyin

    return pinyin(character, style=Style.NORMAL, heteronym=True)[0]
