"""`assistant.feedback`: from a bad turn to an eval case and an example. The caller decides who may."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any, Protocol

from sqlalchemy import Row, Table, func, select

from storeops.audit.log import Kind, Log
from storeops.audit.records import TurnRecord
from storeops.audit.view import View
from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.core.privacy import Veil, mask_phones, suffixes_in
from storeops.core.reply import Outcome
from storeops.core.request import UNSTORABLE, checked_id, key_of, new_id
from storeops.dialogue.reading import Move
from storeops.runtime.feedback import reviewed
from storeops.runtime.feedback.bad_cases import BadCase, Verdict, checked_limit, find_bad_cases, in_stores
from storeops.runtime.feedback.offers import Offer, find_offers
from storeops.runtime.feedback.tables import eval_reports, marks
from storeops.runtime.feedback.unmet import Unmet, find_unmet
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.storage.columns import ID_LENGTH, stamp
from storeops.storage.database import Effect
from storeops.storage.tables import examples, log
from storeops.understanding.marking import checked
from storeops.understanding.reviews import lesson_of
from storeops.understanding.understand import Understanding

MAX_COMMENT = 2000
MAX_DAYS = 366
_MARKS = key_of("", "note", "feedback")
_TITLES = {
    "greeting": {"en": "A greeting", "zh": "打招呼"},
    "thanks": {"en": "Thanks", "zh": "道谢"},
    "help": {"en": "Asking what it can do", "zh": "询问功能"},
    OUT_OF_SCOPE: {"en": "None of these", "zh": "以上都不是"},
}


class EvalReport(Protocol):
    """What is kept of a `storeops.evals.Report`."""

    @property
    def title(self) -> str: ...
    @property
    def at(self) -> datetime: ...
    @property
    def overall(self) -> Frozen: ...
    def as_html(self, language: str = "en") -> str: ...


class SavedReport(Frozen):
    id: str
    at: datetime
    title: str
    cases: int
    passed: int
    wrong_writes: int


class Feedback:
    def __init__(self, logged: Log, understanding: Understanding, sure_confidence: float) -> None:
        self._log, self._database, self._sure_confidence = logged, logged.database, sure_confidence
        self._understanding, self._registry = understanding, understanding.registry
        self._view = View(logged, self._registry)

    def mark(self, turn_id: str, *, user_id: str, good: bool, comment: str = "") -> str:
        """Say whether a reply was good, and return the new log record's id. A turn's latest mark stands."""
        if len(comment) > MAX_COMMENT or UNSTORABLE.search(comment):
            raise InvalidInput(f"A comment must be text of at most {MAX_COMMENT} characters.")
        comment = Veil(suffixes_in(comment)).over(mask_phones(comment.strip()))
        return self._mark(turn_id, user_id, Verdict.GOOD if good else Verdict.BAD, comment)

    def dismiss(self, turn_id: str, *, user_id: str) -> str:
        """Take a turn off the bad cases without learning from it, as when a backend was down."""
        return self._mark(turn_id, user_id, Verdict.DISMISSED, "")

    def verdicts(self, turn_ids: Sequence[str]) -> dict[str, Verdict]:
        """The mark that stands on each of these turns, where there is one."""
        query = select(marks).where(marks.c.turn_id.in_([checked_id("turn_id", id_) for id_ in turn_ids]))
        with self._database.connect() as connection:
            return {row.turn_id: Verdict(row.verdict) for row in connection.execute(query)}

    def bad_cases(self, store_ids: Sequence[str] | None = None, limit: int = 50) -> list[BadCase]:
        """Turns not yet reviewed or dismissed: those marked bad, then the others, each newest first."""
        return find_bad_cases(self._log, self._view, self._sure_confidence, store_ids, limit)

    def intents(self, language: str = "en") -> list[tuple[str, str]]:
        """The name and title of everything that a review may choose."""
        registry = self._registry
        skills = [(name, registry.phrases.text(name, "title", language) or name) for name in registry.skills]
        return skills + [(name, titles.get(language, titles["en"])) for name, titles in _TITLES.items()]

    def offers(self, store_ids: Sequence[str] | None = None, limit: int = 50) -> list[Offer]:
        """Turns that a language model read, or whose reading was picked, and that ended well. Commonest first."""
        return find_offers(self._database, self._understanding, self._view, store_ids, checked_limit(limit))

    def unmet(self, store_ids: Sequence[str] | None = None, limit: int = 50) -> list[Unmet]:
        """What was asked for that no skill does, commonest first."""
        return find_unmet(self._database, self._view, store_ids, checked_limit(limit))

    def review(self, turn_id: str, *, intent: str, user_id: str, example: str | None = None) -> str:
        """Say what a turn meant, and retrain the embedded interpreter. Returns the new log record's id.

        `example` is the turn's text with its roles marked, as an offer has it. Without one, the intent is taught.
        """
        if intent not in (known := dict(self.intents())):
            raise InvalidInput(f"intent must be one of {', '.join(known)}.")
        turn, skill = self._turn(turn_id), self._registry.skills.get(intent)
        if not turn.reading or not turn.reading.pattern or turn.reading.move is Move.YES:
            raise InvalidInput(f"{turn_id} was a yes, or was never read, so it teaches nothing. Dismiss it.")
        if example and not skill:
            raise InvalidInput(f"{intent} is no skill, so it has no roles to mark.")
        hearing = self._understanding.hearing_of(turn.text, turn.store_id, turn.now)
        lesson = lesson_of(self._understanding.interpreters.untaught(), hearing, skill)
        row = {
            "intent": intent,
            "pattern": lesson.pattern,
            "marked": checked(example, hearing.said, skill) if example and skill else lesson.marked,
            "reviewed_by": checked_id("user_id", user_id),
            "reviewed_at": stamp(datetime.now(UTC)),
            "text": turn.text,
            "user_id": turn.user_id,
            "store_id": turn.store_id,
            "now": turn.now.isoformat(),
        }
        details = {"turn_id": turn_id, "intent": intent} | ({"example": row["marked"]} if row["marked"] else {})
        effects = _replacing(examples, turn_id, row)
        note_id = self._log.note("review", details, user_id=user_id, store_id=turn.store_id, effects=effects)
        self._understanding.interpreters.reload()
        return note_id

    def reviews(self, store_ids: Sequence[str] | None = None) -> list[reviewed.Review]:
        """The reviews that stand, newest first."""
        query = select(examples).where(in_stores(store_ids, examples)).order_by(examples.c.reviewed_at.desc())
        with self._database.connect() as connection:
            return list(map(reviewed.as_review, connection.execute(query)))

    def take_back(self, turn_id: str, *, user_id: str) -> str:
        """Unlearn a review, and return the new log record's id. Its turn may be reviewed again."""
        is_it = examples.c.turn_id == checked_id("turn_id", turn_id)
        with self._database.connect() as connection:
            row = connection.execute(select(examples).where(is_it)).first()
        if row is None:
            raise InvalidInput(f"No review of {turn_id} stands. `storeops feedback reviews` lists them.")
        note_id = self._log.note(
            "review_taken_back",
            {"turn_id": turn_id, "intent": row.intent},
            user_id=checked_id("user_id", user_id),
            store_id=row.store_id,
            effects=[lambda connection: connection.execute(examples.delete().where(is_it))],
        )
        self._understanding.interpreters.reload()
        return note_id

    def cases(self) -> list[dict[str, Any]]:
        """Each reviewed turn in the case format."""
        return [reviewed.as_case(self._registry.skills, example) for example in self._examples()]

    def fine_tuning(self) -> list[str]:
        """Each reviewed turn as a line of chat-format JSONL, with the prompt that a model is really sent."""
        return [reviewed.as_chat(self._understanding, example) for example in self._examples()]

    def outcomes_by_day(self, store_ids: Sequence[str] | None = None, days: int = 14) -> dict[date, dict[str, int]]:
        """How many turns had each outcome, on each of the last days in UTC, oldest first."""
        if not 1 <= days <= MAX_DAYS:
            raise InvalidInput(f"days must be from 1 to {MAX_DAYS}.")
        first = datetime.now(UTC).date() - timedelta(days - 1)
        counts: dict[date, dict[str, int]] = {first + timedelta(n): {} for n in range(days)}
        query = (
            select(func.substr(log.c.at, 1, 10).label("logged_on"), log.c.outcome, func.count())
            .where(log.c.kind == Kind.TURN.value, in_stores(store_ids), log.c.at >= first.isoformat())
            .group_by("logged_on", log.c.outcome)
        )
        with self._database.connect() as connection:
            for day, outcome, count in connection.execute(query):
                with suppress(ValueError):  # A damaged record is for `audit verify` to report.
                    counts.setdefault(date.fromisoformat(day), {})[Outcome(outcome).value] = count
        return counts

    def save_report(self, report: EvalReport) -> str:
        """Keep an eval report for the console, and return its id."""
        report_id = new_id()
        row = {
            "id": report_id,
            "at": stamp(report.at),
            "title": report.title[:ID_LENGTH],
            **report.overall.model_dump(include={"cases", "passed", "wrong_writes"}),
            "html": report.as_html(),
            "html_zh": report.as_html("zh"),
        }
        with self._database.statement() as connection:
            connection.execute(eval_reports.insert(), row)
        return report_id

    def reports(self, limit: int = 50) -> list[SavedReport]:
        """Newest first."""
        query = select(*eval_reports.c[*SavedReport.model_fields]).order_by(eval_reports.c.at.desc())
        with self._database.connect() as connection:
            return [SavedReport(**row._asdict()) for row in connection.execute(query.limit(limit))]

    def report_html(self, report_id: str, language: str = "en") -> str | None:
        """A whole page, with inline styles and no script. None if there is no such report."""
        english, chinese = eval_reports.c.html, eval_reports.c.html_zh
        wanted = func.coalesce(chinese, english) if language == "zh" else english  # 0.1.0 kept only the English.
        query = select(wanted).where(eval_reports.c.id == checked_id("report_id", report_id))
        with self._database.connect() as connection:
            html: str | None = connection.scalar(query)
        return html

    def _mark(self, turn_id: str, user_id: str, verdict: Verdict, comment: str) -> str:
        # The effects run just after the note is added, and while no other can follow it in its chain.
        this_note = select(log.c.turn_id).where(log.c.chain == _MARKS).order_by(log.c.seq.desc()).limit(1)
        row = {"verdict": verdict.value, "note_id": this_note.scalar_subquery()}
        return self._log.note(
            "feedback",
            {"turn_id": turn_id, "verdict": verdict, "comment": comment},
            user_id=checked_id("user_id", user_id),
            store_id=self._turn(turn_id).store_id,
            effects=_replacing(marks, turn_id, row),
        )

    def _turn(self, turn_id: str) -> TurnRecord:
        records = self._log.records_of(checked_id("turn_id", turn_id))
        if not records or records[-1].kind != Kind.TURN:
            raise InvalidInput(f"There is no turn {turn_id}. Give the turn_id of a reply.")
        return self._view.whole(*records)

    def _examples(self) -> Sequence[Row[Any]]:
        """Less those of a skill that has since been removed."""
        query = select(examples).where(examples.c.intent.in_(dict(self.intents())))
        with self._database.connect() as connection:
            return connection.execute(query.order_by(examples.c.reviewed_at)).all()


def _replacing(table: Table, turn_id: str, row: dict[str, Any]) -> list[Effect]:
    return [
        lambda connection: connection.execute(table.delete().where(table.c.turn_id == turn_id)),
        lambda connection: connection.execute(table.insert().values(turn_id=turn_id, **row)),
    ]
