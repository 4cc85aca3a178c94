"""Tuning an encoder's layers and a head on drills, and saving them for use. This alone needs PyTorch."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch.nn import functional

from storeops.core.errors import ConfigurationError
from storeops.understanding.embedded.names import TOKEN
from storeops.understanding.embedded.ranker import Label, Subject
from storeops.understanding.tuned.encoder import HEAD, LAYERS, TEMPERATURES, TOKENIZER, WORDS
from storeops.understanding.tuned.pieces import INTENT, MOST_PIECES, WHOLE, Pieces, masked, parts_of, pieces_of
from storeops.understanding.tuned.tuning import Drill

_LAYERS_RATE, _HEAD_RATE, _KINDS_RATE, _WARMING = 1.5e-4, 3e-3, 1e-3, 0.04
_MOST_SENTENCES, _BATCH_PIECES, _LONGEST_STEP = 64, 768, 2.0
_SHARE_AS_TYPED, _SHARE_UNKNOWN, _SHARE_BLOTTED, _FEWEST_TO_BLOT = 0.5, 0.1, 0.04, 8
_WEIGHTS, _USUAL_WEIGHT = {INTENT: 1.0, TOKEN: 0.3}, 0.7
_RULED_OUT = -1e4


class _Case(NamedTuple):
    pieces: list[int]
    labels: int
    """The number of its set of labels."""
    right: int
    weight: float


class _Reading(NamedTuple):
    ids: list[int]
    cases: list[_Case]


class _Layers(torch.nn.Module):  # type: ignore[misc]
    """The encoder without its table of words, which is most of its size and is not tuned."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, words: Any, mask: Any = None) -> Any:
        return self.model(inputs_embeds=words, attention_mask=mask).last_hidden_state


