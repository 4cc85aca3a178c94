"""Scores and times the embedded classifier.

python -m tests.benchmarks.intents           cross-validates on the product's own examples
python -m tests.benchmarks.intents FOLDER    scores each public set in a folder of them

STOREOPS_EMBEDDING__MODEL adds a sentence encoder to the second.
"""

import re
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import numpy as np

from storeops.core.settings import Settings
from storeops.core.settings.embedded import EmbeddedSettings
from storeops.knowledge.embedders import embedder_from
from storeops.sdk.classifier import OUT_OF_SCOPE, Intent, Query
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from storeops.understanding.embedded.evaluation import (
    Utterance,
    by_intent,
    predict,
    read_utterances,
    share,
    summary,
)
from storeops.understanding.embedded.features import HAN
from tests.stores import open_store

FOLDS = 5
NAMES = {
    "zh": [
        "哈根达斯",
        "老干妈辣酱",
        "五号电池",
        "云南白药牙膏",
        "东北大米",
        "小熊饼干",
        "猫砂",
        "红富士苹果",
    ],
    "en": [
        "haagen dazs",
        "marmite",
        "aa batteries",
        "oat milk",
        "blue tack",
        "cat litter",
        "red bull",
        "kale",
    ],
}
CHATTER = {
    "zh": ["那个,我刚接班,{}", "{},麻烦快一点哈", "你好,{},谢谢", "不好意思再打扰一下,{}", "{},老板在催"],
    "en": [
        "ok so i just got in, {}",
        "{}, quick as you can",
        "hi, {}, thanks",
        "sorry to bother you, {}",
        "{} mate",
    ],
}
SMALL_TALK = {"greeting", "thanks", OUT_OF_SCOPE}


def own_examples():
    """As the classifier is taught them: with the kind of each thing in place of its words."""
    with open_store("sqlite://") as assistant:
        patterns = assistant._services.interpreters._learnt.patterns
    return [Utterance(text=pattern, intent=intent) for intent, listed in patterns.items() for pattern in listed]


def disturbed(case, random):
    """The ways in which a real message differs from an example."""
    text = case.text
    language = "zh" if HAN.search(text) else "en"
    forms = {
        "unknown name": re.sub("{product}", lambda _: random.choice(NAMES[language]), text),
        "bare number": re.sub("{quantity}|{money}", "{number}", text),
        "chatter": random.choice(CHATTER[language]).format(text),
    }
    if words := re.findall(r"(?<![{a-z])[a-z]{4,}", text):
        word = random.choice(words)
        at = random.randrange(1, len(word) - 1)
        first, second = word[at : at + 2]
        slip = random.choice([second + first, second, first * 2 + second, random.choice("aeiost") + second])
        forms["typo"] = text.replace(word, word[:at] + slip + word[at + 2 :], 1)
    return {kind: form for kind, form in forms.items() if form != text and case.intent not in SMALL_TALK}


def gibberish(random):
    letters = " ".join("".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(2))
    return [letters, "".join(chr(random.randrange(0x4E00, 0x9FA5)) for _ in range(6))]


def cross_validate(examples, settings):
    random = Random(0)
    shuffled = random.sample(examples, len(examples))
    offered = tuple(Intent(name, "") for name in by_intent(examples))
    hits, answers = defaultdict(list), []
    for fold in range(FOLDS):
        kept = (case for n, case in enumerate(shuffled) if n % FOLDS != fold)
        classifier = EmbeddedClassifier(by_intent(kept), settings)
        for case in shuffled[fold::FOLDS]:
            answer = classifier.classify(Query(case.text, case.text, offered))
            answers.append((case.intent, answer))
            right = (answer.intent or OUT_OF_SCOPE) == case.intent
            hits["out of scope" if case.intent == OUT_OF_SCOPE else "in scope"].append(right)
            for kind, form in disturbed(case, random).items():
                hits[kind].append(classifier.rank(form)[0][0] == case.intent)
                hits[f"{kind}, before the change"].append(right)
        noise = [text for _ in range(50) for text in gibberish(random)]
        hits["gibberish"] += [classifier.rank(text)[0][0] == OUT_OF_SCOPE for text in noise]
    for kind in sorted(hits):
        print(f"{kind}: {share(hits[kind])}")
    return answers


def report_confidence(answers):
    confidence = np.array([answer.confidence for _, answer in answers])
    right = np.array([(answer.intent or OUT_OF_SCOPE) == truth for truth, answer in answers])
    named = np.array([answer.intent is not None for _, answer in answers])
    gaps = np.bincount((confidence * 10).astype(int).clip(max=9), confidence - right)
    print(f"expected calibration error, 10 bins: {np.abs(gaps).sum() / len(answers):.3f}")
    for least in (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.97, 0.98, 0.99):
        sure = confidence >= least
        print(
            f"confidence >= {least}: {sure[named].mean():.1%} of named intents, "
            f"{right[sure & named].mean():.1%} right; rejections {right[sure & ~named].mean():.1%} right"
        )
    close = [(truth, answer) for truth, answer in answers if answer.rival]
    print("close calls that hold the answer:", share([t in (a.intent, a.rival) for t, a in close]))
    pairs = Counter(tuple(sorted((truth, answer.intent or OUT_OF_SCOPE))) for truth, answer in answers)
    for pair, count in [(pair, count) for pair, count in pairs.most_common() if len(set(pair)) > 1][:10]:
        print(f"confused {count} times: {' / '.join(pair)}")


def report_speed(examples, settings):
    grouped = by_intent(examples)
    offered = tuple(Intent(name, "") for name in grouped)
    for step in ("train", "load from the cache"):
        start = time.process_time()
        classifier = EmbeddedClassifier(grouped, settings)
        classifier.rank("hello")
        print(f"{step}: {time.process_time() - start:.3f} s of CPU")
    times = []
    for case in examples[::5]:
        start = time.process_time()
        classifier.classify(Query(case.text, case.text, offered))
        times.append(1000 * (time.process_time() - start))
    print(f"classify: median {np.median(times):.3f} ms, 99th percentile {np.percentile(times, 99):.3f} ms")


def report_public_sets(folder, settings):
    embedder = embedder_from(Settings().embedding)
    for train in sorted(folder.glob("*/train*.jsonl")):
        test = next(path for name in ("dev.jsonl", "test.jsonl") if (path := train.with_name(name)).exists())
        classifier = EmbeddedClassifier(by_intent(read_utterances(train)), settings, embedder)
        cases = read_utterances(test)
        print(f"{train.parent.name}, {train.stem} and {test.stem}")
        print(summary(cases, [predict(classifier, case.text) for case in cases]), flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        settings = EmbeddedSettings(cache_dir=folder)
        if sys.argv[1:]:
            report_public_sets(Path(sys.argv[1]), settings)
            return
        examples = own_examples()
        print(f"{len(examples)} examples of {len(by_intent(examples))} intents")
        report_speed(examples, settings)
        report_confidence(cross_validate(examples, settings))


if __name__ == "__main__":
    main()
