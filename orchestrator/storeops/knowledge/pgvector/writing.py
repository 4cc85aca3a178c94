"""Bringing the index's tables up to date with the stored documents.

They are derived, need an extension and depend on the embedder, so they are made here and not by a migration.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row, exc, select, text

from storeops.core.errors import ConfigurationError
from storeops.knowledge import tables
from storeops.knowledge.chunking import Chunk
from storeops.knowledge.loading import fields
from storeops.knowledge.postings import Postings, Weights

_OLDEST_PGVECTOR = (0, 8)  # The first whose index keeps looking when a filter drops what it found.
_MOST_DIMENSIONS = 4000  # That its index takes. Longer vectors are compared one by one.
_LONGEST_WORD = 40

# Every row repeats its document's scope, which never changes, so that filtering needs no join.
_SCOPE = 'document_id text COLLATE "C" NOT NULL, store_id text NOT NULL, category text, days daterange NOT NULL'
_OWN_SCOPE = "d.document_id, d.store_id, d.category, d.days"
_TABLES = f"""
CREATE TABLE storeops_kb_indexed (
    {_SCOPE}, name text NOT NULL, chunks integer NOT NULL, lengths float8[], PRIMARY KEY (document_id));
CREATE INDEX ON storeops_kb_indexed (name);
CREATE TABLE storeops_kb_terms ({_SCOPE}, term bigint NOT NULL, positions integer[] NOT NULL, impacts real[] NOT NULL);
CREATE INDEX ON storeops_kb_terms (term, store_id, document_id);
CREATE INDEX ON storeops_kb_terms (document_id);
CREATE TABLE storeops_kb_words (initial text, word text, PRIMARY KEY (initial, word))
"""
_NEW = """
SELECT id, dimension FROM storeops_kb_documents d WHERE chunks > 0
AND NOT EXISTS (SELECT FROM storeops_kb_indexed i WHERE i.document_id = d.id COLLATE "C")
"""
_GONE = """
SELECT document_id FROM storeops_kb_indexed i
WHERE NOT EXISTS (SELECT FROM storeops_kb_documents d WHERE i.document_id = d.id COLLATE "C")
"""
_ADD_DOCUMENT = """
INSERT INTO storeops_kb_indexed
SELECT id, store_id, category, daterange(valid_from, valid_until, '[]'), split_part(source, '/', 1), chunks, :lengths
FROM storeops_kb_documents WHERE id = :key
"""
_ADD_TERMS = f"""
INSERT INTO storeops_kb_terms
SELECT {_OWN_SCOPE}, t.term, t.positions::integer[], t.impacts::real[] FROM storeops_kb_indexed d,
unnest(CAST(:terms AS bigint[]), CAST(:positions AS text[]), CAST(:impacts AS text[])) t (term, positions, impacts)
WHERE d.document_id = :key
"""
_ADD_WORDS = """
INSERT INTO storeops_kb_words SELECT left(word, 1), word FROM unnest(CAST(:words AS text[])) word
ON CONFLICT DO NOTHING
"""


def vectors_table(dimension: int) -> str:
    """One for each length, so that a change of embedder locks no table that searches are reading."""
    return f"storeops_kb_vectors_{dimension:d}"


def listed(numbers: Iterable[float]) -> str:
    return ",".join(f"{number:.5g}" for number in numbers)


def is_behind(connection: Connection) -> bool:
    if not _exists(connection, "storeops_kb_indexed"):
        return True
    return bool(connection.scalar(text(f"SELECT EXISTS ({_NEW}) OR EXISTS ({_GONE})")))


def catch_up(connection: Connection, weights: Weights) -> None:
    """In a transaction that holds the edition's row, as every writer does."""
    if not _exists(connection, "storeops_kb_indexed"):
        connection.exec_driver_sql(_TABLES)
    _forget(connection, list(connection.scalars(text(_GONE))))
    new = connection.execute(text(_NEW)).all()
    dimension = new[0].dimension if new else None
    is_first_fill = dimension and not _exists(connection, vectors_table(dimension))
    if dimension and is_first_fill:
        _require_pgvector(connection)
        columns = f"{_SCOPE}, position integer, embedding halfvec({dimension:d}), PRIMARY KEY (document_id, position)"
        connection.exec_driver_sql(f"CREATE TABLE {vectors_table(dimension)} ({columns})")
    for document in new:
        _add(connection, document, weights)
    if dimension and is_first_fill:
        _index_vectors(connection, dimension)


