"""Ids that differ by a trailing space are different ids, in every database."""

from sqlalchemy import Column, MetaData, select

from storeops.sql import Id, prefixed_table
from storeops_skills.sql.tables import stores


def test_a_trailing_space_counts_in_our_tables_and_in_a_packs(database):
    own = prefixed_table("own", MetaData(), Column("store_id", Id, primary_key=True))
    with database.statement() as connection:
        own.create(connection)
        for table in (stores, own):
            connection.execute(table.insert(), [{"store_id": "S1"}, {"store_id": "S1 "}])
        joined = select(stores.c.store_id).join(own, own.c.store_id == stores.c.store_id)
        assert connection.scalars(joined.where(own.c.store_id == "S1 ")).all() == ["S1 "]
