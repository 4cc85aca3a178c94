"""What people's reviews teach the embedded interpreter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from sqlalchemy import Row, select

from storeops.core.errors import StoreOpsError
from storeops.dialogue.commands import Chat
from storeops.sdk.skill import Skill
from storeops.storage.database import Database
from storeops.storage.tables import examples
from storeops.understanding.interpreter import Hearing
from storeops.understanding.marking import line_by_kinds

if TYPE_CHECKING:
    from storeops.understanding.embedded.interpreter import EmbeddedInterpreter

Hear = Callable[[str, str, datetime], Hearing]
"""Given a text, its store and its time."""


class Lesson(NamedTuple):
    pattern: str
    marked: str


@dataclass(frozen=True)
class Taught:
    patterns: dict[str, str] = field(default_factory=dict)
    """The intent of each reviewed wording."""
    lines: dict[str, list[str]] = field(default_factory=dict)
    """For each skill, examples with their roles marked."""


def lesson_of(interpreter: "EmbeddedInterpreter", hearing: Hearing, skill: Skill | None) -> Lesson:
    """Of a review that names only the intent. That would not stop "don't" from ruling a request out: a line does."""
    pattern = interpreter.interpret(hearing).pattern
    if skill and any(isinstance(command, Chat) for command in interpreter.as_skill(hearing, skill.name)[0]):
        return Lesson(pattern, line_by_kinds(hearing.said, skill) or "")
    return Lesson(pattern, "")


class Reviews:
    def __init__(
        self, database: Database, skills: Mapping[str, Skill], hear: Hear, untaught: Callable[[], "EmbeddedInterpreter"]
    ) -> None:
        self._database, self._skills, self._hear, self._untaught = database, skills, hear, untaught
        self._renewed: dict[tuple[str, str], Lesson] = {}

    def taught(self) -> Taught:
        """Of two reviews of one wording, the later stands."""
        with self._database.connect() as connection:
            rows = connection.execute(select(examples).order_by(examples.c.reviewed_at)).all()
        lessons = [(row.intent, self._lesson(row)) for row in rows]
        taught = Taught({lesson.pattern: intent for intent, lesson in lessons})
        for intent, lesson in lessons:
            if lesson.marked and intent in self._skills and taught.patterns[lesson.pattern] == intent:
                taught.lines.setdefault(intent, []).append(lesson.marked)
        return taught

    def _lesson(self, row: Row[Any]) -> Lesson:
        """0.1.0 found other things in a message, so its patterns are worked out again from the words."""
        if row.marked is not None:
            return Lesson(row.pattern, row.marked)
        if (key := (row.turn_id, row.intent)) not in self._renewed:
            try:
                hearing = self._hear(row.text, row.store_id, datetime.fromisoformat(row.now))
                self._renewed[key] = lesson_of(self._untaught(), hearing, self._skills.get(row.intent))
            except StoreOpsError:  # The catalogue is out of reach, and the next reading will try again.
                return Lesson(row.pattern, "")
        return self._renewed[key]
