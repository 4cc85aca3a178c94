"""A tuned encoder in use. It needs onnxruntime and tokenizers, and no PyTorch."""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np

from storeops.core.extras import require
from storeops.understanding.embedded.features import Floats
from storeops.understanding.embedded.ranker import Label, Subject
from storeops.understanding.tuned.pieces import WHOLE, masked, parts_of, pieces_of

LAYERS, TOKENIZER, WORDS, HEAD = "layers.onnx", "tokenizer.json", "words.npy", "head.npz"
TEMPERATURES = "temperatures.json"
_KEPT = 128


class Encoder:
    """Threads may share it."""

    def __init__(self, folder: Path) -> None:
        runtime = require("onnxruntime", "tuned")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # A message is short, and the other cores serve other turns.
        self._layers = runtime.InferenceSession(str(folder / LAYERS), options, providers=["CPUExecutionProvider"])
        self._tokenizer = require("tokenizers", "tuned").Tokenizer.from_file(str(folder / TOKENIZER))
        self._words = np.load(folder / WORDS, mmap_mode="r", allow_pickle=False)
        with np.load(folder / HEAD, allow_pickle=False) as head:
            self._weights, self._bias = head["weights"], head["bias"]
            self._rows = {part: row for row, part in enumerate(head["parts"].tolist())}
        self.temperatures: dict[str, float] = json.loads((folder / TEMPERATURES).read_text("utf-8"))
        # One pass serves every question about a message.
        self._states = lru_cache(_KEPT)(self._run)

    def scores(self, subject: Subject, labels: tuple[Label, ...]) -> Floats:
        """Log odds, with a row for each case and a column for each label."""
        pieces = pieces_of(self._tokenizer, subject.sentence.text, masked(subject.sentence))
        states = self._states(pieces.ids)
        cases = np.stack([states[pieces.within(span)].mean(axis=0) for span in subject.spans or [WHOLE]])
        rows = [[self._rows[part] for part in parts_of(subject, label) if part in self._rows] for label in labels]
        scores = np.stack([cases @ self._weights[own].sum(axis=0) + self._bias[own].sum() for own in rows], axis=1)
        return np.asarray(scores / self.temperatures.get(subject.kind, 1.0), np.float32)

    def _run(self, ids: tuple[int, ...]) -> Floats:
        return np.asarray(self._layers.run(None, {"words": self._words[list(ids)][None].astype(np.float32)})[0][0])
