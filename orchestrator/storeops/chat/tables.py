"""Whose each chat account is, and what the bot has shown and answered."""

from sqlalchemy import Column, Index, MetaData, String

from storeops.storage.columns import Id, LongText, Stamp, prefixed_table

metadata = MetaData()

links = prefixed_table(
    "chat_links",
    metadata,
    Column("app", String(16), primary_key=True),
    Column("account", Id, primary_key=True),
    Column("user_id", Id, nullable=False),
    Index("storeops_chat_links_user", "app", "user_id", unique=True),
)

codes = prefixed_table(
    "chat_codes",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("user_id", Id, nullable=False),
    Column("expires_at", Stamp, nullable=False),
)

notes = prefixed_table(
    "chat_notes",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("body", LongText, nullable=False),
    Column("expires_at", Stamp, nullable=False),
    Index("storeops_chat_notes_expiry", "expires_at"),
)
