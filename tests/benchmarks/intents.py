"""Scores the embedded classifier on each public set in a folder of them: python -m tests.benchmarks.intents FOLDER

STOREOPS_EMBEDDING__MODEL adds a sentence encoder.
"""

import sys
import tempfile
from pathlib import Path

from storeops.core.settings import Settings
from storeops.core.settings.embedded import EmbeddedSettings
from storeops.knowledge.embedders import embedder_from
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from storeops.understanding.embedded.evaluation import by_intent, predict, read_utterances, summary


def main(folder):
    embedder = embedder_from(Settings().embedding)
    with tempfile.TemporaryDirectory() as cache:
        for train in sorted(folder.glob("*/train*.jsonl")):
            test = next(path for name in ("dev.jsonl", "test.jsonl") if (path := train.with_name(name)).exists())
            classifier = EmbeddedClassifier(
                by_intent(read_utterances(train)), EmbeddedSettings(cache_dir=cache), embedder
            )
            cases = read_utterances(test)
            print(f"{train.parent.name}, {train.stem} and {test.stem}")
            print(summary(cases, [predict(classifier, case.text) for case in cases]), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
