"""The JSON routes."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic import BaseModel, ConfigDict, Field, JsonValue, StrictBool

from storeops.audit.records import AuditPage, TurnRecord
from storeops.audit.search import MAX_LIMIT
from storeops.changes.tickets import Ticket
from storeops.core.frozen import Frozen
from storeops.core.reply import Outcome, Reply
from storeops.runtime.feedback.marking import MAX_COMMENT
from storeops.storage.columns import ID_LENGTH
from storeops.storage.migrate import revision
from storeops.web.identity import ApiUser, speaking_for
from storeops.web.site import TheSite
from storeops.web.user import Decision, Language, User, WaitingApproval
from storeops_migrations import HEAD

Id = Annotated[str, Field(min_length=1, max_length=ID_LENGTH)]
_WHO = "The user to act as. A service token needs it; anyone else may give only their own."


class Problem(Frozen):
    detail: str


class Status(Frozen):
    status: Literal["ok"]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TurnRequest(_Body):
    text: str = ""
    skill: Id | None = Field(None, description="With slots and in place of text, a request that needs no interpreter.")
    slots: dict[str, JsonValue] | None = Field(None, description="Ids, or text as a person would type it.")
    context: dict[str, JsonValue] | None = Field(None, description="What is on the user's screen, by kind.")
    edits: dict[str, str | None] | None = Field(None, description="New figures by line id. null removes a line.")
    language: Language | None = Field(None, description="Of the reply to a request without words.")
    store_id: Id
    user_id: Id | None = Field(None, description=_WHO)
    conversation_id: Id | None = Field(None, description="From the last reply. Without it, a new one starts.")
    request_id: Id | None = Field(None, description="A repeat gets the first reply and does nothing again.")
    confirmation_id: Id | None = Field(None, description="What a confirm or cancel button sends.")
    last_shown: str | None = Field(
        None,
        max_length=ID_LENGTH,
        description="The confirmation_id that this screen last showed, or empty. A typed yes counts for no other.",
    )


class DecisionRequest(_Body):
    store_id: Id
    decision: Decision
    language: Language = "en"


class Mark(_Body):
    good: StrictBool
    comment: str = Field("", max_length=MAX_COMMENT)


def _problems(meanings: dict[int, str]) -> dict[int | str, dict[str, Any]]:
    content = {"application/json": {"schema": Problem.model_json_schema()}}
    return {status: {"description": meaning, "content": content} for status, meaning in meanings.items()}


def _user(site: TheSite, caller: ApiUser, user_id: Annotated[Id | None, Query(description=_WHO)] = None) -> User:
    return User(site, speaking_for(caller, user_id))


TheUser = Annotated[User, Depends(_user)]

_REFUSALS = {401: "No valid token.", 403: "The caller may not do this.", 503: "The database cannot be used."}
service = APIRouter(tags=["service"])
router = APIRouter(
    prefix="/api",
    responses=_problems(
        {
            **_REFUSALS,
            400: "A value cannot be used.",
            404: "Nothing that the user may see has this id.",
            413: "The body is too large.",
            422: "The request does not fit the schema.",
            429: "The user's rate is reached. See Retry-After.",
        }
    ),
)
ROUTERS = (router, service)
PATHS = ("/api/", "/health", "/ready", "/metrics", "/openapi.json")
"""Under these an error is JSON. Anywhere else it is a page."""


@router.post("/turns", tags=["turns"])
async def take_turn(body: TurnRequest, site: TheSite, caller: ApiUser) -> Reply:
    """Take one turn. A denial, a question and a failed tool are all replies: read `outcome`."""
    user = User(site, speaking_for(caller, body.user_id))
    return await user.say(**body.model_dump(exclude={"user_id"}))


@router.get("/turns", tags=["audit"])
def search_turns(
    user: TheUser,
    store_id: Id | None = None,
    by: Annotated[Id | None, Query(description="The user who took the turn.")] = None,
    skill: Id | None = None,
    subject: Annotated[Id | None, Query(description="The id of a thing that the turn was about.")] = None,
    outcome: Outcome | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = 50,
    cursor: str | None = None,
) -> AuditPage:
    """Search the log, newest first, in the stores where the user has `audit.read`."""
    return user.search(
        store_id, limit, cursor, user_id=by, skill=skill, subject=subject, outcome=outcome, since=since, until=until
    )


@router.get("/turns/{turn_id}", tags=["audit"])
def show_turn(user: TheUser, turn_id: Id) -> TurnRecord:
    """A turn's trace. Without `audit.read`, users see only their own, less the tools' and models' data."""
    return user.turn(turn_id)


@router.post("/turns/{turn_id}/feedback", tags=["turns"], status_code=204)
def give_feedback(user: TheUser, turn_id: Id, body: Mark) -> None:
    """Thumbs up or down, from a turn's own user or a reviewer. A thumbs down joins the bad-case queue."""
    user.mark(turn_id, good=body.good, comment=body.comment)


@router.get("/approvals", tags=["approvals"])
def list_approvals(user: TheUser, store_id: Id) -> list[WaitingApproval]:
    """What waits for the user, and what the user waits for."""
    return user.approvals(store_id)


@router.post("/approvals/{approval_id}/decision", tags=["approvals"])
async def propose_decision(user: TheUser, approval_id: Id, body: DecisionRequest) -> Reply:
    """Check the change again and show it. Nothing is decided until the reply is confirmed with a turn."""
    return await user.propose_decision(body.store_id, approval_id, body.decision, body.language)


@router.get("/tickets", tags=["tickets"])
def list_tickets(user: TheUser, store_id: Id) -> list[Ticket]:
    """The open tickets, newest first."""
    return user.tickets(store_id)


@router.post("/tickets/{ticket_id}/close", tags=["tickets"], status_code=204)
def close_ticket(user: TheUser, ticket_id: Id, store_id: Id) -> None:
    """Close an open ticket, and log who did."""
    user.close_ticket(store_id, ticket_id)


@service.get("/health")
async def health() -> Status:
    """The process is up."""
    return Status(status="ok")


@service.get("/ready", responses=_problems(_REFUSALS))
def ready(site: TheSite, _caller: ApiUser) -> Status:
    """The database answers, and is at this release's revision."""
    if revision(site.assistant.database) != HEAD:
        raise HTTPException(503, "The database is not at this release's revision. Run `storeops db upgrade`.")
    return Status(status="ok")


@service.get("/metrics", response_class=PlainTextResponse, responses=_problems(_REFUSALS))
def metrics(site: TheSite, caller: ApiUser) -> Response:
    """This process's Prometheus metrics. They span every store, so they need a service token."""
    if caller is not None:
        raise HTTPException(403, "Metrics need a service token.")
    return Response(site.metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
