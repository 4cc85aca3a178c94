"""Documents and their chunks in the database. Each change is one transaction."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, Row, and_, bindparam, delete, insert, select, update

from storeops.core.errors import ConfigurationError, StorageError
from storeops.knowledge import tables
from storeops.knowledge.blocks import Block
from storeops.knowledge.chunking import Chunk
from storeops.knowledge.records import Document
from storeops.knowledge.versions import first_day, replaces
from storeops.storage.columns import stamp
from storeops.storage.database import Database, Duplicate

_TIMEOUT_SECONDS = 300
INDEXING_SECONDS = 6 * 3600
_DESCRIPTION = [tables.documents.c[name] for name in Document.model_fields]
_EDITION = select(tables.edition.c.number)


class Encoding(NamedTuple):
    """What made a document's vectors."""

    model: str | None = None
    dimension: int | None = None

    def __str__(self) -> str:
        size = f" ({self.dimension} dimensions)" if self.dimension else ""
        return f"{self.model}{size}" if self.model else "no embedding model"

    def refusal(self, wanted: "Encoding") -> ConfigurationError:
        return ConfigurationError(
            f"The documents were indexed with {self}, but the settings give {wanted}. Run `storeops kb reindex`."
        )


class Volume(NamedTuple):
    """A document with everything that is stored for it."""

    document: Document
    blocks: Sequence[Block]
    chunks: Sequence[Chunk]


class Indexed(NamedTuple):
    """What an index needs of a document."""

    document: Document
    encoding: Encoding
    chunks: list[Chunk]
    vectors: bytes


