"""Where names begin and end, known or not, and which words point back at something: a label for each token."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from random import Random

import numpy as np

from storeops.language.mention import Mention, Strength
from storeops.language.text import BREAK, is_han
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.slot import EARLIER
from storeops.sdk.utterance import Utterance, choose_among
from storeops.understanding.embedded.ranker import Hashes, Lesson, Ranker, rows
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence, Thing, Token, tokens_in
from storeops.understanding.finding import Finder

_LABELS = (("token: talk",), ("token: name",), ("token: earlier",))
_TALK, _NAME, _EARLIER = range(3)
_LIKELY, _POSSIBLE, _UNLIKELY = 0.6, 0.2, 0.12
_RARE, _SHARE_HIDDEN = 3, 0.5
_MOST_LOOKED_UP, _LONGEST_COUNT = 12, 2
Flagged = tuple[int, int, str]


def lesson(sentence: Sentence, figures: Sequence[Mention], vocabulary: Vocabulary, random: Random) -> Lesson:
    """An example has no catalogue, so chance decides how much of each name one would have found."""
    tokens = tokens_in(sentence.text)
    flagged = [(figure.start, figure.end, figure.kind) for figure in figures]
    right = [_TALK] * len(tokens)
    for thing in sentence.things:
        inside = [at for at, token in enumerate(tokens) if thing.start <= token.start < thing.end]
        if thing.is_name or thing.kinds[0] == EARLIER:
            right[inside[0] : inside[-1] + 1] = [_NAME if thing.is_name else _EARLIER] * len(inside) if inside else []
        chance = random.random() if thing.is_name and inside else 1
        if chance < 0.45:
            flagged.append((thing.start, thing.end, "whole" if chance < 0.25 else "part"))
        elif chance < 0.7:
            first = random.choice(inside)
            last = random.choice([inside[-1], random.choice([at for at in inside if at >= first])])
            flagged.append((tokens[first].start, tokens[last].end, "part"))
        elif not thing.is_name and thing.kinds[0] != EARLIER:
            flagged.append((thing.start, thing.end, thing.kinds[0]))
    if tokens and random.random() < 0.08:  # Some product has an everyday word in its name.
        at = random.randrange(len(tokens))
        last = min(at + is_han(tokens[at].key), len(tokens) - 1)
        flagged += [(tokens[at].start, tokens[last].end, "part")] * (right[at] == right[last] == _TALK)
    own = [label != _NAME for label in right]
    # Rare words are often hidden, or each would be learnt by heart and nothing be learnt of new ones.
    rare = [t for t in tokens if t.key.isalpha() and vocabulary.uses(sentence.text[t.start : t.end]) < _RARE]
    hidden = {token for token in rare if vocabulary.is_rich and random.random() < _SHARE_HIDDEN}
    return Lesson(_features(sentence.text, tokens, flagged, vocabulary, own, hidden), _LABELS, right)


class NameTagger:
    def __init__(self, ranker: Ranker, vocabulary: Vocabulary, name_kinds: Collection[str]) -> None:
        self._ranker, self._vocabulary, self._kinds = ranker, vocabulary, tuple(name_kinds)

    def sentence(self, said: Utterance, finder: Finder) -> Sentence:
        tokens = tokens_in(said.text)
        if not tokens:
            return Sentence(said.text, [])
        names = [m for m in said.mentions if m.kind in self._kinds]
        others = choose_among(m for m in said.readings if m.kind not in self._kinds)
        flagged = [(m.start, m.end, m.kind) for m in others]
        flagged += [(m.start, m.end, "whole" if m.strength is Strength.EXACT else "part") for m in names]
        features = _features(said.text, tokens, flagged, self._vocabulary, [False] * len(tokens))
        odds = self._ranker.probabilities(features, _LABELS)

        def is_believed(name: Mention) -> bool:
            first = bisect_right(tokens, name.start, key=lambda token: token.end)
            own = odds[first : bisect_left(tokens, name.end, key=lambda token: token.start), _NAME].tolist()
            return name.strength is Strength.EXACT or max(own, default=1) > _UNLIKELY

        names = list(filter(is_believed, names))
        figures = [m for m in said.mentions if m.kind not in self._kinds]
        # An everyday word that is also part of a name needs less to be taken for one.
        weak = {
            at for m in said.readings if m.kind in self._kinds and not m.text.isdigit() for at in range(m.start, m.end)
        }
        # So does a word that no example has, which is better asked about than passed over.
        weak |= {
            token.start
            for token in tokens
            if self._vocabulary.is_rich
            and token.key.isalpha()
            and token.key.isascii()
            and not self._vocabulary.uses(said.text[token.start : token.end])
        }
        least = [_UNLIKELY * 2 if token.start in weak else _LIKELY for token in tokens]
        is_name = odds[:, _NAME] > least
        # Chinese has no spaces to show where a name ends, so a sure character takes its likely neighbours with it.
        is_likely = (odds[:, _NAME] > _POSSIBLE) & [is_han(token.key) and not names for token in tokens]
        for _ in range(2):
            is_name |= is_likely & (np.r_[is_name[1:], False] | np.r_[False, is_name[:-1]])
        for start, end in list(_runs(tokens, list(is_name)))[:_MOST_LOOKED_UP]:
            names, figures = self._with_run(said, finder, start, end, names, figures)
        # Less likely words are a name, or the rest of one, if there is a thing of that name.
        for start, end in list(_runs(tokens, list(odds[:, _NAME] > _POSSIBLE)))[:_MOST_LOOKED_UP]:
            is_new = end - start > 1 and not any(m.overlaps(start, end) for m in (*names, *figures))
            found = finder.resolve(said.original[start:end], self._kinds) if is_new else None
            if found and (found.is_resolved or found.is_ambiguous) and not found.is_guess:
                names = [*names, found.changed(start=start, end=end)]
        names, figures = self._with_sizes(said, finder, names, figures)
        things = [self._thing(said, m, is_name=m in names) for m in (*names, *figures)]
        for start, end in _runs(tokens, list(odds[:, _EARLIER] > 0.5)):
            is_figure = any(m.start <= start and end <= m.end and m.text[0].isdigit() for m in figures)
            if not is_figure and not any(m.overlaps(start, end) for m in names):
                things = [t for t in things if t.end <= start or end <= t.start] + [Thing(start, end, (EARLIER,))]
        taken = {at for thing in things for at in range(thing.start, thing.end)}
        passed_over = (
            own for token, own in zip(tokens, odds[:, _NAME].tolist(), strict=True) if token.start not in taken
        )
        return Sentence(said.text, sorted(things), max(passed_over, default=0))

    def _with_run(
        self, said: Utterance, finder: Finder, start: int, end: int, names: list[Mention], figures: list[Mention]
    ) -> tuple[list[Mention], list[Mention]]:
        """Take a run of words as one name, unless what was found in it is the better reading."""
        inside = [name for name in names if name.overlaps(start, end)]
        cut = [m for m in figures if m.overlaps(start, end) and not (start <= m.start and m.end <= end)]
        start = min([max([start, *(m.end for m in cut if m.start <= start)]), *(name.start for name in inside)])
        end = max([min([end, *(m.start for m in cut if m.end >= end)]), *(name.end for name in inside)])
        words = said.original[start:end].strip()
        if len(words) < 2 - is_han(words) or any(m.start <= start and end <= m.end for m in (*inside, *figures)):
            return names, figures
        found = finder.resolve(words, self._kinds)
        covered = [m for m in figures if m.overlaps(start, end)]
        if found and found.is_guess and len({name.kind for name in inside}) > 1:
            return names, figures
        if not (found and (found.is_resolved or found.is_ambiguous)) or (found.is_guess and len(words) < 2):
            spare = len(words) - sum(len(name.text) for name in inside)
            is_whole = any(name.strength is Strength.EXACT for name in inside)
            if len(inside) > 1 or (inside and covered) or (is_whole and spare < 2) or len(words) < 2:
                return names, figures
            found = Mention(kind=found.kind if found and found.candidates else UNKNOWN, text=words)
        start = said.original.index(words, start)
        name = found.changed(start=start, end=start + len(words))
        return [*(m for m in names if m not in inside), name], [m for m in figures if m not in covered]

    def _with_sizes(
        self, said: Utterance, finder: Finder, names: list[Mention], figures: list[Mention]
    ) -> tuple[list[Mention], list[Mention]]:
        """A figure beside a name that fits several things is its size, if together they fit one.

        A bare number before a name is always how many.
        """
        for name in [name for name in names if name.is_ambiguous][:_MOST_LOOKED_UP]:
            before = [m for m in figures if 0 <= name.start - m.end <= 1 and not m.text.isdigit()]
            for size in (*(m for m in figures if 0 <= m.start - name.end <= 1), *before):
                start, end = min(size.start, name.start), max(size.end, name.end)
                found = finder.resolve(said.original[start:end], (name.kind,))
                if found and found.is_resolved and not found.is_guess:
                    names = [found.changed(start=start, end=end) if m is name else m for m in names]
                    figures = [m for m in figures if m is not size]
                    break
        return names, figures

    def _thing(self, said: Utterance, mention: Mention, *, is_name: bool) -> Thing:
        there = (m for m in said.readings if (m.start, m.end) == (mention.start, mention.end))
        alike = (m.kind for m in there if m.strength or len(m.text) > _LONGEST_COUNT)
        return Thing(mention.start, mention.end, tuple(dict.fromkeys([mention.kind, *alike])), is_name)


def _runs(tokens: Sequence[Token], is_inside: Sequence[bool]) -> Iterator[tuple[int, int]]:
    first = None
    for at, token in enumerate([*tokens, Token(BREAK, 0, 0)]):
        if token.key != BREAK and is_inside[at]:
            first = at if first is None else first
        elif first is not None:
            yield tokens[first].start, tokens[at - 1].end
            first = None


def _features(
    text: str,
    tokens: Sequence[Token],
    flagged: Sequence[Flagged],
    vocabulary: Vocabulary,
    is_counted: Sequence[bool],
    hidden: Collection[Token] = (),
) -> Hashes:
    """A token that `is_counted` is one of the vocabulary's own, which a new message's never is."""
    flag_at = {at: flag for start, end, flag in flagged for at in range(start, end)}
    words = ["^", "^", *(f"{text}{token.start}" if token in hidden else token.key for token in tokens), "$", "$"]
    flags = ["", "", *(flag_at.get(token.start, "") for token in tokens), "", ""]
    spelt = [BREAK, *(BREAK if t.key == BREAK else text[t.start : t.end] for t in tokens), BREAK]
    counted = [True, *is_counted, True]
    pairs = [
        _band(vocabulary.uses_of_pair(spelt[at], spelt[at + 1]) - (any(is_counted) and counted[at] and counted[at + 1]))
        for at in range(len(tokens) + 1)
    ]
    has_name = "whole" in flags or "part" in flags

    def of(at: int) -> list[str]:
        a, b, word, c, d = words[at : at + 5]
        before, flag, after = flags[at + 1 : at + 4]
        is_chinese = is_han(spelt[at + 1])
        uses = f"{is_chinese}{_band(vocabulary.uses(spelt[at + 1]) - is_counted[at])}"
        usual = f"{is_chinese}{pairs[at]}{pairs[at + 1]}"
        return [
            f"w {word}", f"b {b}", f"c {c}", f"bw {b} {word}", f"wc {word} {c}", f"ab {a} {b}", f"cd {c} {d}",
            f"a {a}", f"d {d}", f"bc {b} {c}", f"f {flag} {has_name}", f"fff {before} {flag} {after}",
            f"u {uses} {flag}", f"uf {uses} {before} {flag} {after}", f"p {usual} {flag}", f"wf {word} {flag}",
            f"pf {usual} {before} {after}", f"fw {before} {word}", f"wa {word} {after}",
            f"e {word if tokens[at] in hidden else spelt[at + 1][-3:]}",
        ]  # fmt: skip

    return rows(*map(of, range(len(tokens))))


def _band(uses: int) -> int:
    return sum(uses >= least for least in (1, 3, 10, 50))
