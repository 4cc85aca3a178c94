"""The knowledge base as its callers see it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from storeops.core.errors import ConfigurationError, InvalidInput
from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge import readers
from storeops.knowledge.blocks import Block
from storeops.knowledge.checks import DocumentCheck, Finding, findings
from storeops.knowledge.chunking import Chunk, chunks_of
from storeops.knowledge.records import AddReport, Document, Passage
from storeops.knowledge.shelf import Encoding, Shelf, Volume
from storeops.knowledge.tables import SOURCE_LENGTH
from storeops.knowledge.versions import first_day
from storeops.storage.columns import ID_LENGTH
from storeops.storage.database import Database

if TYPE_CHECKING:
    from storeops.knowledge.collection import Collection, Index
    from storeops.knowledge.searching import Searcher
    from storeops.sdk.classifier import Embedder

MAX_QUERY_LENGTH = 2000


class KnowledgeBase:
    """Documents in the database, searched from an index that follows every worker's changes.

    A document is known by its file's name, its store and its first day. One with no store is shared by all.
    `judge(question, passage)` is an optional last filter, such as a language model's yes or no.
    """

    def __init__(
        self,
        database: Database,
        settings: KnowledgeSettings,
        embedder: "Embedder | None" = None,
        *,
        checks: Sequence[DocumentCheck] = (),
        judge: Callable[[str, str], bool] | None = None,
    ) -> None:
        in_database = settings.index == "pgvector"
        if in_database and database.url.get_backend_name() != "postgresql":
            raise ConfigurationError(
                f"The pgvector index needs PostgreSQL, not {database}. Unset STOREOPS_KNOWLEDGE__INDEX."
            )
        self._database, self._shelf = database, Shelf(database, self._index_in_database if in_database else None)
        self._settings, self._embedder, self._checks, self._judge = settings, embedder, checks, judge

    def add(
        self,
        *paths: str | PathLike[str],
        store_id: str | None = None,
        category: str | None = None,
        valid_from: date | None = None,
        valid_until: date | None = None,
        today: date | None = None,
    ) -> AddReport:
        """Add or replace files and the files in folders. The report names any that cannot be read.

        With no `valid_from`, each replaces the versions that have begun by `today`, this machine's date if None.
        """
        template = _template(store_id, category, valid_from, valid_until)
        files, skipped = readers.files_in(map(Path, paths))
        volumes, failures = [], []
        for file in files:
            try:
                with file.open("rb") as stream:
                    content = stream.read(self._settings.max_file_bytes + 1)
                # Under an ASCII locale, a name's UTF-8 bytes arrive undecoded.
                name = file.name.encode(errors="surrogateescape").decode(errors="surrogateescape")
                volumes.append(self._read(name, content, template))
            except OSError as error:
                failures.append(f"{file.name} cannot be opened: {error.strerror}.")
            except (InvalidInput, ConfigurationError) as error:
                failures.append(str(error))
        return self._add(volumes, today).model_copy(update={"failures": tuple(failures), "skipped": tuple(skipped)})

    def add_bytes(
        self,
        name: str,
        content: bytes,
        *,
        store_id: str | None = None,
        category: str | None = None,
        valid_from: date | None = None,
        valid_until: date | None = None,
        today: date | None = None,
    ) -> AddReport:
        """Add or replace one uploaded file. Raises `InvalidInput` if it cannot be read."""
        template = _template(store_id, category, valid_from, valid_until)
        return self._add([self._read(PureWindowsPath(name).name, content, template)], today)

    def documents(self, store_id: str | None = None) -> list[Document]:
        """Every document or, for a store, its own and the shared ones."""
        return [each for each in self._shelf.documents() if _concerns(each, store_id)]

    def remove(self, source: str, store_id: str | None = None, *, valid_from: date | None = None) -> None:
        """Every version, or the one with this first day. `date.min` stands for the version that has none."""

        def is_meant(each: Document) -> bool:
            return (each.source, each.store_id) == (source, store_id or None) and valid_from in (None, first_day(each))

        if not self._shelf.remove(is_meant):
            owner = f"Store {store_id} has no" if store_id else "There is no shared"
            name = f"{source} that is valid from {valid_from}" if valid_from else source
            raise InvalidInput(f"{owner} document named {name}. `storeops kb list` shows names, stores and days.")

    def search(
        self, query: str, *, store_id: str | None, today: date | None, category: str | None = None, after: str = ""
    ) -> list[Passage]:
        """The passages that answer a question, best first, or none.

        With no `store_id` only shared documents are seen. With no `today`, the date is this machine's.
        `after` is the question before, in whose light a short one may be read.
        """
        collection = self._collection(query, store_id, today, category)
        return self._searcher.search(query, after, collection, store_id) if collection else []

    def nearest(
        self, query: str, *, store_id: str | None, today: date | None, category: str | None = None, after: str = ""
    ) -> list[str]:
        """The headings that come closest to a question. A search for one of them gives its section."""
        collection = self._collection(query, store_id, today, category)
        return self._searcher.nearest(query, after, collection, store_id) if collection else []

    def lint(self, store_id: str | None = None) -> list[Finding]:
        """Figures that belong to live data, in the documents that `documents` lists."""
        contents = (each for each in self._shelf.contents() if _concerns(each[0], store_id))
        return self._findings(contents, store_id)

    def reindex(self) -> int:
        """Cut and embed every document again under the present settings, and say how many there are."""
        edition = self._shelf.edition()
        volumes = [self._cut(document, blocks) for document, blocks in self._shelf.contents()]
        if volumes:
            self._shelf.put(volumes, *self._embedded(volumes, {}), today=date.min, if_edition=edition)
        return len(volumes)

    @cached_property
    def _searcher(self) -> "Searcher":
        from storeops.knowledge.searching import Searcher

        return Searcher(self._settings, self._embedder, self._checks, self._judge)

    @cached_property
    def _index(self) -> "Index":
        from storeops.knowledge.index import EmbeddedIndex
        from storeops.knowledge.pgvector.index import PgvectorIndex

        model = self._embedder.name if self._embedder else None
        if self._settings.index == "pgvector":
            return PgvectorIndex(self._database, self._shelf, self._settings, model)
        return EmbeddedIndex(self._shelf, self._settings, model)

    def _index_in_database(self, connection: Connection) -> None:
        from storeops.knowledge.pgvector.writing import catch_up
        from storeops.knowledge.postings import Weights

        catch_up(connection, Weights.of(self._settings))

    def _collection(
        self, query: str, store_id: str | None, today: date | None, category: str | None
    ) -> "Collection | None":
        if len(query) > MAX_QUERY_LENGTH:
            raise InvalidInput(f"A question may have {MAX_QUERY_LENGTH} characters at most.")
        if not (edition := self._shelf.edition()):
            return None  # Nothing was ever added, so spare the process the imports below.
        from storeops.knowledge.collection import Scope

        return self._index.collection(edition, Scope(store_id, today or date.today(), category))

    def _read(self, name: str, content: bytes, template: Document) -> Volume:
        _check_label("A file's name", name, SOURCE_LENGTH)
        if len(content) > self._settings.max_file_bytes:
            raise InvalidInput(f"{name} is over {self._settings.max_file_bytes:,} bytes. Split it.")
        return self._cut(template.model_copy(update={"source": name}), readers.read(name, content))

    def _cut(self, document: Document, blocks: Sequence[Block]) -> Volume:
        chunks = list(chunks_of(blocks, self._settings.chunk_size, self._settings.chunk_overlap))
        return Volume(document.model_copy(update={"chunks": len(chunks)}), blocks, chunks)

    def _add(self, volumes: Sequence[Volume], today: date | None) -> AddReport:
        documents = tuple(volume.document for volume in volumes)
        warnings = self._findings(((volume.document, volume.blocks) for volume in volumes), None)
        if volumes:
            known = self._shelf.vectors(documents, self._embedder.name) if self._embedder else {}
            self._shelf.put(volumes, *self._embedded(volumes, known), today=today or date.today())
        return AddReport(added=documents, warnings=tuple(warnings))

    def _embedded(self, volumes: Sequence[Volume], known: dict[Chunk, bytes]) -> tuple[Encoding, dict[Chunk, bytes]]:
        """Vectors for every chunk, made before anything is written."""
        chunks = dict.fromkeys(chunk for volume in volumes for chunk in volume.chunks)
        if not self._embedder or not chunks:
            return Encoding(), {}
        new = [chunk for chunk in chunks if chunk not in known]
        rows = self._embedder.embed([str(chunk) for chunk in new]) if new else ()
        vectors = known | {chunk: row.astype("<f4").tobytes() for chunk, row in zip(new, rows, strict=True)}
        *earlier, encoding = dict.fromkeys(Encoding(self._embedder.name, len(v) // 4) for v in vectors.values())
        if earlier:
            raise earlier[0].refusal(encoding)
        return encoding, vectors

    def _findings(self, contents: Iterable[tuple[Document, Sequence[Block]]], store_id: str | None) -> list[Finding]:
        return [
            finding
            for document, blocks in contents
            for finding in findings(document.source, blocks, document.store_id or store_id, self._checks)
        ]


def _concerns(document: Document, store_id: str | None) -> bool:
    return store_id is None or document.store_id in (None, store_id)


def _template(
    store_id: str | None, category: str | None, valid_from: date | None, valid_until: date | None
) -> Document:
    """What the documents of one addition have in common."""
    for what, label in (("A store's id", store_id), ("A category", category)):
        if label is not None:
            _check_label(what, label, ID_LENGTH)
    if valid_from and valid_until and valid_from > valid_until:
        raise InvalidInput(f"The last valid day, {valid_until}, is before the first, {valid_from}.")
    return Document(
        source="",
        store_id=store_id,
        category=category,
        valid_from=valid_from,
        valid_until=valid_until,
        added_at=datetime.now(UTC),
        chunks=0,
    )


def _check_label(what: str, label: str, length: int) -> None:
    if not label.strip() or len(label) > length or not "".join(label.split()).isprintable():
        raise InvalidInput(f"{what} must be 1 to {length} printable characters, and {label[:40]!r} is not.")
