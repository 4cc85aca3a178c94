"""The interpreter that needs no key and no download. Its job is to be right when it is sure, and to ask when not."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from storeops.core.settings.embedded import EmbeddedSettings
from storeops.dialogue import commands as c
from storeops.dialogue.commands import Command, Span
from storeops.language.text import BREAK, is_han, units
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.classifier import Classification
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from storeops.understanding.embedded.forms import FOLLOW_UP, PICK, Forms
from storeops.understanding.embedded.learnt import Learnt
from storeops.understanding.embedded.names import NameTagger
from storeops.understanding.embedded.readings import Candidacy, Readings
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence
from storeops.understanding.embedded.splitting import Splitter
from storeops.understanding.interpreter import DOCUMENTS, Hearing, Interpretation
from storeops.understanding.repeats import Repeats

SOURCE, _HANDOFF = "embedded", "handoff"
_OFFERED, _LEAST_OFFERED = 3, 0.03
_WORTH_A_SEARCH, _LIKELY = 0.15, 0.8
_WITH_FEW_EXAMPLES = 0.6
_GUESSED, _ENDS = 0.3, " .?!。"


class EmbeddedInterpreter:
    """Threads may share it. `reviewed` gives the intent of patterns that a person has settled."""

    def __init__(
        self,
        learnt: Learnt,
        classifier: EmbeddedClassifier,
        forms: Forms,
        vocabulary: Callable[[], Vocabulary],
        settings: EmbeddedSettings,
        reviewed: Mapping[str, str],
    ) -> None:
        self.classifier, self._ranker, self._forms = classifier, learnt.ranker, forms
        self._vocabulary, self._settings, self._reviewed = vocabulary(), settings, reviewed
        self._taught: dict[str, list[str]] = {}
        for intent, patterns in learnt.patterns.items():
            for pattern in patterns:
                self._taught.setdefault(pattern.rstrip(_ENDS), []).append(intent)
        self._tagger = NameTagger(learnt.ranker, self._vocabulary, forms.name_kinds)
        self._splitter = Splitter(self.rank, forms.requests, learnt.openers)
        self._repeats = Repeats()

    def rank(self, pattern: str) -> list[tuple[str, float]]:
        if pattern in self._reviewed:
            return [(self._reviewed[pattern], 1.0)]
        ranking, taught = self.classifier.rank(pattern), self._taught.get(pattern.rstrip(_ENDS))
        if not taught:
            return ranking
        # A word that longer requests share, "cancel", would else be outvoted where it is an example on its own.
        mixed = (
            (intent, _GUESSED * odds + (1 - _GUESSED) * taught.count(intent) / len(taught)) for intent, odds in ranking
        )
        return sorted(mixed, key=lambda pair: -pair[1])

    def interpret(self, hearing: Hearing) -> Interpretation:
        if self.classifier.has_embedder:  # An answer made while that was down must not outlast the outage.
            return self._interpret(hearing)
        return self._repeats.answer("", hearing, lambda: self._interpret(hearing))

    def _interpret(self, hearing: Hearing) -> Interpretation:
        sentence = self._tagger.sentence(hearing.said, hearing.finder)
        whole = self._weighed(hearing, sentence)
        is_new = whole[0].intent not in (FOLLOW_UP, PICK) or not hearing.stack.is_open
        parts = self._splitter.parts(self._ranker, sentence) if is_new else [sentence]
        each = [self._weighed(hearing, part) for part in parts] if parts[1:] else [whole]
        if len(each) > 1 and (_is_one_job(hearing, parts, each) or not all(map(self._stands_alone, parts, each))):
            each = [whole]
        best = [readings[0] for readings in each]
        confidence = round(min(reading.confidence for reading in best), 3)
        commands = [_sure_by(command, confidence) for reading in best for command in reading.commands]
        rivals = _starts([reading for reading in whole if reading.odds >= _LEAST_OFFERED])[:_OFFERED]
        is_sure = all(map(self._is_sure, best))
        if not is_sure and rivals and best[0].intent not in (FOLLOW_UP, PICK):
            commands = [c.Clarify(tuple(rivals))]
        elif not is_sure and not _owns_up(best[0]):
            commands = [c.Clarify(tuple(rivals))] if not hearing.stack.is_open else []
        by = Classification(
            intent=best[0].intent if best[0].intent in hearing.stack.skills else None,
            confidence=confidence,
            rival=next((reading.intent for reading in whole[1:2] if not is_sure), None),
            source=SOURCE,
        )
        is_shaky = not is_sure or by.intent is None or any(t.kinds[0] == UNKNOWN for t in sentence.things)
        return Interpretation(
            commands,
            by,
            [*(span for reading in best for span in reading.remarks), *_not_believed(hearing, sentence)],
            pattern=sentence.pattern,
            is_plain=is_sure and self._is_plain(hearing, sentence, best),
            may_ask_documents=is_shaky and any(r.intent == DOCUMENTS and r.odds > _WORTH_A_SEARCH for r in whole),
        )

    def as_skill(self, hearing: Hearing, skill: str) -> tuple[Sequence[Command], Sequence[Span]]:
        """The commands and the remarks of a message whose skill is already known."""
        return self._repeats.answer(skill, hearing, lambda: self._as_skill(hearing, skill))

    def _as_skill(self, hearing: Hearing, skill: str) -> tuple[Sequence[Command], Sequence[Span]]:
        sentence = self._tagger.sentence(hearing.said, hearing.finder)
        reading = self._readings(hearing, sentence).as_intent(skill)
        return reading.commands, [*reading.remarks, *_not_believed(hearing, sentence)]

    def _readings(self, hearing: Hearing, sentence: Sentence) -> Readings:
        start, end = len(sentence.text) - len(sentence.text.lstrip()), len(sentence.text.rstrip(" ,;"))
        words = hearing.said.original[start:end]
        return Readings(self._ranker, self._forms, hearing, sentence, words, self._vocabulary.is_rich)

    def _weighed(self, hearing: Hearing, sentence: Sentence) -> list[Candidacy]:
        weighed = self._readings(hearing, sentence).weighed(self.rank(sentence.pattern))
        # A reviewer has settled this wording, with whatever in it looks like a name or a figure.
        is_settled = any(
            pattern in sentence.pattern for pattern in self._reviewed if self._reviewed[pattern] == weighed[0].intent
        )
        return [replace(weighed[0], sureness=1), *weighed[1:]] if is_settled else weighed

    def _is_sure(self, reading: Candidacy) -> bool:
        # A pack with few examples is never sure of every word, and would ask about most messages.
        # Its doubt of what is asked for gets no such allowance.
        leniency = 1 if self._vocabulary.is_rich else _WITH_FEW_EXAMPLES
        return replace(reading, sureness=min(reading.sureness / leniency, 1)).confidence >= self._settings.sure_from

    def _stands_alone(self, part: Sentence, readings: Sequence[Candidacy]) -> bool:
        """A ticket is opened with no yes, and any clause of unknown words looks a little like a call for help."""
        best = readings[0]
        return self._is_sure(best) and bool(best.commands) and (best.intent != _HANDOFF or self._is_all_known(part))

    def _is_plain(self, hearing: Hearing, sentence: Sentence, best: Sequence[Candidacy]) -> bool:
        stack, commands = hearing.stack, [command for reading in best for command in reading.commands]
        if (stack.asked or stack.rivals) and not sentence.stretches:
            return bool(commands)
        if commands == [c.Cancel()] and stack.is_open:
            return len(sentence.stretches) == 1 and not sentence.things and self._is_all_known(sentence)
        is_question = all(isinstance(x, c.Start) and not stack.skills[x.skill].change for x in commands)
        is_accounted = not any(t.kinds[0] == UNKNOWN for t in sentence.things) and len(commands) == 1
        has_remarks = best[0].intent in self._forms.fillable and bool(best[0].remarks)
        return is_question and is_accounted and not has_remarks and self._is_all_known(sentence)

    def _is_all_known(self, sentence: Sentence) -> bool:
        """Whether the examples have each of its words, and in Chinese each character beside a neighbour of its own."""
        for run in sentence.stretches:
            found = [
                BREAK,
                *units(sentence.text[sentence.tokens[run.start].start : sentence.tokens[run.stop - 1].end]),
                BREAK,
            ]
            pairs = [self._vocabulary.uses_of_pair(*pair) for pair in pairwise(found)]
            if not all(
                max(pairs[at : at + 2]) if is_han(unit) else self._vocabulary.uses(unit)
                for at, unit in enumerate(found[1:-1])
            ):
                return False
        return True


def _is_one_job(hearing: Hearing, parts: Sequence[Sentence], each: Sequence[Sequence[Candidacy]]) -> bool:
    """A skill may cover a question beside it, but only one about the same things."""
    known = [{part.text[t.start : t.end] for t in part.things if t.is_name and t.kinds[0] != UNKNOWN} for part in parts]
    if any(one and other and one.isdisjoint(other) for one, other in pairwise(known)):
        return False
    intents = {readings[0].intent for readings in each}
    return any(not intents.isdisjoint(skill.covers) for name, skill in hearing.stack.skills.items() if name in intents)


def _owns_up(reading: Candidacy) -> bool:
    """Its reply names the words that it leaves over and proposes nothing, which helps more than a flat refusal."""
    first = next(iter(reading.commands), None)
    is_likely = isinstance(first, c.Start) and not first.asks_only and reading.odds > _LIKELY
    return isinstance(first, c.Unsupported) or (is_likely and isinstance(reading.commands[-1], c.Unsupported))


def _sure_by(command: Command, confidence: float) -> Command:
    return replace(command, confidence=confidence) if isinstance(command, c.Start) else command


def _starts(readings: Sequence[Candidacy]) -> list[c.Start]:
    """Only whole readings are offered, since a pick leaves no room to own up to anything."""
    return [r.commands[0] for r in readings if len(r.commands) == 1 and isinstance(r.commands[0], c.Start)]


def _not_believed(hearing: Hearing, sentence: Sentence) -> list[Span]:
    """What was found and is taken for everyday words, or for words that point back."""
    kept = {(thing.start, thing.end) for thing in sentence.things}
    return [Span(m.text, "", m.start) for m in hearing.said.mentions if (m.start, m.end) not in kept]
