"""One's own requests and tickets, and what became of them."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from storeops.core.request import key_of
from storeops.web.console.page import SignedIn
from storeops.web.outcomes import mark_seen
from storeops.web.user import LIST_APPROVALS

router = APIRouter()


@router.get("/requests")
def requests_page(page: SignedIn) -> Response:
    page.user.member(page.store.id, LIST_APPROVALS)
    requests = page.own_requests
    mark_seen(page.user.assistant, page.user.user_id, requests)
    page.own_requests = [each._replace(is_news=False) for each in requests]
    return page.render("requests", requests=requests)


@router.post("/requests/{approval_id}/withdraw")
async def withdraw_in_chat(page: SignedIn, approval_id: str, nonce: Annotated[str, Form()]) -> Response:
    reply = await page.user.say(
        "",
        page.store.id,
        request_id=key_of(nonce, approval_id),
        skill="approval_withdraw",
        slots={"approval_id": approval_id},
        language=page.language,
    )
    return page.redirect("chat", conversation=reply.conversation_id)
