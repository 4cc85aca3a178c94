"""What staff asked for that no skill does."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from storeops.audit.view import Unreadable, View
from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome
from storeops.dialogue.reading import Move
from storeops.language.text import fold, normalise
from storeops.runtime.feedback.recent import ReadTurn, recent_turns
from storeops.storage.database import Database
from storeops.storage.tables import log

_WORDINGS, _LOOKED_AT = 3, 10


class Unmet(Frozen):
    topic: str | None
    """What a pack declines it as. Without one, requests are counted together if only their names and figures differ."""
    times: int
    people: int
    wordings: list[str]
    """A few of the latest."""
    turn_id: str
    at: datetime
    """Of the latest."""


def find_unmet(database: Database, view: View, store_ids: Sequence[str] | None, limit: int) -> list[Unmet]:
    # A whole message that was turned down is indexed, so those reach further back than parts of messages do.
    is_declined = log.c.outcome == Outcome.OUT_OF_SCOPE.value
    turns = recent_turns(database, store_ids, is_declined) + recent_turns(database, store_ids, ~is_declined)
    groups: dict[tuple[str, str], list[tuple[ReadTurn, int]]] = defaultdict(list)
    for turn in sorted(turns, key=lambda turn: turn.record.at, reverse=True):
        is_all = turn.reading["move"] == Move.OUT_OF_SCOPE
        if turn.reading["move"] == Move.MALFORMED or (is_all and turn.reply.get("citations")):
            continue  # The host's mistake, or a question that the documents answered.
        parts = turn.reading.get("declined") or [""] * is_all
        topics = turn.reading.get("topics") or [""] * len(parts)
        for at, (words, topic) in enumerate(zip(parts, topics, strict=False)):
            wording = turn.reading.get("pattern", "") if is_all and len(parts) == 1 else fold(normalise(words))
            groups[topic, "" if topic else wording.strip(" ,.!?。")].append((turn, at))
    commonest = sorted(groups.items(), key=lambda group: -len(group[1]))[:limit]
    return [
        Unmet(
            topic=topic or None,
            times=len(asked),
            people=len({turn.record.user_id for turn, _ in asked}),
            wordings=wordings,
            turn_id=asked[0][0].record.turn_id,
            at=view.summary(asked[0][0].record).at,
        )
        for (topic, _), asked in commonest
        if (wordings := _wordings(view, asked))
    ]


def _wordings(view: View, asked: Sequence[tuple[ReadTurn, int]]) -> list[str]:
    found = []
    for turn, at in asked[:_LOOKED_AT]:
        with suppress(Unreadable):
            shown = view.whole(turn.record)
            found.append("".join(shown.reading.declined[at : at + 1] if shown.reading else ()) or shown.text)
    return list(dict.fromkeys(found))[:_WORDINGS]
