"""Signing in with a personal token or, in the demo alone, by choosing a user."""

from typing import Annotated
from urllib.parse import parse_qsl, urlencode

from fastapi import APIRouter, Depends, Form, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from storeops.web.console.page import OpenPage, Page
from storeops.web.identity import SESSION_COOKIE, console_user
from storeops.web.site import Site, TheSite

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(page: OpenPage, site: TheSite, next: str = "") -> Response:
    return _form(page, site, next, "", refused=False)


@router.post("/sign-in/again")
async def sign_in_again(page: OpenPage, site: TheSite, next: str = "") -> Response:
    """A post that came too late is sent on here, so that what was typed is kept and stays out of any address."""
    form = await page.request.form()
    draft = str(form.get("text", "")) if "typed" in form else ""
    if draft:
        query = {"store": _query(next).get("store", ""), "conversation": str(form.get("conversation", ""))}
        next = f"/chat?{urlencode(query)}"
    return await run_in_threadpool(_form, page, site, next, draft, refused=False)


@router.post("/sign-in")
def sign_in(
    page: OpenPage,
    site: TheSite,
    token: Annotated[str, Form()] = "",
    demo_user: Annotated[str, Form()] = "",
    next: Annotated[str, Form()] = "",
    draft: Annotated[str, Form()] = "",
) -> Response:
    if demo_user in site.demo_users:
        user_id, token_id = demo_user, None
    elif (found := site.tokens.find(token.strip())) and found.user_id:
        user_id, token_id = found.user_id, found.id
    else:
        return _form(page, site, next, draft, refused=True)
    secret, query = site.sessions.open(user_id, token_id), _query(next)
    if query.get("store") not in {member.store.id for member in site.assistant.members(user_id=user_id)}:
        query["store"] = site.demo_users.get(demo_user, "")  # Someone else may have used this phone last.
    # The address is built anew from its parts, so it cannot lead to another site.
    path = ["chat", "draft"] if draft else [part for part in next.partition("?")[0].split("/") if part.strip(".")]
    response: Response = RedirectResponse(page.url(*path, **query), 307 if draft else 303)
    page.set_cookie(response, SESSION_COOKIE, secret, int(site.settings.session_hours * 3600))
    return response


@router.post("/sign-out", dependencies=[Depends(console_user)])
def sign_out(page: OpenPage, site: TheSite) -> Response:
    site.sessions.close(page.request.cookies.get(SESSION_COOKIE, ""))
    response = page.redirect("sign-in")
    page.set_cookie(response, SESSION_COOKIE, "", 0)
    return response


def _query(address: str) -> dict[str, str]:
    return dict(parse_qsl(address.partition("?")[2]))


def _form(page: Page, site: Site, next: str, draft: str, *, refused: bool) -> Response:
    choices = [
        member
        for user_id, store_id in site.demo_users.items()
        for member in site.assistant.members(user_id=user_id, store_id=store_id)
    ]
    return page.render("sign_in", 401 if refused else 200, choices=choices, refused=refused, next=next, draft=draft)
