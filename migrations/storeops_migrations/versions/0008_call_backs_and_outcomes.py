"""A ticket's number to call back, and which outcomes of their own requests people have seen."""

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from storeops_migrations.steps import add_columns, create_index, create_table

revision = "0008"
down_revision = "0007"

LONG_TEXT = sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")


def upgrade() -> None:
    add_columns("storeops_tickets", sa.Column("call_back", LONG_TEXT))
    create_index("storeops_tickets_user", "storeops_tickets", "user_id", "opened_at")
    create_table(
        "storeops_web_outcomes_seen",
        sa.Column("user_id", sa.String(128), primary_key=True),
        sa.Column("reference", sa.String(40), primary_key=True),
    )
