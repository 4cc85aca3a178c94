"""Documents: upload, removal, lint findings and a trial search."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.datastructures import UploadFile

from storeops.core.errors import ConfigurationError, InvalidInput
from storeops.knowledge.records import Document
from storeops.knowledge.versions import first_day, in_force
from storeops.web.console.errors import worded
from storeops.web.console.page import SignedIn, StorePage
from storeops.web.user import WRITE_DOCUMENTS

UPLOAD_PATH = "/documents/upload"

router = APIRouter()


class _Upload(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    file: UploadFile
    shared: bool = False
    valid_from: date | None = None
    valid_until: date | None = None


@router.get("/documents")
def documents_page(page: SignedIn, question: str = "", added: str = "") -> Response:
    return _shelf(page, 200, question=question, added=added)


@router.post(UPLOAD_PATH)
async def upload_document(page: SignedIn) -> Response:
    # The form is read here, not by FastAPI, so that a stranger's upload is refused before it is received.
    page.user.member(page.store.id, WRITE_DOCUMENTS)
    async with page.request.form(max_files=1) as form:
        try:
            upload = _Upload.model_validate({name: value for name, value in form.items() if value})
        except ValidationError:
            raise HTTPException(422, "Choose a file, and write dates as YYYY-MM-DD.") from None
        return await run_in_threadpool(_add, page, upload)


@router.post("/documents/remove")
def remove_document(
    page: SignedIn,
    source: Annotated[str, Form()],
    shared: Annotated[bool, Form()] = False,
    valid_from: Annotated[date | None, Form()] = None,
) -> Response:
    owner, assistant = _owner(page, shared), page.user.assistant
    versions = [
        each for each in assistant.knowledge.documents(owner) if (each.source, each.store_id) == (source, owner)
    ]
    if not any(valid_from in (None, first_day(each)) for each in versions):
        raise HTTPException(404, "There is no such document.")
    assistant.knowledge.remove(source, owner, valid_from=valid_from)
    _log(page, "document_removed", source, shared)
    return page.redirect("documents")


def _add(page: StorePage, upload: _Upload) -> Response:
    try:
        report = page.user.assistant.knowledge.add_bytes(
            upload.file.filename or "",
            upload.file.file.read(),
            store_id=_owner(page, upload.shared),
            valid_from=upload.valid_from,
            valid_until=upload.valid_until,
            today=_today(page),
        )
    except (InvalidInput, ConfigurationError) as error:
        return _shelf(page, 400, failure=worded(str(error), page.language))
    source = report.added[0].source
    _log(page, "document_added", source, upload.shared)
    return page.redirect("documents", added=source)


def _owner(page: StorePage, shared: bool) -> str | None:
    page.user.member(page.store.id, WRITE_DOCUMENTS)
    if shared and not page.user.may_everywhere(WRITE_DOCUMENTS):
        raise HTTPException(403, f"A shared document needs {WRITE_DOCUMENTS} in every store.")
    return None if shared else page.store.id


def _log(page: StorePage, event: str, source: str, shared: bool) -> None:
    details = {"source": source, "shared": shared}
    page.user.assistant.log_event(event, details, user_id=page.user.user_id, store_id=page.store.id)


def _today(page: StorePage) -> date:
    return page.user.assistant.clock().astimezone(page.store.zone).date()


def _why_silent(document: Document, answering: set[Document], today: date) -> str | None:
    """The string that says why a document is not quoted today."""
    if document in answering:
        return None
    if first_day(document) > today:
        return "not_yet_valid"
    return "no_longer_valid" if (document.valid_until or today) < today else "superseded"


def _shelf(page: StorePage, status: int, question: str = "", **notices: Any) -> Response:
    user, store = page.user, page.store
    user.member(store.id, WRITE_DOCUMENTS)
    knowledge, today = user.assistant.knowledge, _today(page)
    documents = knowledge.documents(store.id)
    answering = in_force(documents, store.id, today)
    return page.render(
        "documents",
        status,
        documents=documents,
        silent={each: _why_silent(each, answering, today) for each in documents},
        findings=knowledge.lint(store.id),
        question=question,
        passages=knowledge.search(question, store_id=store.id, today=today) if question else [],
        may_share=user.may_everywhere(WRITE_DOCUMENTS),
        **notices,
    )
