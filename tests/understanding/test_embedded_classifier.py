"""The embedded classifier on a handful of examples: its answers, its cache and its embedder."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storeops.core.errors import ConfigurationError, ModelError
from storeops.core.settings.embedded import EmbeddedSettings
from storeops.sdk.classifier import Intent, Query
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from storeops.understanding.embedded.features import tokens_of
from storeops.understanding.embedded.spelling import Speller

FRAMES = ["{} {{thing}}", "please {} {{thing}}", "{} it", "can you {} {{thing}}", "{} {{thing}} now", "{}"]
EXAMPLES = {verb: [frame.format(verb) for frame in FRAMES] for verb in ("borrow", "renew", "reserve")}


class Thesaurus:
    """An embedder that knows one synonym."""

    name = "thesaurus"
    down = False

    def embed(self, texts):
        if self.down:
            raise ModelError("The embedder is down.")
        meanings = ["borrow", "renew", "reserve", ""]
        rows = [[word in text.replace("prolong", "renew") for word in meanings].index(True) for text in texts]
        return np.eye(len(meanings), dtype=np.float32)[rows]


@pytest.fixture
def settings(tmp_path):
    return EmbeddedSettings(cache_dir=tmp_path / "cache")


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    return EmbeddedClassifier(EXAMPLES, EmbeddedSettings(cache_dir=tmp_path_factory.mktemp("cache")))


def ask(classifier, pattern, offered=EXAMPLES):
    return classifier.classify(Query(pattern, pattern, tuple(Intent(name, "") for name in offered)))


def cached(settings):
    return set(settings.cache_dir.iterdir())


def test_a_clear_request_gets_its_intent_and_no_rival(classifier):
    answer = ask(classifier, "i want to renew {thing}")
    assert (answer.intent, answer.rival, answer.source) == ("renew", None, "embedded")
    assert answer.confidence > 0.8


def test_a_close_call_names_the_rival_if_it_is_offered(settings):
    twins = {name: [*EXAMPLES[name], *["sort {thing} out"] * 10] for name in ("borrow", "renew")}
    classifier = EmbeddedClassifier(EXAMPLES | twins, settings.model_copy(update={"rival_ratio": 0.2}))
    answer = ask(classifier, "sort {thing} out")
    assert {answer.intent, answer.rival} == {"borrow", "renew"}
    assert ask(classifier, "sort {thing} out", [answer.intent]).rival is None


def test_an_intent_that_is_not_offered_is_out_of_scope(classifier):
    answer = ask(classifier, "renew {thing}", ["borrow", "reserve"])
    assert answer.intent is None
    assert answer.confidence > 0.8


@pytest.mark.parametrize("pattern", ["", "  ", "!!!", "🙂", "\udcff"])
def test_a_message_without_words_is_rejected(classifier, pattern):
    assert ask(classifier, pattern).intent is None


@given(st.text())
def test_any_text_gets_a_probability_for_every_intent_best_first(classifier, text):
    intents, probabilities = zip(*classifier.rank(text), strict=True)
    assert set(intents) == {*EXAMPLES, "oos"}
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1)


def test_a_placeholder_is_one_token_whatever_the_case_and_width():
    assert tokens_of("Don’t把{product}ＯＫ吗？") == ["dont", "把", "{product}", "ok", "吗", "?"]


@pytest.mark.parametrize("typo", ["resreve", "resrve", "reseerve", "reserbe"])
def test_a_word_one_slip_from_a_known_one_is_corrected(typo):
    speller = Speller.of([["reserve", "rest"], ["reserve", "resting"]])
    assert speller.corrected([typo, "rest", "deserve"]) == ["reserve", "rest", "deserve"]


@pytest.mark.parametrize("examples", [{"renew": ["renew it"]}, {"renew": ["renew it"], "borrow": ["lend me"]}])
def test_one_example_is_enough_to_train(examples, settings):
    assert ask(EmbeddedClassifier(examples, settings), "renew it").intent == "renew"


@pytest.mark.parametrize("examples", [{}, {"renew": []}, {"oos": ["hm"]}])
def test_having_no_intent_to_learn_is_an_error(examples, settings):
    with pytest.raises(ConfigurationError, match="needs examples"):
        EmbeddedClassifier(examples, settings)


def test_the_order_of_examples_does_not_matter(classifier, settings):
    backwards = {intent: EXAMPLES[intent][::-1] for intent in reversed(EXAMPLES)}
    assert EmbeddedClassifier(backwards, settings).rank("renew this") == classifier.rank("renew this")


def test_threads_that_train_at_once_get_the_same_model(classifier, tmp_path):
    classifiers = [EmbeddedClassifier(EXAMPLES, EmbeddedSettings(cache_dir=tmp_path / n)) for n in "abcd"]
    with ThreadPoolExecutor(8) as pool:
        rankings = list(pool.map(lambda each: each.rank("renew this"), classifiers * 2))
    assert rankings == [classifier.rank("renew this")] * 8


def test_another_process_answers_from_the_cache_without_scikit_learn(settings):
    ranking = EmbeddedClassifier(EXAMPLES, settings).rank("rennew this")
    program = f"""
