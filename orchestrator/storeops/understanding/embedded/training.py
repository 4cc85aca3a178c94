"""Fitting and calibrating a model. This alone needs scikit-learn, which is slow to import."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn.svm import LinearSVC

from storeops.sdk.classifier import OUT_OF_SCOPE, Embedder
from storeops.understanding.embedded.calibration import calibrate
from storeops.understanding.embedded.features import Floats, Grams, Vocabulary, grams_of, tokens_of
from storeops.understanding.embedded.model import Model, Scorer
from storeops.understanding.embedded.spelling import Speller
from storeops.understanding.embedded.variants import Variants

_FOLDS, _FOLDS_OF_MANY = 5, 30
_ENOUGH_HELD_OUT, _FEWEST_HELD_OUT = 1500, 600
_ENOUGH_EXAMPLES = 30
_HEAD_START = 0.4

# liblinear has one random generator for the whole process, so two fits at once would not be repeatable.
_fitting = threading.Lock()


@dataclass(frozen=True)
class _Example:
    label: int
    tokens: list[str]
    grams: Grams
    variants: list[Grams]
    embedding: Floats


def train(
    examples: Mapping[str, Sequence[str]],
    held_out: Mapping[str, Sequence[str]],
    embedder: Embedder | None,
    outside_share: float,
) -> Model:
    """Calibrates on `held_out` or, if that is empty, by cross-validation."""
    intents = [OUT_OF_SCOPE, *sorted(examples.keys() - {OUT_OF_SCOPE})]
    prepared = _prepare(examples, intents, embedder)
    # A blank message is out of scope. This also gives a lone intent something to differ from.
    prepared.append(_Example(0, [], grams_of([]), [], np.zeros_like(prepared[0].embedding)))
    if held_out:
        scorer = _fit(prepared)
        trials = [(scorer, example) for example in _prepare(held_out, intents, embedder)]
    elif len(prepared) >= _FOLDS_OF_MANY * _FEWEST_HELD_OUT:
        # So small a part is not missed, and a second fit would double the wait for a first answer.
        trials = _cross_validation(prepared, _FOLDS_OF_MANY, enough=1, kept_whole=_ENOUGH_EXAMPLES)
        scorer = trials[0][0]
    else:
        scorer, trials = _fit(prepared), _cross_validation(prepared, _FOLDS, enough=_ENOUGH_HELD_OUT, kept_whole=1)
    scores = np.array([tried.scores(example.grams, example.embedding) for tried, example in trials])
    labels = np.array([example.label for _, example in trials])
    speller = Speller.of(example.tokens for example in prepared)
    return Model(intents, speller, scorer, calibrate(scores, labels, outside_share))


def _prepare(examples: Mapping[str, Sequence[str]], intents: list[str], embedder: Embedder | None) -> list[_Example]:
    """An intent that is not among `intents` counts as out of scope."""
    tokenised = {intent: [tokens_of(text) for text in examples[intent]] for intent in examples}
    variants = Variants(tokenised)
    prepared = []
    for intent, texts in examples.items():
        label = intents.index(intent) if intent in intents else 0
        embeddings = embedder.embed(texts) if embedder else np.zeros((len(texts), 0), np.float32)
        for tokens, embedding in zip(tokenised[intent], embeddings, strict=True):
            varied = [grams_of(variant) for variant in variants.of(intent, tokens)]
            prepared.append(_Example(label, tokens, grams_of(tokens), varied, embedding))
    return prepared


def _cross_validation(
    examples: list[_Example], folds: int, *, enough: int, kept_whole: int
) -> list[tuple[Scorer, _Example]]:
    """Examples, each with a scorer that never saw it. No intent of `kept_whole` examples or fewer lends any."""
    sizes = Counter(example.label for example in examples)
    # Dealt out intent by intent, so that every fold leaves each intent some.
    dealt = sorted(Random(0).sample(examples, len(examples)), key=lambda example: example.label)
    trials: list[tuple[Scorer, _Example]] = []
    for fold in range(folds):
        held = {n for n in range(fold, len(dealt), folds) if sizes[dealt[n].label] > kept_whole}
        if held and len(trials) < enough:
            scorer = _fit([example for n, example in enumerate(dealt) if n not in held])
            trials += [(scorer, dealt[n]) for n in sorted(held)]
    return trials


def _fit(examples: list[_Example]) -> Scorer:
    # Made-up names stay out of the vocabulary, as real unknown ones do.
    vocabulary = Vocabulary.of([example.grams for example in examples])
    width = len(vocabulary.keys)
    rows = [(example, grams) for example in examples for grams in (example.grams, *example.variants)]
    n_grams = csr_matrix(vocabulary.vectors([grams for _, grams in rows]), shape=(len(rows), width))
    embeddings = csr_matrix(np.array([example.embedding for example, _ in rows]))
    labels = np.array([example.label for example, _ in rows])
    shortfall = _shortfall(np.bincount([example.label for example in examples]))
    # A tighter tolerance takes longer and is no more accurate.
    svm = LinearSVC(C=3, tol=0.3, dual=True, random_state=0)
    with _fitting:
        svm.fit(hstack([n_grams, embeddings]), labels, sample_weight=shortfall[labels] ** 1.5)
    # Given two classes, scikit-learn returns the second one's weights alone.
    signs = [-1, 1] if len(svm.classes_) == 2 else 1
    weights = np.ascontiguousarray(svm.coef_.T * signs, np.float32)
    bias = np.asarray(svm.intercept_ * signs, np.float32)
    # An SVM draws its boundary too tightly round an intent with few examples, so that one gets a head start.
    bias[1:] += _HEAD_START * np.log(shortfall[1:])
    return Scorer(vocabulary, weights[:width], weights[width:], bias)


def _shortfall(sizes: NDArray[np.intp]) -> NDArray[np.float64]:
    """By what factor, up to three, each intent has too few examples to hold its own against the others."""
    enough = min(float(np.median(sizes)) / 3, _ENOUGH_EXAMPLES)
    return np.clip(enough / sizes, 1, 3)
