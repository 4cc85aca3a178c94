"""Finding one's earlier conversations. They are read back from the log, so any worker can show them."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from fastapi import APIRouter, Response

from storeops.audit.records import TurnSummary
from storeops.core.request import new_id
from storeops.web.console.page import SignedIn, StorePage

_TURNS_A_PAGE = 200
_RECORDS_SEARCHED = 20
_LINES_QUOTED = 3

router = APIRouter()


class Conversation(NamedTuple):
    last: TurnSummary
    said: list[str]


@router.get("/conversations")
def conversations_page(page: SignedIn, cursor: str = "") -> Response:
    found = page.user.assistant.audit.search(
        user_id=page.user.user_id, store_ids=[page.store.id], limit=_TURNS_A_PAGE, cursor=cursor or None
    )
    turns: dict[str, list[TurnSummary]] = {}
    for turn in found.items:
        if turn.outcome and not turn.unreadable and not is_opening(page, turn):
            turns.setdefault(turn.conversation_id, []).append(turn)
    listed = [
        Conversation(own[0], [page.words(turn.text) for turn in own[::-1][:_LINES_QUOTED]]) for own in turns.values()
    ]
    return page.render("conversations", conversations=listed, cursor=found.cursor)


def current(page: StorePage) -> str:
    """The one in progress, if any, so that a look at another page does not lose the thread."""
    assistant = page.user.assistant
    since = datetime.now(UTC) - timedelta(minutes=assistant.settings.dialogue.memory_minutes)
    found = assistant.audit.search(
        user_id=page.user.user_id, store_ids=[page.store.id], since=since, limit=_RECORDS_SEARCHED
    )
    return next((each.conversation_id for each in found.items if each.outcome), new_id())


def is_opening(page: StorePage, turn: TurnSummary) -> bool:
    """Whether the console asked it, and not the user."""
    return turn.text == f"{page.user.site.settings.opening_skill} {{}}"
