"""Turns that could be examples: a language model read them or their user picked the reading, and they ended well."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Literal

from sqlalchemy import select

from storeops.audit.view import Unreadable, View
from storeops.core.frozen import Frozen
from storeops.core.privacy import HIDDEN, MASK
from storeops.core.reply import Outcome
from storeops.dialogue.commands import Start
from storeops.dialogue.reading import Move
from storeops.runtime.feedback.bad_cases import Verdict
from storeops.runtime.feedback.recent import ReadTurn, recent_turns
from storeops.runtime.feedback.tables import marks
from storeops.storage.database import Database
from storeops.storage.tables import examples
from storeops.understanding.marking import line_of, start_of
from storeops.understanding.notation import Malformed, read_command
from storeops.understanding.understand import Understanding

Source = Literal["model", "picked"]
_WELL = (Outcome.ANSWERED, Outcome.DONE, Outcome.AWAITING_APPROVAL)


class Offer(Frozen):
    turn_id: str
    at: datetime
    store_id: str
    user_id: str
    text: str
    skill: str
    example: str
    """The text with its roles marked, as a line of that skill's examples."""
    source: Source
    times: int
    """How many recent turns were worded like it."""


def find_offers(
    database: Database, understanding: Understanding, view: View, store_ids: Sequence[str] | None, limit: int
) -> list[Offer]:
    with database.connect() as connection:
        reviewed = set(connection.scalars(select(examples.c.turn_id)))
        verdicts = {row.turn_id: row.verdict for row in connection.execute(select(marks))}
    doubted = {turn_id for turn_id, verdict in verdicts.items() if verdict == Verdict.BAD}
    closed = reviewed | {turn_id for turn_id, verdict in verdicts.items() if verdict == Verdict.DISMISSED}
    turns = recent_turns(database, store_ids)
    settled = {turn.reading.get("pattern") for turn in turns if turn.record.turn_id in closed}
    found = [each for each in _ended_well(turns, doubted) if each[0].reading.get("pattern") not in settled]
    found.sort(key=lambda each: each[0].record.at, reverse=True)
    times = Counter((turn.reading.get("pattern"), skill) for turn, skill, _ in found)
    offers: dict[tuple[str | None, str], Offer] = {}
    for turn, skill, source in sorted(found, key=lambda each: -times[each[0].reading.get("pattern"), each[1]]):
        key = (turn.reading.get("pattern"), skill)
        if len(offers) < limit and key not in offers:
            with suppress(Unreadable, Malformed):
                if offer := _offer(understanding, view, turn, skill, source, times[key]):
                    offers[key] = offer
    return list(offers.values())


def _ended_well(turns: Sequence[ReadTurn], doubted: set[str]) -> Iterator[tuple[ReadTurn, str, Source]]:
    conversations = defaultdict(list)
    for turn in reversed(turns):
        conversations[turn.record.chain].append(turn)
    for talk in conversations.values():
        for at, turn in enumerate(talk):
            if (source := _source(turn)) and (ending := _up_to_its_end(talk, at)):
                served = ending[source == "picked" :]
                is_whole = not any(each.reply.get("unused") or each.record.turn_id in doubted for each in ending)
                if is_whole and served and len({each.record.skill for each in served}) == 1:
                    yield turn, served[0].record.skill, source


def _source(turn: ReadTurn) -> Source | None:
    if turn.reading["move"] == Move.CLOSE_CALL:
        return "picked"
    is_one_request = [command["do"] for command in turn.reading.get("commands", ())] == ["start"]
    by_model = any(by.get("calls") and by.get("source") != "embedded" for by in turn.reading.get("classifications", ()))
    return "model" if is_one_request and by_model else None


def _up_to_its_end(talk: Sequence[ReadTurn], at: int) -> Sequence[ReadTurn]:
    """A request's turns, if it ended well with only picks, answers and a yes. A correction may be of a misreading."""
    for last in range(at, len(talk)):
        outcome, reading = talk[last].record.outcome, talk[last + 1].reading if last + 1 < len(talk) else {}
        if outcome in _WELL:
            return talk[at : last + 1]
        does = {command["do"] for command in reading.get("commands", ())}
        is_yes = outcome == Outcome.NEEDS_CONFIRMATION and reading.get("move") == Move.YES
        answers = {"pick"} if talk[last].reading["move"] == Move.CLOSE_CALL else {"pick", "set"}
        if not (is_yes or (outcome == Outcome.NEEDS_INPUT and does and does <= answers)):
            break
    return ()


def _offer(
    understanding: Understanding, view: View, turn: ReadTurn, name: str, source: Source, times: int
) -> Offer | None:
    shown, skill = view.whole(turn.record), understanding.registry.skills.get(name)
    frame = next((each for each in shown.reading.frames if each.skill == name), None) if shown.reading else None
    if not (shown.reading and skill and frame) or frame.unused or HIDDEN in shown.text or MASK in shown.text:
        return None
    if source == "picked":
        start = start_of(skill, frame.slots, asks_only=frame.asks_only)
    else:
        first = next(read_command(shown.reading.commands[0], understanding.registry.skills))
        assert isinstance(first, Start)
        start = first
    said = understanding.hearing_of(shown.text, shown.store_id, shown.now).said
    if not (example := line_of(said, skill, start, list(frame.mentions))):
        return None
    known = shown.model_dump(include={"turn_id", "at", "store_id", "user_id", "text"})
    return Offer(**known, skill=name, example=example, source=source, times=times)