class Shelf:
    def __init__(self, database: Database, index: Callable[[Connection], None] | None = None) -> None:
        """`index` ends each change, inside its transaction."""
        self._database, self._index = database, index

    def edition(self) -> int:
        with self._database.connect() as connection:
            return connection.scalar(_EDITION) or 0

    def documents(self) -> list[Document]:
        documents = map(_document, self._rows(select(*_DESCRIPTION)))
        return sorted(documents, key=lambda each: (each.source, each.store_id or "", first_day(each)))

    def contents(self, *, glossaries_only: bool = False) -> Iterator[tuple[Document, list[Block]]]:
        query = select(*_DESCRIPTION, tables.documents.c.blocks).order_by(*_DESCRIPTION[:2])
        for row in self._rows(query.where(tables.documents.c.chunks == 0) if glossaries_only else query):
            yield _document(row), [Block(*block) for block in json.loads(row.blocks)]

    def indexed(self, *, after_edition: int, with_vectors: bool) -> Iterator[Indexed]:
        """Every document that has chunks, with those chunks if it was stored after an edition.

        One statement reads them all, so that a change is seen whole or not at all.
        """
        documents, chunks = tables.documents.c, tables.chunks.c
        is_new = and_(chunks.document_id == documents.id, documents.edition > after_edition)
        query = (
            select(*_DESCRIPTION, *documents["id", "model", "dimension"], chunks.title, chunks.text)
            .add_columns(*[chunks.vector] if with_vectors else [])
            .outerjoin_from(tables.documents, tables.chunks, is_new)
            .where(documents.chunks > 0)
            .order_by(documents.id, chunks.position)
        )
        for _, group in groupby(self._rows(query), lambda row: row.id):
            rows = list(group)
            own = [row for row in rows if row.text is not None]
            yield Indexed(
                _document(rows[0]),
                Encoding(rows[0].model, rows[0].dimension),
                [Chunk(row.title, row.text) for row in own],
                b"".join(row.vector or b"" for row in own) if with_vectors else b"",
            )

    def vectors(self, documents: Sequence[Document], model: str) -> dict[Chunk, bytes]:
        """The vectors that this model made for the stored versions of these documents."""
        names, chunks = {document.source for document in documents}, tables.chunks.c
        stored = self._rows(select(*_DESCRIPTION, tables.documents.c.id).where(tables.documents.c.model == model))
        query = select(chunks.title, chunks.text, chunks.vector).where(chunks.document_id == bindparam("key"))
        with self._database.connect(_TIMEOUT_SECONDS) as connection:
            return {
                Chunk(row.title, row.text): row.vector
                for each in stored
                if _document(each).source in names
                for row in connection.execute(query, {"key": each.id})
            }

    def put(
        self,
        volumes: Sequence[Volume],
        encoding: Encoding,
        vectors: dict[Chunk, bytes],
        *,
        today: date,
        if_edition: int | None = None,
    ) -> None:
        """Store documents in place of the versions that they replace on this day."""
        by_name: dict[str, list[Document]] = {}
        for volume in volumes:
            by_name.setdefault(volume.document.source, []).append(volume.document)
        keys = [uuid4().hex for _ in volumes]
        documents = [_row(key, volume, encoding) for key, volume in zip(keys, volumes, strict=True)]
        chunks = [
            {"document_id": key, "position": position, "vector": vectors.get(chunk), **chunk._asdict()}
            for key, volume in zip(keys, volumes, strict=True)
            for position, chunk in enumerate(volume.chunks)
        ]
        with self._changing() as connection:
            edition = connection.scalar(_EDITION)
            if if_edition is not None and edition != if_edition + 1:
                raise StorageError("The documents changed meanwhile. Run the command again.")
            _delete(connection, lambda old: any(replaces(new, old, today) for new in by_name.get(old.source, ())))
            connection.execute(insert(tables.documents).values(edition=edition), documents)
            if chunks:
                _refuse_a_mix(connection, encoding)
                connection.execute(insert(tables.chunks), chunks)

    def remove(self, unwanted: Callable[[Document], bool]) -> bool:
        with self._changing() as connection:
            return _delete(connection, unwanted)

    def _rows(self, query: Any) -> Sequence[Row[Any]]:
        with self._database.connect(_TIMEOUT_SECONDS) as connection:
            return connection.execute(query).all()

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        if not self.edition():
            with suppress(Duplicate), self._database.statement() as connection:
                connection.execute(insert(tables.edition).values(id=1, number=0))
        with self._database.transaction(INDEXING_SECONDS if self._index else _TIMEOUT_SECONDS) as connection:
            connection.execute(update(tables.edition).values(number=tables.edition.c.number + 1))
            yield connection
            if self._index:
                self._index(connection)


def _document(row: "Row[*tuple[Any, ...]]") -> Document:
    fields = dict(zip(Document.model_fields, row, strict=False))
    return Document.model_validate(fields | {"source": row.source.partition("/")[0], "store_id": row.store_id or None})


def _row(key: str, volume: Volume, encoding: Encoding) -> dict[str, Any]:
    document = volume.document
    return document.model_dump() | {
        "id": key,
        "source": f"{document.source[: tables.SOURCE_LENGTH]}/{first_day(document)}",
        "store_id": document.store_id or tables.SHARED,
        "added_at": stamp(document.added_at),
        "blocks": json.dumps(volume.blocks, ensure_ascii=False),
        **encoding._asdict(),
    }


def _delete(connection: Connection, unwanted: Callable[[Document], bool]) -> bool:
    stored = connection.execute(select(*_DESCRIPTION, tables.documents.c.id)).all()
    keys = [{"key": row.id} for row in stored if unwanted(_document(row))]
    if keys:
        connection.execute(delete(tables.chunks).where(tables.chunks.c.document_id == bindparam("key")), keys)
        connection.execute(delete(tables.documents).where(tables.documents.c.id == bindparam("key")), keys)
    return bool(keys)


def _refuse_a_mix(connection: Connection, wanted: Encoding) -> None:
    stored = tables.documents.c
    for row in connection.execute(select(stored.model, stored.dimension).where(stored.chunks > 0).distinct()):
        if Encoding(*row) != wanted:
            raise Encoding(*row).refusal(wanted)
