"""The chat. A conversation is read back from the log, so any worker can show it."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, TypeAdapter, ValidationError

from storeops.audit.records import TurnRecord, TurnSummary
from storeops.core.reply import Outcome, Reply
from storeops.core.request import key_of, new_id
from storeops.web.console.charts import Chart, by_day
from storeops.web.console.page import SignedIn, StorePage

_RECORDS_SEARCHED = 200
_TURNS_SHOWN = 20

router = APIRouter()


class _Message(BaseModel):
    text: str = ""
    conversation: str
    nonce: str
    confirmation_id: str | None = None
    last_shown: str = ""


class _Day(BaseModel):
    day: date
    amount: Decimal


_DAYS = TypeAdapter(list[_Day])


@router.get("/")
def start(page: SignedIn) -> Response:
    only_audits = page.sections == ["chat", "audit"]
    return page.redirect("audit" if only_audits else "chat")


@router.get("/chat")
def chat_page(page: SignedIn, conversation: str = "", marked: str = "") -> Response:
    conversation = conversation or _conversation_in_progress(page) or new_id()
    turns = _turns(page, conversation)
    return page.render(
        "chat",
        conversation=conversation,
        new_conversation=new_id(),
        nonce=new_id(),
        turns=turns,
        last_shown=_last_proposal(turns),
        verdicts=page.user.assistant.feedback.verdicts([turn.turn_id for turn in turns]),
        just_marked=marked,
        chart_of=_chart_of,
    )


@router.post("/chat")
async def send_message(page: SignedIn, message: Annotated[_Message, Form()]) -> Response:
    request_id = key_of(message.nonce, message.text)  # A double click is one turn.
    reply = await page.user.say(
        message.text, page.store.id, message.conversation, request_id, message.confirmation_id, message.last_shown
    )
    return page.redirect("chat", conversation=reply.conversation_id)


@router.post("/chat/{turn_id}/feedback")
def mark_reply(page: SignedIn, turn_id: str, good: Annotated[bool, Form()]) -> Response:
    conversation = page.user.mark(turn_id, good=good)
    return page.redirect("chat", conversation=conversation, marked=turn_id, fragment=turn_id)


def _conversation_in_progress(page: StorePage) -> str | None:
    """So that a look at another page does not lose the thread."""
    minutes = page.user.assistant.settings.dialogue.memory_minutes
    recent = _own_turns(page, _TURNS_SHOWN, since=datetime.now(UTC) - timedelta(minutes=minutes))
    return recent[0].conversation_id if recent else None


def _own_turns(page: StorePage, limit: int, since: datetime | None = None) -> list[TurnSummary]:
    audit, user_id = page.user.assistant.audit, page.user.user_id
    found = audit.search(user_id=user_id, store_ids=[page.store.id], since=since, limit=limit)
    return [each for each in found.items if each.outcome]


def _turns(page: StorePage, conversation: str) -> list[TurnRecord]:
    recent = _own_turns(page, _RECORDS_SEARCHED)
    ids = [each.turn_id for each in recent if each.conversation_id == conversation][:_TURNS_SHOWN]
    return [turn for turn in map(page.user.assistant.audit.show, reversed(ids)) if turn and turn.reply]


def _last_proposal(turns: list[TurnRecord]) -> str:
    shown = [turn.reply for turn in turns if turn.reply and turn.reply.outcome is Outcome.NEEDS_CONFIRMATION]
    return str(shown[-1].data["confirmation_id"]) if shown else ""


def _chart_of(reply: Reply) -> Chart | None:
    try:
        days = _DAYS.validate_python(reply.data.get("days", []))
    except ValidationError:
        return None  # Another pack may mean something else by "days".
    return by_day({each.day: {"amount": each.amount} for each in days}) if len(days) > 1 else None