import sys
from storeops.understanding.embedded.classifier import EmbeddedClassifier, EmbeddedSettings
print(EmbeddedClassifier({EXAMPLES}, EmbeddedSettings(cache_dir=sys.argv[1])).rank("rennew this"))
assert not {{"sklearn", "scipy"}} & sys.modules.keys()
"""
    printed = subprocess.check_output([sys.executable, "-c", program, settings.cache_dir], text=True)
    assert printed.strip() == str(ranking)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"junk", lambda data: data[:-500], lambda data: data[:900] + data[:899:-1]],
)
def test_a_damaged_cache_is_replaced(settings, damage):
    ranking = EmbeddedClassifier(EXAMPLES, settings).rank("renew this")
    (path,) = cached(settings)
    size = path.stat().st_size
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert EmbeddedClassifier(EXAMPLES, settings).rank("renew this") == ranking
    assert path.read_bytes() != damaged
    assert path.stat().st_size == size


def test_an_unwritable_cache_costs_only_a_warning(settings, caplog):
    settings.cache_dir.write_text("a file where the folder should be")
    assert ask(EmbeddedClassifier(EXAMPLES, settings), "renew it").intent == "renew"
    assert "STOREOPS_EMBEDDED__CACHE_DIR" in caplog.text


def test_pruning_spares_recently_used_models_and_other_files(tmp_path):
    settings = EmbeddedSettings(cache_dir=tmp_path, cached_models=2)
    (tmp_path / "other.npz").touch()

    def use(text):
        for path in cached(settings):
            os.utime(path, (0, path.stat().st_mtime - 10))
        before = cached(settings)
        EmbeddedClassifier(EXAMPLES | {"extra": [text]}, settings).rank(text)
        return cached(settings) - before

    first, _, again, third = map(use, ["first", "second", "first", "third"])
    assert not again
    assert cached(settings) == first | third | {tmp_path / "other.npz"}


def test_an_embedder_recognises_a_word_that_no_example_has(settings):
    assert ask(EmbeddedClassifier(EXAMPLES, settings), "prolong").intent is None
    assert ask(EmbeddedClassifier(EXAMPLES, settings, Thesaurus()), "prolong").intent == "renew"


def test_n_grams_answer_only_while_the_embedder_is_down(classifier, settings):
    embedder = Thesaurus()
    helped = EmbeddedClassifier(EXAMPLES, settings, embedder)
    for _ in range(2):
        embedder.down = True
        assert helped.rank("renew this") == classifier.rank("renew this")
        embedder.down = False
        assert ask(helped, "prolong").intent == "renew"
