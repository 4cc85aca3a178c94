"""Approvals and tickets. A decision opens a conversation, so it is checked, confirmed and logged like any."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from storeops.core.errors import InvalidInput
from storeops.core.request import checked_id
from storeops.web.console.page import SignedIn
from storeops.web.user import HANDLE_TICKETS, Decision

router = APIRouter()


@router.get("/approvals")
def approvals_page(page: SignedIn) -> Response:
    user, store_id = page.user, page.store.id
    tickets = user.tickets(store_id) if HANDLE_TICKETS in page.member.permissions else None
    return page.render("approvals", approvals=user.approvals(store_id), tickets=tickets)


@router.post("/approvals/{approval_id}")
async def decide_in_chat(page: SignedIn, approval_id: str, decision: Annotated[Decision, Form()]) -> Response:
    reply = await page.user.propose_decision(page.store.id, approval_id, decision, page.language)
    return page.redirect("chat", conversation=reply.conversation_id)


@router.post("/tickets/{ticket_id}/close")
def close_ticket_on_page(page: SignedIn, ticket_id: str) -> Response:
    try:
        page.user.close_ticket(page.store.id, ticket_id)
    except InvalidInput:
        # After a double tap, or a colleague's, it is as the user wants it.
        if not page.user.assistant.tickets.is_closed(checked_id("ticket_id", ticket_id), page.store.id):
            raise
    return page.redirect("approvals")
