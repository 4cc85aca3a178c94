"""Importing a file: how its columns were read and what would change, mending that, and loading it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from fastapi import APIRouter, HTTPException, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import ValidationError
from starlette.datastructures import UploadFile

from storeops.core.errors import InvalidInput, StoreOpsError
from storeops.language.translation import Translation
from storeops.sdk.importing import ImportChoices, Importer
from storeops.web.console.errors import worded
from storeops.web.console.page import SignedIn, StorePage
from storeops.web.uploads import Upload, Uploads
from storeops.web.user import IMPORT_DATA

IMPORT_PATH = "/import/upload"
_COLUMN, _UNREAD = "column.", "-"
_LONGEST_NAME = 80  # Of three-byte characters, that is what a file system takes.
_ENCODINGS = ("utf-8", "gbk", "cp1252", "utf-16", "big5")
_FIELDS = {"table": "table", "store": "for_store"} | {
    name: name for name in ("encoding", "date_order", "decimal", "skip_invalid")
}

router = APIRouter()


@router.get("/import")
def import_page(page: SignedIn, file: str = "", loaded: int | None = None) -> Response:
    importer = _importer(page)
    if not file:
        return page.render("import", loaded=loaded, megabytes=page.user.site.settings.max_import_bytes / 1e6)
    upload, choices, chinese = _waiting(page, file), _choices(page), Translation.read(importer.chinese)
    with _on_disk(upload) as path:
        preview = importer.preview(path, choices)
    return page.render(
        "import_preview",
        upload=upload,
        choices=choices,
        preview=preview,
        tables=importer.tables,
        stores=page.user.assistant.directory.stores(),
        encodings=_ENCODINGS,
        named=lambda name: chinese.messages.get(name, name) if page.language == "zh" else name,
        worded=lambda lines: worded("\n".join(lines), page.language, chinese),
    )


@router.post(IMPORT_PATH)
async def upload_table(page: SignedIn) -> Response:
    # The form is read here, not by FastAPI, so that a stranger's upload is refused before it is received.
    await run_in_threadpool(_importer, page)
    async with page.request.form(max_files=1) as form:
        file = form.get("file")
        name = PureWindowsPath(file.filename or "").name if isinstance(file, UploadFile) else ""
        if not (
            isinstance(file, UploadFile) and name.strip(". ") and name.isprintable() and len(name) <= _LONGEST_NAME
        ):
            raise HTTPException(422, f"Choose a file whose name has 1 to {_LONGEST_NAME} characters.")
        upload_id = await run_in_threadpool(_uploads(page).keep, name, await file.read())
    return page.redirect("import", file=upload_id)


@router.post("/import/load")
def load_table(page: SignedIn, file: str) -> Response:
    """Its choices are those of the page that showed the preview, whatever has been changed in the form since."""
    importer = _importer(page)
    upload, choices = _waiting(page, file), _choices(page)
    if not _uploads(page).take(upload):
        raise _gone()
    try:
        with _on_disk(upload) as path:
            rows = importer.load(path, choices, page.user.user_id)
    except StoreOpsError as error:
        _uploads(page).keep(upload.name, upload.content, upload.id)
        if isinstance(error, InvalidInput):  # The data has moved since the preview, which will now say how.
            return RedirectResponse(f"{page.url('import', store=None)}?{page.request.url.query}", 303)
        raise
    return page.redirect("import", loaded=str(rows))


def _importer(page: StorePage) -> Importer:
    if not page.user.may_everywhere(IMPORT_DATA):
        raise HTTPException(403, f"An import may change any store, so it needs {IMPORT_DATA} in all of them.")
    if not (importer := page.user.assistant.importer):
        raise HTTPException(404, "The shop's data is in another system, so files cannot be imported here.")
    return importer


def _uploads(page: StorePage) -> Uploads:
    return Uploads(page.user.assistant.database, page.user.user_id)


def _waiting(page: StorePage, upload_id: str) -> Upload:
    if upload := _uploads(page).find(upload_id):
        return upload
    raise _gone()


def _gone() -> HTTPException:
    return HTTPException(404, "That file no longer waits here. It has been loaded, or has expired.")


def _choices(page: StorePage) -> ImportChoices:
    query = {name: value for name, value in page.request.query_params.items() if value}
    mapping = {name.removeprefix(_COLUMN): value for name, value in query.items() if name.startswith(_COLUMN)}
    places = (each.rpartition("=") for each in re.split("[;；]", query.get("locations", "")) if "=" in each)
    given = {
        "mapping": {header: "" if column == _UNREAD else column for header, column in mapping.items()},
        "locations": {theirs.strip(): store.strip() for theirs, _, store in places},
        **{name: query[field] for name, field in _FIELDS.items() if field in query},
    }
    if query.get("encoding", _ENCODINGS[0]) not in _ENCODINGS:
        raise HTTPException(422, f"{query['encoding']} is not a choice that an import has.")
    try:
        return ImportChoices.model_validate(given)
    except ValidationError as error:
        raise HTTPException(422, f"{error.errors()[0]['input']} is not a choice that an import has.") from None


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    """Under its own name, which may say what it holds."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, upload.name)).write_bytes(upload.content)
        yield path
