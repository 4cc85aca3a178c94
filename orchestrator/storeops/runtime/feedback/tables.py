"""Where each marked turn stands, and the eval reports that were kept."""

from sqlalchemy import Column, Index, Integer, MetaData

from storeops.storage.columns import Id, LongText, Stamp, prefixed_table
from storeops.storage.tables import Token, Word

metadata = MetaData()

# The latest word on a turn. Its comment is in the log alone, and is pruned with it.
marks = prefixed_table(
    "marks",
    metadata,
    Column("turn_id", Token, primary_key=True),
    Column("verdict", Word, nullable=False),
    Column("note_id", Token, nullable=False),
    Index("storeops_marks_verdict", "verdict"),
)

eval_reports = prefixed_table(
    "eval_reports",
    metadata,
    Column("id", Token, primary_key=True),
    Column("at", Stamp, nullable=False),
    Column("title", Id, nullable=False),
    Column("cases", Integer, nullable=False),
    Column("passed", Integer, nullable=False),
    Column("wrong_writes", Integer, nullable=False),
    Column("html", LongText, nullable=False),
    Column("html_zh", LongText),
)
