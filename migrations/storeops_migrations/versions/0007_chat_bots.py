"""The chat bots' linked accounts, one-time codes and notes."""

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from storeops_migrations.steps import create_table

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    create_table(
        "storeops_chat_links",
        sa.Column("app", sa.String(16), primary_key=True),
        sa.Column("account", sa.String(128), primary_key=True),
        sa.Column("user_id", sa.String(128), nullable=False),
        sa.Index("storeops_chat_links_user", "app", "user_id", unique=True),
    )
    create_table(
        "storeops_chat_codes",
        sa.Column("digest", sa.String(64), primary_key=True),
        sa.Column("user_id", sa.String(128), nullable=False),
        sa.Column("expires_at", sa.String(27), nullable=False),
    )
    create_table(
        "storeops_chat_notes",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("body", sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb"), nullable=False),
        sa.Column("expires_at", sa.String(27), nullable=False),
        sa.Index("storeops_chat_notes_expiry", "expires_at"),
    )
