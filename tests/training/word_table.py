"""Builds the table of common words that ships. Run: python -m tests.training.word_table

It needs the encoder extra and jieba, whose dictionary lists the Chinese words. The product needs neither.
"""

from collections import Counter
from importlib.resources import files

import numpy as np
from spellchecker import SpellChecker

from storeops.knowledge.terms import is_han, term

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_STEMS, CHINESE_WORDS, DIMENSIONS = 14_000, 30_000, 96
TABLE = files("storeops_prompts") / "knowledge" / "words.npz"


def english():
    """The commonest spelling of each common stem, with the stem's share of running text."""
    spelled, counts = {}, Counter()
    for word, count in SpellChecker().word_frequency.dictionary.most_common(60_000):
        if word.isascii() and word.isalpha():
            counts[spelled.setdefault(term(word), word)] += count
    total = counts.total()
    return {word: count / total for word, count in counts.most_common(ENGLISH_STEMS)}


def chinese():
    """Common words without people's names, and the rarer ones that the bundled examples use."""
    rows = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    counts = Counter({w: int(n) for w, n, kind in rows if len(w) <= 4 and all(map(is_han, w)) and kind != "nrfg"})
    trade = "".join(path.read_text("utf-8") for path in sorted(TABLE.parent.parent.glob("*/zh/examples/*.txt")))
    trade += (TABLE.parent / "synonyms.txt").read_text("utf-8")
    used = {trade[at : at + size] for at in range(len(trade)) for size in (2, 3)}
    words = dict(counts.most_common(CHINESE_WORDS)).keys() | (used & counts.keys())
    total = counts.total()
    return {word: counts[word] / total for word in sorted(words)}


def encoded(words):
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL, model_kwargs={"dtype": torch.bfloat16})
    return model.encode(words, batch_size=512, normalize_embeddings=True).astype(np.float32)


def reduced(vectors, is_chinese):
    """Centred within each language, and whitened: raw, any two rare words look alike."""
    vectors = vectors.copy()
    for language in (is_chinese, ~is_chinese):
        vectors[language] -= vectors[language].mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    vectors = vectors @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.5
    vectors /= np.abs(vectors).max(axis=1, keepdims=True)
    return np.round(vectors * 7).astype(np.int8)  # Fifteen levels lose little, and halve the file.


def save(shares, vectors):
    with TABLE.open("wb") as file:
        np.savez_compressed(
            file,
            words=np.frombuffer("\n".join(shares).encode(), np.uint8),
            terms=np.array([0 if is_han(word) else term(word) for word in shares], np.uint32),
            log_shares=np.log(list(shares.values())).astype(np.float16),
            vectors=reduced(vectors, np.array([is_han(word) for word in shares])),
        )


if __name__ == "__main__":
    shares = english() | chinese()
    save(shares, encoded(list(shares)))
