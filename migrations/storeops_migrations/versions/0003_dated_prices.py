"""Prices that start or end on a later day."""

import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from storeops_migrations.steps import add_columns, create_index, create_table

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    create_table(
        "storeops_retail_dated_prices",
        sa.Column("store_id", sa.String(128), primary_key=True),
        sa.Column("sku", sa.String(128), primary_key=True),
        sa.Column("place", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("starts", sa.Date(), nullable=False),
        sa.Column("until", sa.Date()),
        sa.Column("price", sa.BigInteger()),
    )
    past, long_text = "storeops_retail_past_prices", sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
    add_columns(past, sa.Column("coming", long_text), sa.Column("became", sa.BigInteger()))
    create_index("storeops_retail_past_prices_replaced", past, "store_id", "replaced_at")
