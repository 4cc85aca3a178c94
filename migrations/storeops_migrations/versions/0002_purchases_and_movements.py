"""Purchases, movements, and each product's brand, supplier and place."""

import sqlalchemy as sa

from storeops_migrations.steps import add_columns, create_index, create_table

revision = "0002"
down_revision = "0001"


def _blank(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.String(128), nullable=False, server_default="")


def upgrade() -> None:
    products = "storeops_retail_products"
    add_columns(products, _blank("brand"), _blank("supplier"), sa.Column("lead_days", sa.Integer()), _blank("plu"))
    create_index("storeops_retail_products_brand", products, "brand", "sku")
    create_index("storeops_retail_products_supplier", products, "supplier", "sku")
    add_columns(
        "storeops_retail_inventory",
        _blank("location"),
        sa.Column("movements", sa.Integer(), nullable=False, server_default="0"),
    )
    create_table(
        "storeops_retail_purchases",
        sa.Column("store_id", sa.String(128), primary_key=True),
        sa.Column("purchase_id", sa.String(128), primary_key=True),
        sa.Column("sku", sa.String(128), primary_key=True),
        sa.Column("supplier", sa.String(128), nullable=False),
        sa.Column("from_store", sa.String(128), nullable=False),
        sa.Column("ordered", sa.Date(), nullable=False),
        sa.Column("due", sa.Date()),
        sa.Column("quantity", sa.BigInteger(), nullable=False),
        sa.Column("received", sa.BigInteger(), nullable=False),
        sa.Column("status", sa.String(24), nullable=False),
        sa.Index("storeops_retail_purchases_status", "store_id", "status", "sku"),
        sa.Index("storeops_retail_purchases_sku", "store_id", "sku", "ordered"),
        sa.Index("storeops_retail_purchases_supplier", "store_id", "supplier", "ordered"),
        sa.Index("storeops_retail_purchases_sender", "from_store", "sku", "ordered"),
    )
    create_table(
        "storeops_retail_movements",
        sa.Column("store_id", sa.String(128), primary_key=True),
        sa.Column("day", sa.Date(), primary_key=True),
        sa.Column("sku", sa.String(128), primary_key=True),
        sa.Column("kind", sa.String(24), primary_key=True),
        sa.Column("imported", sa.Boolean(), primary_key=True),
        sa.Column("seq", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("quantity", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.String(128), nullable=False),
        sa.Column("user_id", sa.String(128), nullable=False),
        sa.Column("other_store", sa.String(128), nullable=False),
        sa.Index("storeops_retail_movements_sku", "store_id", "sku", "day"),
    )
    create_index("storeops_retail_batches_sku", "storeops_retail_batches", "store_id", "sku")
    create_table(
        "storeops_retail_batch_moves",
        sa.Column("reference", sa.String(128), primary_key=True),
        sa.Column("sku", sa.String(128), primary_key=True),
        sa.Column("expires", sa.Date(), primary_key=True),
        sa.Column("quantity", sa.BigInteger(), nullable=False),
    )
