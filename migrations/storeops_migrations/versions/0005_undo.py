"""What it takes to undo a change, and to find changes and requests by who asked."""

import json

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import mysql

from storeops_migrations.steps import add_columns, create_index

revision = "0005"
down_revision = "0004"

LONG_TEXT = sa.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
PAGE_ROWS = 1000


def _ids(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String(128)) for name in names]


def _fill(name: str, key: str, columns: dict[str, tuple[str, ...]]) -> None:
    """Copy values out of each row's JSON, each column's from its path there."""
    table, connection = sa.table(name, *map(sa.column, (key, "body", *columns))), op.get_bind()
    unfilled = sa.select(table.c[key], table.c.body).where(table.c.user_id.is_(None)).limit(PAGE_ROWS)
    update = table.update().where(table.c[key] == sa.bindparam("row"))
    while rows := connection.execute(unfilled).all():
        values = [{"row": row} | {c: _at(body, path) for c, path in columns.items()} for row, body in rows]
        connection.execute(update, values)


def _at(body: str, path: tuple[str, ...]) -> str:
    try:
        value = json.loads(body)
        for step in path:
            value = value[step]
    except (ValueError, LookupError, TypeError):
        return ""  # A damaged row is for `audit verify` to report, and must not stop an upgrade.
    return str(value)


def upgrade() -> None:
    history, approvals = "storeops_history", "storeops_approvals"
    add_columns(
        history,
        *_ids("user_id", "job", "write_key"),
        sa.Column("effect", LONG_TEXT),
        sa.Column("revised_by", sa.String(40)),
    )
    create_index("storeops_history_user", history, "user_id", "store_id", "at")
    _fill(history, "turn_id", {"user_id": ("user_id",), "job": ("skill",)})
    add_columns(approvals, *_ids("user_id", "deciding_store"), sa.Column("added_at", sa.String(27)))
    create_index("storeops_approvals_user", approvals, "user_id", "expires_at")
    create_index("storeops_approvals_deciding", approvals, "deciding_store", "status", "expires_at")
    _fill(approvals, "id", {"user_id": ("origin", "user_id"), "deciding_store": ("store_id",)})
