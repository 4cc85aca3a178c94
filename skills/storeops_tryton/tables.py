"""What the backend keeps in the storeops database, since Tryton has no place for a key or a lock."""

from sqlalchemy import Column, MetaData, String

from storeops.sql import Id, LongText, Stamp, prefixed_table

metadata = MetaData()

writes = prefixed_table(
    "tryton_writes", metadata, Column("write_key", Id, primary_key=True), Column("plan", LongText, nullable=False)
)

locks = prefixed_table(
    "tryton_locks",
    metadata,
    Column("store_id", Id, primary_key=True),
    Column("holder", String(32), nullable=False),
    Column("expires_at", Stamp, nullable=False),
)
