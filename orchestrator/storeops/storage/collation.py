"""Ids compare exactly on MySQL and MariaDB too.

Tables are declared as `utf8mb4_bin`, the one binary collation that both servers know, but it ignores trailing
spaces. Each server has its own name for the one that does not, so tables are converted once they exist.
"""

from typing import Any

from sqlalchemy import Connection, Table, text

_COLLATIONS = text(
    "SELECT table_name, table_collation FROM information_schema.tables "
    "WHERE table_schema = DATABASE() AND LEFT(table_name, CHAR_LENGTH(:prefix)) = :prefix"
)
DECLARED = "utf8mb4_bin"


def padded_tables(connection: Connection, prefix: str) -> list[str]:
    """The tables in which "a" and "a " are the same id."""
    if connection.dialect.name not in ("mysql", "mariadb"):
        return []
    return [name for name, collation in connection.execute(_COLLATIONS, {"prefix": prefix}) if collation == DECLARED]


def make_exact(connection: Connection, table: str) -> None:
    exact = "utf8mb4_nopad_bin" if getattr(connection.dialect, "is_mariadb", False) else "utf8mb4_0900_bin"
    name = connection.dialect.identifier_preparer.quote(table)
    connection.exec_driver_sql(f"ALTER TABLE {name} CONVERT TO CHARACTER SET utf8mb4 COLLATE {exact}")


def match_others(prefix: str, table: Table, connection: Connection, **_: Any) -> None:
    """Convert a new table if the others have been, since the two kinds cannot be joined."""
    if connection.dialect.name in ("mysql", "mariadb") and padded_tables(connection, prefix) == [table.name]:
        make_exact(connection, table.name)
