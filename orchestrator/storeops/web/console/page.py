"""What every page has: a language, links that survive a mount prefix, and a signed-in user in one store."""

import json
import tomllib
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlencode, urlsplit

from fastapi import Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from storeops.core.reply import Outcome
from storeops.core.request import new_id
from storeops.runtime.without_words import EDIT
from storeops.web import user as rights
from storeops.web.console.errors import worded
from storeops.web.console.prose import blocks, unbroken
from storeops.web.identity import console_user
from storeops.web.outcomes import OwnRequest, own_requests
from storeops.web.site import TheSite
from storeops.web.user import Language, User

LANGUAGE_COOKIE = "storeops_language"
STRINGS: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("strings.toml").read_text("utf-8"))

_SECTIONS = {
    "chat": None,
    "requests": rights.LIST_APPROVALS,
    "approvals": rights.DECIDE_APPROVALS,
    "audit": rights.READ_AUDIT,
    "quality": rights.REVIEW_QUALITY,
    "documents": rights.WRITE_DOCUMENTS,
    "import": rights.IMPORT_DATA,
}
_YEAR_SECONDS = 365 * 24 * 3600

_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_templates.globals["outcomes"] = {outcome.value: outcome for outcome in Outcome}
_templates.filters["blocks"] = blocks
_templates.filters["unbroken"] = unbroken
_templates.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False, indent=2, default=str)


class Page:
    """A page for someone who need not be signed in."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self._prefix = request.scope.get("root_path", "")
        wish = (
            request.query_params.get("lang")
            or request.cookies.get(LANGUAGE_COOKIE)
            or request.headers.get("accept-language", "")
        )
        self.language: Language = "zh" if wish.startswith("zh") else "en"

    def say(self, key: str, **values: object) -> str:
        return STRINGS[key][self.language].format(**values)

    def name(self, kind: str, name: str) -> str:
        """A host's packs may bring names, such as roles, that the console has no words for."""
        return self.say(f"{kind}_{name}") if f"{kind}_{name}" in STRINGS else name

    def url(self, /, *path: str, **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value})
        return f"{self._prefix}/{'/'.join(quote(part, safe='') for part in path)}{'?' if given else ''}{given}"

    def here(self, **changes: object) -> str:
        """This page with another query. The answer to a post has no address, so that leads to the start."""
        query = {**self.request.query_params, **changes}
        return f"?{urlencode(query)}" if self.request.method == "GET" else self.url(**query)

    def to_sign_in(self) -> Response:
        """And then back to the page that was asked for, or to the one that a form was sent from."""
        request, is_post = self.request, self.request.method == "POST"
        wanted = urlsplit(request.headers.get("referer", "")) if is_post else request.url.components
        address = wanted.path.removeprefix(self._prefix).rstrip("/") + (wanted.query and f"?{wanted.query}")
        if is_post and request.url.path.endswith("/chat"):
            return RedirectResponse(self.url("sign-in", "again", next=f"/chat?{request.url.query}"), 307)
        return self.redirect("sign-in", next=address)

    def redirect(self, *path: str, fragment: str = "", **query: object) -> Response:
        response = RedirectResponse(self.url(*path, **query) + (fragment and f"#{quote(fragment)}"), 303)
        return self._remembering_language(response)

    def render(self, template: str, status: int = 200, /, **values: Any) -> Response:
        html = _templates.get_template(f"{template}.html").render(page=self, t=self.say, url=self.url, **values)
        return self._remembering_language(HTMLResponse(html, status))

    def set_cookie(self, response: Response, name: str, value: str, seconds: int) -> None:
        secure = self.request.url.scheme == "https"
        response.set_cookie(name, value, seconds, path=self._prefix or "/", secure=secure, httponly=True)

    def _remembering_language(self, response: Response) -> Response:
        if "lang" in self.request.query_params:
            self.set_cookie(response, LANGUAGE_COOKIE, self.language, _YEAR_SECONDS)
        return response


class StorePage(Page):
    """The store travels in each link, so that two tabs never act on each other's."""

    def __init__(self, request: Request, user: User, store_id: str | None) -> None:
        super().__init__(request)
        if not user.members:
            raise HTTPException(403, f"{user.user_id} is not on the staff of any store.")
        self.user = user
        self.member = user.member(store_id) if store_id else user.members[0]
        self.store = self.member.store
        self.sections = [name for name, needs in _SECTIONS.items() if needs in (None, *self.member.permissions)]
        if "approvals" not in self.sections and {rights.HANDLE_TICKETS, rights.LIST_APPROVALS} <= set(
            self.member.permissions
        ):
            self.sections.insert(2, "approvals")

    @cached_property
    def nonce(self) -> str:
        """Sent with a form, so that a double tap is one turn."""
        return new_id()

    @cached_property
    def own_requests(self) -> list[OwnRequest]:
        return own_requests(self.user.assistant, self.user.user_id, self.store.id)

    @cached_property
    def counts(self) -> dict[str, int]:
        """For the menu: outcomes not yet seen, and what waits for this user."""
        news = sum(each.is_news for each in self.own_requests) if "requests" in self.sections else 0
        return {"requests": news, "approvals": self.user.count_waiting(self.store.id)}

    @cached_property
    def titles(self) -> dict[str, str]:
        """Of the skills, by name."""
        return dict(self.user.assistant.feedback.intents(self.language))

    def words(self, text: str) -> str:
        """What the user typed or, for a button or a form, what it does."""
        name, is_wordless, _ = text.partition(" {")
        if is_wordless and name == EDIT:
            return self.say("edited_lines")
        return self.titles.get(name, text) if is_wordless else text

    def person(self, user_id: str) -> str:
        return next((member.name for member in self.user.assistant.members(user_id=user_id)), user_id)

    def url(self, /, *path: str, **query: object) -> str:
        return super().url(*path, **{"store": self.store.id, **query})

    def time(self, moment: datetime | str) -> str:
        moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        return f"{moment.astimezone(self.store.zone):%Y-%m-%d %H:%M}"


def _store_page(
    request: Request, site: TheSite, user_id: Annotated[str, Depends(console_user)], store: str | None = None
) -> StorePage:
    return StorePage(request, User(site, user_id), store)


OpenPage = Annotated[Page, Depends(Page)]
SignedIn = Annotated[StorePage, Depends(_store_page)]


def error_page(request: Request, status: int, detail: str, headers: Mapping[str, str] | None) -> Response:
    page = Page(request)
    if status == 401:
        return page.to_sign_in()
    title = page.say(f"error_{status}" if f"error_{status}" in STRINGS else "error_400")
    response = page.render("error", status, title=title, detail=worded(detail, page.language))
    response.headers.update(headers or {})
    return response
