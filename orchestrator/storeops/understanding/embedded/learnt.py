"""All that the embedded interpreter learns from the packs' examples, trained once and then read from the cache."""

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO

import numpy as np

from storeops.core.settings.embedded import EmbeddedSettings
from storeops.language.vocabulary import Vocabulary
from storeops.understanding.embedded.cache import ModelCache
from storeops.understanding.embedded.classifier import EmbeddedClassifier, Examples
from storeops.understanding.embedded.forms import Forms
from storeops.understanding.embedded.ranker import Ranker
from storeops.understanding.embedded.splitting import Splitter
from storeops.understanding.finding import Finder

progress = logging.getLogger("storeops.training")
_METHOD = ("../examples", "filling", "forms", "lessons", "names", "ranker", "sentence", "spans", "splitting")


@dataclass(frozen=True)
class Learnt:
    ranker: Ranker
    patterns: Examples
    """What the classifier of intents is trained on. Reviews add to these, and leave the rest alone."""
    openers: list[str]

    def write(self, file: IO[bytes]) -> None:
        listed = json.dumps([self.patterns, self.openers]).encode()
        np.savez(file, weights=self.ranker.weights, listed=np.frombuffer(listed, np.uint8))

    @classmethod
    def read(cls, file: IO[bytes]) -> "Learnt":
        with np.load(file, allow_pickle=False) as saved:
            return cls(Ranker(saved["weights"]), *json.loads(saved["listed"].tobytes()))


def learn(
    files: Mapping[str, Sequence[str]],
    forms: Forms,
    finder: Finder,
    vocabulary: Callable[[], Vocabulary],
    settings: EmbeddedSettings,
) -> Learnt:
    cache = ModelCache(settings)
    path = cache.path(_METHOD, files, forms.outline, settings.outside_share)
    if learnt := cache.load(path, Learnt.read):
        return learnt
    from storeops.understanding.embedded.lessons import Lessons

    progress.info("Learning from the examples, which is done once: reading them (1/3)")
    lessons = Lessons(files, forms, finder)
    patterns, openers = lessons.patterns(), lessons.openers()
    progress.info("Learning what is asked for (2/3)")
    with ThreadPoolExecutor(1) as beside:  # An SVM is fitted outside the interpreter's lock.
        classifier = beside.submit(EmbeddedClassifier(patterns, settings).warm)
        of_parts = lessons.for_ranker(vocabulary())
    progress.info("Learning names, figures and their roles (3/3)")
    of_splitting = lessons.of_splitting(Splitter(classifier.result().rank, forms.requests, openers))
    learnt = Learnt(Ranker.trained([*of_parts, *of_splitting]), patterns, openers)
    cache.save(path, learnt)
    return learnt
