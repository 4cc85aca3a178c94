"""Tokens, console sessions and uploads. Only the digest of a secret is stored."""

from sqlalchemy import Column, Index, LargeBinary, MetaData, String
from sqlalchemy.dialects.mysql import LONGBLOB

from storeops.storage.columns import Id, Stamp, prefixed_table

metadata = MetaData()

tokens = prefixed_table(
    "web_tokens",
    metadata,
    Column("id", String(40), primary_key=True),
    Column("digest", String(64), nullable=False),
    Column("user_id", Id),
    Column("label", Id),
    Column("created_at", Stamp, nullable=False),
    Index("storeops_web_tokens_digest", "digest", unique=True),
)

sessions = prefixed_table(
    "web_sessions",
    metadata,
    Column("digest", String(64), primary_key=True),
    Column("user_id", Id, nullable=False),
    Column("token_id", String(40)),
    Column("expires_at", Stamp, nullable=False),
)

uploads = prefixed_table(
    "web_uploads",
    metadata,
    Column("id", String(40), primary_key=True),
    Column("user_id", Id, nullable=False),
    Column("name", Id, nullable=False),
    Column("content", LargeBinary().with_variant(LONGBLOB(), "mysql", "mariadb"), nullable=False),
    Column("expires_at", Stamp, nullable=False),
)

outcomes_seen = prefixed_table(
    "web_outcomes_seen",
    metadata,
    Column("user_id", Id, primary_key=True),
    Column("reference", String(40), primary_key=True),
)
