"""A sale's cost and returns, the hour at which a store's day ends, and listing a store's orders."""

import sqlalchemy as sa

from storeops_migrations.steps import add_columns, create_index

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    add_columns("storeops_retail_stores", sa.Column("day_ends", sa.String(24), nullable=False, server_default=""))
    add_columns(
        "storeops_retail_sales",
        *(sa.Column(name, sa.BigInteger()) for name in ("cost", "returned_quantity", "returned_amount")),
    )
    create_index("storeops_retail_orders_store", "storeops_retail_orders", "store_id", "status", "created_at")