def _add(connection: Connection, document: Row[Any], weights: Weights) -> None:
    stored, key = tables.chunks.c, {"key": document.id}
    rows = connection.execute(select(tables.chunks).where(stored.document_id == document.id).order_by(stored.position))
    chunks = rows.all()
    postings = Postings((fields(Chunk(row.title, row.text)) for row in chunks), weights)
    terms, positions, impacts = [], [], []
    for term, own_positions, own_impacts in postings.by_term():
        terms.append(term)
        positions.append(f"{{{','.join(map(str, own_positions))}}}")
        impacts.append(f"{{{listed(own_impacts)}}}")
    connection.execute(text(_ADD_DOCUMENT), key | {"lengths": postings.lengths})
    connection.execute(text(_ADD_TERMS), key | {"terms": terms, "positions": positions, "impacts": impacts})
    words = [word for word in postings.words() if word.isalpha() and len(word) <= _LONGEST_WORD]
    connection.execute(text(_ADD_WORDS), {"words": words})
    if document.dimension:
        vectors = [f"[{listed(np.frombuffer(row.vector, '<f4').tolist())}]" for row in chunks]
        statement = f"""
            INSERT INTO {vectors_table(document.dimension)} SELECT {_OWN_SCOPE}, v.number - 1, v.vector::halfvec
            FROM storeops_kb_indexed d, unnest(CAST(:vectors AS text[])) WITH ORDINALITY v (vector, number)
            WHERE d.document_id = :key"""
        connection.execute(text(statement), key | {"vectors": vectors})


def _forget(connection: Connection, keys: list[str]) -> None:
    if not keys:
        return
    found = "SELECT relname FROM pg_class WHERE relname ~ '^storeops_kb_vectors_[0-9]+$' AND pg_table_is_visible(oid)"
    for table in ("storeops_kb_indexed", "storeops_kb_terms", *connection.scalars(text(found))):
        connection.execute(text(f"DELETE FROM {table} WHERE document_id = ANY(:keys)"), {"keys": keys})
    # Which document a word came from is not kept, so they go when no document is left, as in a reindex.
    connection.exec_driver_sql("DELETE FROM storeops_kb_words WHERE NOT EXISTS (SELECT FROM storeops_kb_indexed)")


def _index_vectors(connection: Connection, dimension: int) -> None:
    """After the first fill: building the graph at once is many times quicker than adding to it."""
    table = vectors_table(dimension)
    connection.exec_driver_sql(f"CREATE INDEX ON {table} (store_id)")
    if dimension <= _MOST_DIMENSIONS:
        connection.exec_driver_sql(f"CREATE INDEX ON {table} USING hnsw (embedding halfvec_ip_ops)")
    connection.exec_driver_sql(f"ANALYZE {table}, storeops_kb_terms, storeops_kb_indexed")


def _require_pgvector(connection: Connection) -> None:
    try:
        connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
    except (exc.NotSupportedError, exc.ProgrammingError) as error:
        cause = str(error.orig).partition("\n")[0]
        raise ConfigurationError(
            f"The database lacks pgvector: {cause}. Install it, and have its owner run CREATE EXTENSION vector."
        ) from None
    version = connection.scalar(text("SELECT extversion FROM pg_extension WHERE extname = 'vector'"))
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PGVECTOR:
        raise ConfigurationError(f"pgvector is at {version}, and 0.8 is needed. Run ALTER EXTENSION vector UPDATE.")


def _exists(connection: Connection, table: str) -> bool:
    return connection.scalar(text("SELECT to_regclass(:table)"), {"table": table}) is not None
