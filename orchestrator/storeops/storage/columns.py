"""Column types that behave alike on SQLite, PostgreSQL, MySQL and MariaDB."""

from functools import partial
from typing import Any

from sqlalchemy import BigInteger, Integer, MetaData, String, Table, Text, event
from sqlalchemy.dialects.mysql import LONGTEXT
from sqlalchemy.schema import SchemaItem

from storeops.core.request import ID_LENGTH as ID_LENGTH
from storeops.core.stamps import stamp as stamp
from storeops.storage import collation

PREFIX = "storeops_"

Id = String(ID_LENGTH)
Serial = BigInteger().with_variant(Integer(), "sqlite")
LongText = Text().with_variant(LONGTEXT(), "mysql", "mariadb")
Stamp = String(27)
"""A moment as `stamp` writes it: it sorts, hashes and reads the same in every database."""

# MySQL's default collations fold case and width, which would merge distinct ids.
_EXACT_TEXT: dict[str, Any] = {
    f"{dialect}_{option}": value
    for dialect in ("mysql", "mariadb")
    for option, value in (("charset", "utf8mb4"), ("collate", collation.DECLARED))
}


def prefixed_table(name: str, metadata: MetaData, *items: SchemaItem) -> Table:
    table = Table(PREFIX + name, metadata, *items, **_EXACT_TEXT)
    event.listen(table, "after_create", partial(collation.match_others, PREFIX))
    return table
