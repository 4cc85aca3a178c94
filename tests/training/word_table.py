"""Builds the table of common words that ships. Run: python -m tests.training.word_table

It needs the encoder extra and jieba, whose dictionary lists the Chinese words. The product needs neither.
"""

from collections import Counter
from importlib.resources import files

import numpy as np
from scipy.linalg import orthogonal_procrustes
from spellchecker import SpellChecker

from storeops.knowledge.terms import is_han, term

BOTH_LANGUAGES = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
ENGLISH_STEMS, CHINESE_WORDS, DIMENSIONS = 14_000, 30_000, 112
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
    """Common words without people's full names, and the rarer ones of the shop's trade."""
    rows = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    counts = Counter({w: int(n) for w, n, kind in rows if len(w) <= 4 and all(map(is_han, w)) and kind != "nrfg"})
    trade = "".join((TABLE.parent / name).read_text("utf-8") for name in ("synonyms.txt", "subjects.zh.txt"))
    used = {trade[at : at + size] for at in range(len(trade)) for size in (2, 3)}
    words = dict(counts.most_common(CHINESE_WORDS)).keys() | (used & counts.keys())
    total = counts.total()
    return {word: counts[word] / total for word in sorted(words)}


def encoded(words, name):
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, model_kwargs={"dtype": torch.bfloat16})
    return model.encode(words, batch_size=512, normalize_embeddings=True).astype(np.float32)


def reduced(vectors):
    """Centred and partly whitened: raw, any two rare words look alike."""
    vectors = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    return vectors @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.3


def save(shares, in_both, in_english):
    """The English model knows its words better. Turned to lie on the other's, its vectors still meet Chinese ones."""
    count, own = len(in_english), reduced(in_english)
    vectors = reduced(np.vstack([part - part.mean(axis=0) for part in (in_both[:count], in_both[count:])]))
    vectors[:count] = own @ orthogonal_procrustes(own, vectors[:count])[0]
    vectors /= np.abs(vectors).max(axis=1, keepdims=True)
    with TABLE.open("wb") as file:
        np.savez_compressed(
            file,
            words=np.frombuffer("\n".join(shares).encode(), np.uint8),
            terms=np.array([0 if is_han(word) else term(word) for word in shares], np.uint32),
            log_shares=np.log(list(shares.values())).astype(np.float16),
            vectors=np.round(vectors * 7).astype(np.int8),  # Fifteen levels lose little, and halve the file.
        )


if __name__ == "__main__":
    shares = english() | chinese()
    save(shares, encoded(list(shares), BOTH_LANGUAGES), encoded(list(english()), ENGLISH))
