"""The Tryton backend's journal of writes, and its locks."""

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from storeops_migrations.steps import create_table

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    create_table(
        "storeops_tryton_writes",
        sa.Column("write_key", sa.String(128), primary_key=True),
        sa.Column("plan", sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb"), nullable=False),
    )
    create_table(
        "storeops_tryton_locks",
        sa.Column("store_id", sa.String(128), primary_key=True),
        sa.Column("holder", sa.String(32), nullable=False),
        sa.Column("expires_at", sa.String(27), nullable=False),
    )
