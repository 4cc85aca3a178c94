"""What an encoder is taught, what is held out from it, and whether it is then put in use."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.special import log_softmax

from storeops.core.errors import InvalidInput
from storeops.core.settings.embedded import EmbeddedSettings
from storeops.language.vocabulary import Vocabulary
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from storeops.understanding.embedded.forms import FOLLOW_UP, Forms
from storeops.understanding.embedded.learnt import learn
from storeops.understanding.embedded.lessons import Lessons
from storeops.understanding.embedded.names import TOKEN
from storeops.understanding.embedded.ranker import Lesson, Ranker, Subject, rows
from storeops.understanding.embedded.sentence import Sentence
from storeops.understanding.examples import ANY_SKILL, talk_in
from storeops.understanding.finding import Finder
from storeops.understanding.reviews import Taught
from storeops.understanding.tuned.encoder import TEMPERATURES, Encoder
from storeops.understanding.tuned.mixing import TunedRanker
from storeops.understanding.tuned.pieces import INTENT
from storeops.understanding.tuned.shelf import Shelf

Files = Mapping[str, Sequence[str]]
_ONE_IN, _REVIEW_WEIGHT = 25, 5
_TRIED_TEMPERATURES = np.linspace(0.7, 3, 24).tolist()


class Material(NamedTuple):
    files: Files
    taught: Taught
    forms: Forms
    finder: Finder


class Drill(NamedTuple):
    """All that one sentence teaches, in one pass."""

    sentence: Sentence
    lessons: list[tuple[Subject, Lesson]]


class Verdict(NamedTuple):
    hits: dict[str, list[bool]]
    """For each contender, which held-out examples it has wholly right."""
    is_better: bool


class Tuning:
    def __init__(self, material: Material, settings: EmbeddedSettings) -> None:
        files, taught, self._forms, self._finder = material
        self._settings, self.shelf = settings, Shelf(settings)
        self._kept = _drawn(files, held_out=False)
        for intent, lines in taught.lines.items():
            self._kept.setdefault(intent, []).append("\n".join(lines))
        self._vocabulary = Vocabulary.of(talk_in("\n".join(file for each in self._kept.values() for file in each)))
        self._intents = sorted({*self._forms.intents, OUT_OF_SCOPE})
        self._held_out = self._drills(_drawn(files, held_out=True))
        if not self._held_out:
            raise InvalidInput("There are too few examples to hold any out and judge an encoder by. Write more.")
        reviewed = [(Sentence(pattern, []), intent) for pattern, intent in taught.patterns.items()]
        self.drills = [
            *self._drills(self._kept),
            *[Drill(sentence, [self._of_intent(sentence, intent)]) for sentence, intent in reviewed] * _REVIEW_WEIGHT,
        ]

    def judge(self, draft: Path) -> Verdict:
        """Calibrate the encoder in `draft`, and adopt it if it beats each alternative."""
        encoder = Encoder(draft)
        encoder.temperatures = self._temperatures(encoder)
        (draft / TEMPERATURES).write_text(json.dumps(encoder.temperatures), "utf-8")
        # The linear models in use have seen the held-out examples, so others stand in for them.
        learnt = learn(self._kept, self._forms, self._finder, lambda: self._vocabulary, self._settings)
        classifier = EmbeddedClassifier(learnt.patterns, self._settings)
        rankers = {"with no encoder": learnt.ranker}
        if in_use := self.shelf.in_use(self._forms.outline):
            rankers["with the encoder in use"] = TunedRanker(learnt.ranker, in_use)
        rankers["with the new encoder"] = TunedRanker(learnt.ranker, encoder)
        hits = {
            name: [all(_is_right(*each, ranker, classifier) for each in drill.lessons) for drill in self._held_out]
            for name, ranker in rankers.items()
        }
        *others, own = map(sum, hits.values())
        if is_better := own > max(others):
            self.shelf.adopt(draft, self._forms.outline)
        return Verdict(hits, is_better)

    def _drills(self, files: Files) -> list[Drill]:
        lessons, drills = Lessons(files, self._forms, self._finder), dict[str, Drill]()
        for marked in (marked for line in lessons.lines for marked in line if marked.sentence.tokens):
            drill = drills.setdefault(marked.sentence.text, Drill(marked.sentence, []))
            if (intent := FOLLOW_UP if marked.example.is_follow_up else marked.example.intent) != ANY_SKILL:
                drill.lessons.append(self._of_intent(marked.sentence, intent))
        for lesson in lessons.for_ranker(self._vocabulary) if drills else ():
            if lesson.subject and lesson.subject.sentence.text in drills:
                drills[lesson.subject.sentence.text].lessons.append((lesson.subject, lesson))
        return [drill for drill in drills.values() if any(subject.kind != TOKEN for subject, _ in drill.lessons)]

    def _of_intent(self, sentence: Sentence, intent: str) -> tuple[Subject, Lesson]:
        right = self._intents.index(intent if intent in self._intents else OUT_OF_SCOPE)
        return Subject(INTENT, sentence), Lesson(rows([]), tuple((name,) for name in self._intents), [right])

    def _temperatures(self, encoder: Encoder) -> dict[str, float]:
        """For each kind of question, the one under which the held-out answers are likeliest."""
        fits = defaultdict(list)
        for subject, lesson in (each for drill in self._held_out for each in drill.lessons):
            tried = encoder.scores(subject, lesson.labels) / np.array(_TRIED_TEMPERATURES)[:, None, None]
            fits[subject.kind].append(log_softmax(tried, axis=2)[:, range(len(lesson.right)), lesson.right].sum(axis=1))
        return {kind: _TRIED_TEMPERATURES[np.sum(own, axis=0).argmax()] for kind, own in fits.items()}


def _is_right(subject: Subject, lesson: Lesson, ranker: Ranker, classifier: EmbeddedClassifier) -> bool:
    if subject.kind == INTENT:
        pattern = subject.sentence.pattern
        return (ranker.reranked(pattern, classifier.rank(pattern))[0][0],) == lesson.labels[lesson.right[0]]
    return list(ranker.probabilities(lesson.features, lesson.labels, subject).argmax(axis=1)) == list(lesson.right)


def _drawn(files: Files, *, held_out: bool) -> dict[str, list[str]]:
    """By checksum, so that no encoder, earlier or later, has seen what is held out."""

    def part(file: str) -> str:
        return "\n".join(line for line in file.splitlines() if (crc32(line.encode()) % _ONE_IN == 0) == held_out)

    return {intent: list(map(part, own)) for intent, own in files.items()}
