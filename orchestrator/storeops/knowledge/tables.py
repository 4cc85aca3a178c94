"""The knowledge base's tables. The search index is derived from them."""

from sqlalchemy import Column, Date, Index, Integer, LargeBinary, MetaData, String
from sqlalchemy.dialects.mysql import LONGBLOB

from storeops.storage.columns import Id, LongText, Stamp, prefixed_table

metadata = MetaData()

SHARED = ""
"""The `store_id` of a document for every store. A unique index would let NULL repeat."""
NAME_LENGTH = 255
SOURCE_LENGTH = NAME_LENGTH - len("/2026-03-18")
"""`source` is a file's name and then its first day, so that each version is unique. 0.1.0 stored the name alone."""

Key = String(32)

documents = prefixed_table(
    "kb_documents",
    metadata,
    Column("id", Key, primary_key=True),
    Column("source", String(NAME_LENGTH), nullable=False),
    Column("store_id", Id, nullable=False),
    Column("category", Id),
    Column("valid_from", Date),
    Column("valid_until", Date),
    Column("added_at", Stamp, nullable=False),
    Column("chunks", Integer, nullable=False),
    Column("model", String(NAME_LENGTH)),
    Column("dimension", Integer),
    Column("blocks", LongText, nullable=False),
    Column("edition", Integer, nullable=False),  # The one that stored it.
    Index("storeops_kb_documents_source", "source", "store_id", unique=True),
)

chunks = prefixed_table(
    "kb_chunks",
    metadata,
    Column("document_id", Key, primary_key=True),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("title", LongText, nullable=False),
    Column("text", LongText, nullable=False),
    Column("vector", LargeBinary().with_variant(LONGBLOB(), "mysql", "mariadb")),
)

# One row. Every change counts it up, which queues writers and tells readers to load again.
edition = prefixed_table(
    "kb_edition",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("number", Integer, nullable=False),
)
