"""Outcomes over time, what no skill does, turns to learn from, and eval reports."""

from collections import Counter
from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Response
from fastapi.responses import HTMLResponse

from storeops.core.machine import State
from storeops.core.reply import Outcome
from storeops.web.console.charts import by_day
from storeops.web.console.page import SignedIn
from storeops.web.user import REVIEW_QUALITY

_ENDS = (State.ANSWER, State.CLARIFY, State.FAIL_HANDLING)
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox; frame-ancestors 'none'"

_LISTED = 20

router = APIRouter()


@router.get("/quality")
def quality_page(page: SignedIn, learnt: bool = False, reviews: Annotated[int, Query(ge=1)] = _LISTED) -> Response:
    page.user.member(page.store.id, REVIEW_QUALITY)
    feedback, stores = page.user.assistant.feedback, [page.store.id]
    offers = feedback.offers(stores, _LISTED)
    on_offer = {offer.turn_id for offer in offers}
    days = feedback.outcomes_by_day(stores)
    return page.render(
        "quality",
        chart=by_day({day: _by_end(counts) for day, counts in days.items()}),
        ends=_ENDS,
        totals=sum(map(Counter, days.values()), Counter[str]()).most_common(),
        unmet=feedback.unmet(stores, _LISTED),
        offers=offers,
        bad_cases=[case for case in feedback.bad_cases(stores) if case.turn_id not in on_offer],
        reviews=feedback.reviews(stores),
        reviews_shown=reviews,
        intents=dict(feedback.intents(page.language)),
        reports=feedback.reports(),
        may_open_reports=page.user.may_everywhere(REVIEW_QUALITY),
        learnt=learnt,
    )


@router.post("/quality/{turn_id}/review")
def review_turn(
    page: SignedIn, turn_id: str, intent: Annotated[str, Form()], example: Annotated[str, Form()] = ""
) -> Response:
    page.user.review(turn_id, intent, example or None)
    return page.redirect("quality", learnt=not example, fragment="offers" if example else "queue")


@router.post("/quality/{turn_id}/take-back")
def take_back_review(page: SignedIn, turn_id: str) -> Response:
    page.user.take_back(turn_id)
    return page.redirect("quality", fragment="reviews")


@router.post("/quality/{turn_id}/dismiss")
def dismiss_turn(page: SignedIn, turn_id: str, example: Annotated[str, Form()] = "") -> Response:
    page.user.dismiss(turn_id)
    return page.redirect("quality", fragment="offers" if example else "queue")


@router.get("/quality/reports/{report_id}")
def report_page(page: SignedIn, report_id: str) -> Response:
    if not page.user.may_everywhere(REVIEW_QUALITY):
        raise HTTPException(403, f"A report may quote any store, so it needs {REVIEW_QUALITY} in all of them.")
    html = page.user.assistant.feedback.report_html(report_id, page.language)
    if html is None:
        raise HTTPException(404, "No report has this id.")
    return HTMLResponse(html, headers={"Content-Security-Policy": _REPORT_POLICY})


def _by_end(counts: dict[str, int]) -> dict[str, Decimal]:
    return {
        end: Decimal(sum(count for outcome, count in counts.items() if Outcome(outcome).state is end)) for end in _ENDS
    }
