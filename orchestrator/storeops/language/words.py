"""Word lists that match in both spaced and unspaced text."""

import re
from collections.abc import Iterable, Iterator, Mapping


class Words:
    """Phrases, the longest first. One written `!phrase` is a look-alike, which hides the phrases inside it."""

    def __init__(self, phrases: Iterable[str]) -> None:
        listed = {phrase.lower() for phrase in phrases}
        self._look_alikes = {phrase[1:] for phrase in listed if phrase.startswith("!")} - listed
        ordered = sorted((phrase.removeprefix("!") for phrase in listed), key=lambda phrase: (-len(phrase), phrase))
        self._pattern = re.compile("|".join(map(_bounded, ordered)) or "(?!)")

    def find(self, text: str) -> Iterator[re.Match[str]]:
        return (found for found in self._pattern.finditer(text) if found[0] not in self._look_alikes)

    def occur_in(self, text: str) -> bool:
        first = self._pattern.search(text)
        return first is not None and (first[0] not in self._look_alikes or any(self.find(text)))

    def at(self, text: str, position: int) -> str:
        """The phrase that starts exactly here, or nothing."""
        found = self._pattern.match(text, position)
        return found[0] if found and found[0] not in self._look_alikes else ""

    def begin(self, text: str) -> bool:
        return bool(self.at(text.lstrip(), 0))

    def end(self, text: str) -> bool:
        tail = text.rstrip()[-40:]
        return any(found.end() == len(tail) for found in self.find(tail))

    def cover(self, text: str) -> bool:
        """Whether the text is nothing but these phrases and punctuation."""
        return not any(character.isalnum() for character in self.blank(text))

    def make_up(self, text: str, gaps: str) -> bool:
        """Whether the text is nothing but these phrases and the characters of `gaps`."""
        position = 0
        while position < len(text):
            phrase = self.at(text, position)
            if not phrase and text[position] not in gaps:
                return False
            position += len(phrase) or 1
        return True

    def blank(self, text: str, filler: str = " ") -> str:
        """The text with these phrases turned to spaces, so that offsets still hold."""
        return self._pattern.sub(lambda m: m[0] if m[0] in self._look_alikes else filler * len(m[0]), text)


def _bounded(phrase: str) -> str:
    # \b is no use beside Chinese, where every character counts as part of a word.
    first, rest = re.escape(phrase[0]), re.escape(phrase[1:])
    before = f"(?<![a-z']{first})" if "a" <= phrase[0] <= "z" else ""
    after = "(?![a-z]|'[a-z])" if "a" <= phrase[-1] <= "z" else ""
    return first + before + rest + after


class Lexicon:
    """Every pack's word lists in every language. `lexicon["yes", "filler"]` is the two lists as one."""

    def __init__(self, lists: Mapping[str, list[str]]) -> None:
        self.lists = lists
        self._compiled: dict[str | tuple[str, ...], Words] = {}

    def __getitem__(self, names: str | tuple[str, ...]) -> Words:
        if names not in self._compiled:
            wanted = (names,) if isinstance(names, str) else names
            self._compiled[names] = Words(phrase for name in wanted for phrase in self.lists.get(name, ()))
        return self._compiled[names]
