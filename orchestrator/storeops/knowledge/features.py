"""The numbers by which words are weighed, chunks are ranked and an answer is judged. None names a word or a topic."""

import math

import numpy as np

from storeops.knowledge.common_words import UNLISTED, common_words
from storeops.knowledge.meeting import Array, Meeting, Words

_MET = 0.5
_UNLIKE, _ALIKE = 0.3, 0.8  # Cosines: up to the first a word earns nothing, and from the second all that it can.


def of_words(words: Words) -> Array:
    """A row for each word. They tell how likely the answer is to use it."""
    table = common_words()
    rarity = np.array([-table.log_shares[row] for row in words.rows.tolist()]) / 4
    size = words.size.clip(max=1)
    plain = np.column_stack([rarity, size, words.rows == UNLISTED, words.is_number, words.place])
    return np.column_stack([plain, plain * words.is_chinese[:, None], words.is_chinese, table.vectors[words.rows]])


def of_chunks(meeting: Meeting, need: Array) -> dict[str, Array]:
    """A value for each chunk. `need` is each word's chance of being in the answer."""
    words = meeting.words
    alike, alike_heading = (
        ((each - _UNLIKE) / (_ALIKE - _UNLIKE)).clip(0, 1) for each in (meeting.like_whole, meeting.like_heading)
    )
    loosely = np.maximum(meeting.whole, 0.8 * alike)
    share, needed = _shares(words.weight), _shares(words.weight * need)
    evidence = words.weight / math.log(meeting.texts + 20)
    surprise = -np.log(1 - need) * words.size.clip(max=1)
    sureness = math.tanh(meeting.subject_strength)
    rivals = loosely.max(axis=0) - loosely
    return {
        "lexical": meeting.lexical,
        "covered": meeting.whole @ share,
        "needed_covered": meeting.whole @ needed,
        "needed_in_sentence": meeting.sentence @ needed,
        "needed_in_heading": meeting.heading @ needed,
        "needed_loosely": loosely @ needed,
        "needed_like_heading": np.maximum(meeting.heading, alike_heading) @ needed,
        "evidence": np.log1p(meeting.whole @ evidence),
        "evidence_in_sentence": np.log1p(meeting.sentence @ evidence),
        "words_met": np.log1p((meeting.whole >= _MET) @ words.size),
        "missing": np.log1p((1 - loosely) @ surprise),
        "worst_missing": ((1 - loosely) * need * words.size.clip(max=1)).max(axis=1),
        "missing_everywhere": np.log1p((1 - loosely) @ (surprise * words.unseen)),
        "met_by_rivals": rivals @ needed,
        "heading_asked": meeting.heading_asked,
        "heading_like": meeting.heading_like,
        "heading_gist": meeting.heading_gist,
        "gist": meeting.gist,
        "same_subject": meeting.same_subject * sureness,
        "same_subject_as_heading": meeting.same_subject_as_heading * sureness,
        "on_subject": meeting.on_subject * sureness,
        "in_order": meeting.in_order,
        "length": meeting.length,
        "has_heading": meeting.has_heading,
    }


def of_answer(meeting: Meeting, chunks: dict[str, Array], merits: Array) -> dict[str, float]:
    """The best chunk's own values, how it stands among the others, and what kind of question it is."""
    best, *others = np.argsort(-merits, kind="stable").tolist()
    behind = [min(merits[best] - merits[other], 6) for other in others] + [6] * 3
    words = meeting.words
    return {name: float(values[best]) for name, values in chunks.items()} | {
        "merit": merits[best],
        "lead_over_second": behind[0],
        "lead_over_fourth": behind[2],
        "texts": math.log(min(max(meeting.texts, 10), 1000)),
        "question_size": math.log1p(min(words.size.sum(), 15)),
        "unseen": float(words.unseen @ _shares(words.weight)),
        "subject_strength": math.tanh(meeting.subject_strength),
        "is_remark": meeting.is_remark,
        "is_chinese": float(words.is_chinese.mean()),
    }


def _shares(weights: Array) -> Array:
    return weights / float(weights.sum())
