"""Reviews with their roles marked, eval reports in Chinese, and files that wait to be imported."""

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from storeops_migrations.steps import add_columns, create_table

revision = "0006"
down_revision = "0005"

LONG_TEXT = sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")


def upgrade() -> None:
    add_columns("storeops_examples", sa.Column("marked", LONG_TEXT))
    add_columns("storeops_eval_reports", sa.Column("html_zh", LONG_TEXT))
    create_table(
        "storeops_web_uploads",
        sa.Column("id", sa.String(40), primary_key=True),
        sa.Column("user_id", sa.String(128), nullable=False),
        sa.Column("name", sa.String(128), nullable=False),
        sa.Column("content", sa.LargeBinary().with_variant(mysql.LONGBLOB(), "mysql", "mariadb"), nullable=False),
        sa.Column("expires_at", sa.String(27), nullable=False),
    )
