"""Where a second request begins, and where what follows is only a reason or a story."""

from collections.abc import Callable, Collection, Iterator

from storeops.language.text import BREAK, is_han
from storeops.understanding.embedded.ranker import Hashes, Lesson, Ranker, rows
from storeops.understanding.embedded.sentence import Sentence

Rank = Callable[[str], list[tuple[str, float]]]
_LABELS = (("one request",), ("two requests",))
_MOST_CUTS, _LEAST_TOKENS = 5, 2
_LIKELY = 0.6


class Splitter:
    def __init__(self, rank: Rank, requests: Collection[str], openers: Collection[str]) -> None:
        """`requests` are the intents that ask for something, and `openers` the words that begin a second one."""
        self._rank, self._requests, self._openers = rank, requests, openers

    def parts(self, ranker: Ranker, sentence: Sentence) -> list[Sentence]:
        tried = [(ranker.probabilities(features, _LABELS)[0, 1], cut) for cut, features in self._cuts(sentence)]
        odds, cut = max(tried, default=(0, 0))
        if odds < _LIKELY:
            return [sentence]
        return [sentence.part(0, cut), *self.parts(ranker, sentence.part(cut, len(sentence.text)))]

    def lessons(self, sentence: Sentence, second_from: int | None) -> Iterator[Lesson]:
        for cut, features in self._cuts(sentence):
            is_there = second_from is not None and not any(
                map(str.isalnum, sentence.text[min(cut, second_from) : max(cut, second_from)])
            )
            if is_there or second_from is None:
                yield Lesson(features, _LABELS, [int(is_there)])

    def _cuts(self, sentence: Sentence) -> Iterator[tuple[int, Hashes]]:
        keys = sentence.keys
        places = [at for at in range(_LEAST_TOKENS, len(keys) - _LEAST_TOKENS + 1) if self._may_begin(keys, at)]
        for at in places[:_MOST_CUTS]:
            cut = sentence.tokens[at].start
            left, right = sentence.part(0, cut), sentence.part(cut, len(sentence.text))
            first, first_odds = self._rank(left.pattern.strip(" ,;.。"))[0]
            second, second_odds = self._rank(right.pattern)[0] if first in self._requests else ("", 0)
            if second not in self._requests:
                continue
            whole, whole_odds = self._rank(sentence.pattern)[0]
            sure = [min(int(odds * 10), 9) for odds in (first_odds, second_odds, whole_odds)]
            beside = [key.startswith("{") for key in (keys[at - 1], keys[at + 1])]
            same, named = first == second, [any(t.is_name for t in part.things) for part in (left, right)]
            yield cut, rows([
                "cut", f"cut {keys[at - 1]}", f"cut> {keys[at]}", f"cut> {keys[at : at + 2]}", f"first {first}",
                f"cut< {keys[at - 2 : at]}", f"second {second}", f"both {first} {second}", f"same {same} {named}",
                f"whole {whole == first} {whole == second}", f"sure< {sure[0]}", f"sure> {sure[1]}",
                f"sure {min(sure[:2])} {same}", f"sure= {sure[2]} {same}", f"sizes {min(at, 5)} {len(keys[at:][:5])}",
                f"between {keys[at - 1]} {keys[at]} {keys[at + 1]}", f"things {beside} {keys[at]}",
            ])  # fmt: skip

    def _may_begin(self, keys: list[str], at: int) -> bool:
        is_opener = keys[at] in self._openers or " ".join(keys[at : at + 2]) in self._openers
        # A word or two before a comma, "yes," or 能不能, is no request.
        before = sum(_LEAST_TOKENS if "{" in key else 0.5 if is_han(key) else key.isalnum() for key in keys[:at][:8])
        return before >= _LEAST_TOKENS and keys[at] != BREAK and (keys[at - 1] in (BREAK, "?") or is_opener)
