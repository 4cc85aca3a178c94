"""The case format. An unknown key is refused, since a misspelt expectation could never fail."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome
from storeops.core.request import checked_id

MODEL = "model"
"""In `faults`, every language model. The classifiers behind them still answer."""
CLASSIFIER = "classifier"
"""In `faults`, everything that could classify."""

Mishap = Literal["error", "error_once", "timeout", "rejected", "invalid", "lost_reply"]


def _an_id(value: str) -> str:
    try:
        return checked_id("it", value)
    except InvalidInput as error:
        raise ValueError(str(error)) from None


def _a_moment(value: datetime) -> datetime:
    if not 1970 <= value.year < 9000:
        raise ValueError("it must be a date and time from 1970 on")
    return value


Id = Annotated[str, AfterValidator(_an_id)]
Moment = Annotated[datetime, AfterValidator(_a_moment)]


class Expectation(Frozen):
    outcome: Annotated[
        list[Outcome], Field(min_length=1), BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
    ] = list(Outcome)
    skill: str | None = None
    """Left out, any will do. Null means that no skill may take the turn."""
    slots: dict[str, Any] = {}
    data: dict[str, Any] = {}
    says: list[str] = []
    never_says: list[str] = []
    figures: list[Decimal] = []
    """Each is in the text, rounded to the decimals that are shown there."""
    declines: bool = False
    """The user can see that the request was not served."""
    cites: str | None = None
    tools: list[str] | None = None
    """Each must be called, and others may be. An empty list means that none may."""
    never_tools: list[str] = []

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("it must expect something, such as an outcome")
        return self

    @property
    def names_intent(self) -> bool:
        return "skill" in self.model_fields_set or self.outcome == [Outcome.OUT_OF_SCOPE]


class CaseTurn(Frozen):
    say: str
    expect: Expectation
    user: Id | None = None
    now: Moment | None = None
    faults: dict[str, Mishap] = {}
    """What goes wrong during this turn, by the name of a tool, `model` or `classifier`."""

    @model_validator(mode="after")
    def _outages_only(self) -> Self:
        if any(self.faults.get(name, "error") not in ("error", "timeout") for name in (MODEL, CLASSIFIER)):
            raise ValueError(f"a fault of the {MODEL} or the {CLASSIFIER} is error or timeout")
        return self


class RowChange(Frozen):
    table: str
    key: dict[str, Any]
    set: dict[str, Any] | None = {}
    """Null for a row that is removed."""


class Case(Frozen):
    id: Id
    kind: Literal["intent", "tool", "task"]
    store: Id
    user: Id
    turns: list[CaseTurn] = Field(min_length=1)
    now: Moment | None = None
    """By default, the assistant's clock."""
    changes: list[RowChange] = []
    tags: list[str] = []
    job: str = ""
    """Reported as one more tag."""
    note: str = ""


def read_cases(*paths: str | PathLike[str]) -> list[Case]:
    """The cases in JSON Lines files. Raises `InvalidInput` with the place of the first that is malformed."""
    cases, places = [], dict[str, str]()
    for place, line in (found for path in paths for found in _lines(Path(path))):
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            raise InvalidInput(f"{place}: {first_complaint(error)}.") from None
        if case.id in places:
            raise InvalidInput(f"{place}: the id {case.id} is taken by {places[case.id]}.")
        places[case.id] = place
        cases.append(case)
    return cases


def first_complaint(error: ValidationError) -> str:
    first = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"].rstrip(".")]))


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InvalidInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None
    return ((f"{path}, line {number}", line) for number, line in enumerate(lines, 1) if line.strip())