class Fitting:
    """Call `prepare`, `fit` and `save`, in that order."""

    def __init__(self, name: str) -> None:
        torch.manual_seed(0)
        try:
            model, tokenizer = (
                kind.from_pretrained(name) for kind in (transformers.AutoModel, transformers.AutoTokenizer)
            )
        except (OSError, ValueError) as error:
            raise ConfigurationError(f"The encoder {name} cannot be loaded: {error}") from error
        self._tokenizer, self._unknown = tokenizer.backend_tokenizer, tokenizer.unk_token_id
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_PIECES)
        self._words = model.get_input_embeddings().weight.requires_grad_(False)[: self._tokenizer.get_vocab_size()]
        # It stays out of training mode: dropout is slow on a CPU, and blotted pieces do its work.
        self._layers, self._random = _Layers(model.float()).eval(), Random(0)
        self._parts = {"": 0}
        self._sets: dict[tuple[str, bool, tuple[Label, ...]], int] = {}
        self._rows: list[list[list[int]]] = []

    def prepare(self, drills: Sequence[Drill], epochs: int) -> list[list[_Reading]]:
        """Every batch of every epoch."""
        kinds = sorted({thing.kinds[0] for drill in drills for thing in masked(drill.sentence)})
        self._kinds = torch.nn.Parameter(torch.zeros(len(kinds), self._words.shape[1]))
        for row, kind in zip(self._kinds.data, kinds, strict=True):
            row += self._words[self._tokenizer.encode(kind, add_special_tokens=False).ids].mean(0)
        self._tokenizer.add_special_tokens([f"{{{kind}}}" for kind in kinds])
        batches = [batch for _ in range(epochs) for batch in self._batches(list(map(self._reading, drills)))]
        width = max(len(label) for labels in self._rows for label in labels)
        padded = [torch.tensor([label + [0] * (width - len(label)) for label in labels]) for labels in self._rows]
        self._table = torch.nn.utils.rnn.pad_sequence(padded, batch_first=True)
        self._head = torch.nn.Linear(self._layers.model.config.hidden_size, len(self._parts))
        torch.nn.init.zeros_(self._head.weight)
        return batches

    def fit(self, batches: Iterable[Sequence[_Reading]], steps: int) -> None:
        tuned = [weights for weights in self._layers.parameters() if weights.requires_grad]
        groups = [(tuned, _LAYERS_RATE), (self._head.parameters(), _HEAD_RATE), ([self._kinds], _KINDS_RATE)]
        optimiser = torch.optim.AdamW([{"params": p, "lr": rate} for p, rate in groups], betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / steps / _WARMING, 1 - step / steps)
        )
        for batch in batches:
            self._loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(tuned, _LONGEST_STEP, foreach=True)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()

    def save(self, folder: Path) -> None:
        self._tokenizer.save(str(folder / TOKENIZER))
        np.save(folder / WORDS, torch.cat([self._words.half(), self._kinds.data.half()]).numpy())
        weights, bias = self._head.weight.data.numpy(), self._head.bias.data.numpy()
        np.savez(folder / HEAD, weights=weights, bias=bias, parts=list(self._parts))
        (folder / TEMPERATURES).write_text("{}", "utf-8")
        with warnings.catch_warnings(action="ignore"):  # The tracer warns of branches that no message changes.
            sample, axes = (self._words[None, :5].float(),), {"words": {1: "pieces"}}
            torch.onnx.export(
                self._layers, sample, str(folder / LAYERS), input_names=["words"], dynamic_axes=axes, dynamo=False
            )

    def _reading(self, drill: Drill) -> _Reading:
        """Names are tagged in the words as typed, and the rest is read with kinds in their place."""
        chance, text = self._random.random, drill.sentence.text
        as_typed = any(subject.kind == TOKEN for subject, _ in drill.lessons) and chance() < _SHARE_AS_TYPED
        things = [t for t in masked(drill.sentence) if not (as_typed or (t.is_name and chance() < _SHARE_UNKNOWN))]
        pieces = pieces_of(self._tokenizer, text, things)
        cases = [
            _Case(
                pieces.within(span), self._set(subject, lesson.labels), right, _WEIGHTS.get(subject.kind, _USUAL_WEIGHT)
            )
            for subject, lesson in drill.lessons
            if as_typed or subject.kind != TOKEN
            for span, right in zip(subject.spans or [WHOLE], lesson.right, strict=True)
        ]
        return _Reading(self._blotted(pieces), cases)

    def _blotted(self, pieces: Pieces) -> list[int]:
        share = _SHARE_BLOTTED * (len(pieces.ids) >= _FEWEST_TO_BLOT)
        first, *inner, last = pieces.ids
        return [
            first,
            *(self._unknown if n < len(self._words) and self._random.random() < share else n for n in inner),
            last,
        ]

    def _set(self, subject: Subject, labels: tuple[Label, ...]) -> int:
        number = self._sets.setdefault((subject.kind, subject.is_follow_up, labels), len(self._sets))
        if number == len(self._rows):
            parts = self._parts
            self._rows.append([[parts.setdefault(p, len(parts)) for p in parts_of(subject, label)] for label in labels])
        return number

    def _batches(self, readings: list[_Reading]) -> list[list[_Reading]]:
        """Of like length, so that little is spent on padding."""
        batches: list[list[_Reading]] = [[]]
        for reading in sorted(readings, key=lambda reading: (len(reading.ids), self._random.random())):
            if len(batches[-1]) >= min(_MOST_SENTENCES, _BATCH_PIECES / len(reading.ids)):
                batches.append([])
            batches[-1].append(reading)
        return self._random.sample(batches, len(batches))

    def _loss(self, batch: Sequence[_Reading]) -> Any:
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(r.ids) for r in batch], batch_first=True, padding_value=-1)
        is_kind = ids >= len(self._words)
        words = self._words[ids.clamp(0, len(self._words) - 1)].float()
        words[is_kind] = self._kinds[ids[is_kind] - len(self._words)]
        # Without instructions of its own, bfloat16 is slower than float32.
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            states = self._layers(words, (ids >= 0).long())
        cases = [case for reading in batch for case in reading.cases]
        places = [row * ids.shape[1] + n for row, r in enumerate(batch) for case in r.cases for n in case.pieces]
        firsts = np.cumsum([0, *(len(case.pieces) for case in cases[:-1])])
        means = functional.embedding_bag(torch.tensor(places), states.float().flatten(0, 1), torch.tensor(firsts))
        rows = self._table[[case.labels for case in cases]]
        scores = (self._head(means).gather(1, rows.flatten(1)).view(rows.shape) * (rows > 0)).sum(2)
        scores = scores.masked_fill(rows[..., 0] == 0, _RULED_OUT)
        losses = functional.cross_entropy(scores, torch.tensor([case.right for case in cases]), reduction="none")
        return losses @ torch.tensor([case.weight for case in cases]) / _MOST_SENTENCES
