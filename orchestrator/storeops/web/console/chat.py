"""The chat: a conversation's turns, and all that its forms send."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from storeops.audit.records import TurnRecord
from storeops.core.reply import Outcome
from storeops.core.request import key_of, new_id
from storeops.web.console import conversations
from storeops.web.console.figures import figures_of
from storeops.web.console.page import SignedIn, StorePage
from storeops.web.console.proposal_lines import edits_in, with_lines
from storeops.web.console.spreadsheet import as_csv

_TURNS_SHOWN = 20
_UNDO = "change_undo"
_NOTHING_TO_UNDO = ("approval_decide", "approval_withdraw", _UNDO)

router = APIRouter()


class _Message(BaseModel):
    text: str = ""
    conversation: str
    nonce: str
    confirmation_id: str | None = None
    last_shown: str = ""
    undo: str = ""
    """The turn whose change is to be undone."""
    cancel: str = ""
    """The label of a proposal's cancel button, which wins over any figure that was edited."""


@router.get("/")
def start(page: SignedIn) -> Response:
    only_audits = page.sections == ["chat", "audit"]
    return page.redirect("audit" if only_audits else "chat")


@router.get("/chat")
async def chat_page(
    page: SignedIn, conversation: str = "", marked: str = "", skip: Annotated[int, Query(ge=0, le=1_000_000)] = 0
) -> Response:
    conversation = conversation or await run_in_threadpool(conversations.current, page)
    turns = await run_in_threadpool(_turns, page, conversation, skip)
    opening = page.user.site.settings.opening_skill
    if not turns and not skip and opening in page.user.assistant.skills_of(page.member):
        once = key_of("opening", page.store.id, conversation)
        await page.user.say("", page.store.id, conversation, once, skill=opening, language=page.language)
        turns = await run_in_threadpool(_turns, page, conversation, skip)
    return await run_in_threadpool(_render, page, conversation, turns, skip=skip, just_marked=marked)


@router.post("/chat")
async def send_message(page: SignedIn, request: Request, message: Annotated[_Message, Form()]) -> Response:
    text, confirmation_id = message.cancel or message.text, message.confirmation_id
    instead: dict[str, Any] = {}
    if message.undo:
        instead = {"skill": _UNDO, "slots": {"turn_id": message.undo}}
    elif not message.cancel and (edits := edits_in(await request.form())):
        instead = {"edits": edits}  # Also for Confirm, which must not carry out figures that were typed over.
    elif confirmation_id and not text:  # Update was pressed with nothing edited. That is no yes.
        return page.redirect("chat", conversation=message.conversation)
    if instead:
        text, confirmation_id = "", None
    once = key_of(message.nonce, text or repr(instead))  # A double tap is one turn.
    await page.user.say(text, page.store.id, message.conversation, once, confirmation_id, message.last_shown, **instead)
    return page.redirect("chat", conversation=message.conversation)


@router.post("/chat/draft")
def chat_with_draft(page: SignedIn, draft: Annotated[str, Form()], conversation: str = "") -> Response:
    """After signing in again. The message is not sent, since someone else may have signed in."""
    conversation = conversation or new_id()
    return _render(page, conversation, _turns(page, conversation, 0), draft=draft)


@router.post("/chat/{turn_id}/feedback")
def mark_reply(page: SignedIn, turn_id: str, good: Annotated[bool, Form()]) -> Response:
    conversation = page.user.mark(turn_id, good=good)
    return page.redirect("chat", conversation=conversation, marked=turn_id, fragment=turn_id)


@router.get("/download/{turn_id}")
def download_figures(page: SignedIn, turn_id: str) -> Response:
    reply = page.user.turn(turn_id).reply
    if not (reply and (figures := figures_of(reply))):
        raise HTTPException(404, "That reply has no table to download.")
    header = [page.say(f"column_{name}") for name in figures.names] + figures.more_names
    saved_as = {"Content-Disposition": 'attachment; filename="figures.csv"'}
    return Response(as_csv([header, *figures.rows]), media_type="text/csv", headers=saved_as)


def _turns(page: StorePage, conversation: str, skip: int) -> list[TurnRecord]:
    """With one more than is shown, which tells that there are earlier ones."""
    return page.user.assistant.audit.conversation(
        conversation, user_id=page.user.user_id, store_id=page.store.id, limit=_TURNS_SHOWN + 1, skip=skip
    )


def _render(
    page: StorePage, conversation: str, found: list[TurnRecord], skip: int = 0, just_marked: str = "", draft: str = ""
) -> Response:
    assistant, turns = page.user.assistant, found[-_TURNS_SHOWN:]
    may_undo = _UNDO in assistant.skills_of(page.member)
    return page.render(
        "chat",
        conversation=conversation,
        new_conversation=new_id(),
        turns=turns,
        skip=skip,
        earlier=skip + _TURNS_SHOWN if len(found) > len(turns) else 0,
        draft=draft,
        last_shown=_last_proposal(turns),
        verdicts=assistant.feedback.verdicts([turn.turn_id for turn in turns]),
        just_marked=just_marked,
        asked={each.turn_id: each for each in page.own_requests},
        undoable=_undoable(page, turns) if may_undo else set(),
        openings={turn.turn_id for turn in turns if conversations.is_opening(page, turn)},
        figures_of=figures_of,
        with_lines=with_lines,
    )


def _last_proposal(turns: list[TurnRecord]) -> str:
    shown = [turn.reply for turn in turns if turn.reply and turn.reply.outcome is Outcome.NEEDS_CONFIRMATION]
    return str(shown[-1].data["confirmation_id"]) if shown else ""


def _undoable(page: StorePage, turns: list[TurnRecord]) -> set[str]:
    """The turns whose change was made, at once or on approval, and was not undone further down the page."""
    approved = {each.turn_id for each in page.own_requests if each.status == "approved"}
    made = {turn.turn_id for turn in turns if turn.outcome == Outcome.DONE and turn.skill not in _NOTHING_TO_UNDO}
    undos = [turn.reply for turn in turns if turn.reply and turn.skill == _UNDO and turn.outcome == Outcome.DONE]
    return (made | approved) - {reply.slots.get(slot) for reply in undos for slot in ("change", "turn_id")}
