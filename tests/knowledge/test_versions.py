"""Which of the documents with one name answers, in a store and on a day."""

from datetime import date

import pytest

from storeops.core.errors import InvalidInput
from storeops.knowledge import loading, tables
from tests.knowledge.test_base import base, texts

MARCH, APRIL, MAY = (date(2026, month, 1) for month in (3, 4, 5))


def add(knowledge, days, **labels):
    knowledge.add_bytes("parcels.md", f"Parcels wait {days} days.".encode(), today=MARCH, **labels)


def days_in_force(knowledge, store_id=None):
    found = (texts(knowledge, "parcels", store_id, day) for day in (MARCH, APRIL, MAY))
    return [" ".join(text.split()[2] for text in each) for each in found]


@pytest.mark.parametrize("quick_to_load", [0, 1000])
def test_each_version_answers_from_its_first_day(database, monkeypatch, quick_to_load):
    monkeypatch.setattr(loading, "_QUICK_TO_LOAD", quick_to_load)
    knowledge = base(database)
    knowledge.add_bytes("other.md", "".join(f"# Aisle {n}\n\nSweep it.\n\n" for n in range(40)).encode())
    add(knowledge, 5)
    assert days_in_force(knowledge) == ["5", "5", "5"]
    add(knowledge, 7, valid_from=APRIL)
    assert days_in_force(knowledge) == ["5", "7", "7"]
    add(knowledge, 6)
    assert days_in_force(knowledge) == ["6", "7", "7"]
    add(knowledge, 8, valid_from=APRIL, valid_until=APRIL)
    knowledge.reindex()
    assert days_in_force(knowledge) == ["6", "8", "6"]
    knowledge.remove("parcels.md", valid_from=APRIL)
    assert days_in_force(knowledge) == ["6", "6", "6"]
    with pytest.raises(InvalidInput, match="valid from 2026-04-01"):
        knowledge.remove("parcels.md", valid_from=APRIL)


def test_a_version_with_no_first_day_replaces_those_that_have_begun(database):
    knowledge = base(database)
    add(knowledge, 5, valid_from=MARCH)
    add(knowledge, 9, valid_from=MAY)
    add(knowledge, 6)
    assert days_in_force(knowledge) == ["6", "6", "9"]
    knowledge.remove("parcels.md")
    assert knowledge.documents() == []


def test_a_row_as_the_first_release_stored_it_is_a_version_like_any_other(database):
    knowledge = base(database)
    add(knowledge, 7, valid_from=APRIL)
    with database.statement() as connection:
        connection.execute(tables.documents.update().values(source="parcels.md"))
    add(knowledge, 5)
    assert days_in_force(knowledge) == ["5", "7", "7"]
    add(knowledge, 8, valid_from=APRIL)
    assert [each.valid_from for each in knowledge.documents()] == [None, APRIL]


def test_a_stores_own_version_takes_the_place_of_the_shared_one_there_alone(database):
    knowledge = base(database)
    add(knowledge, 5)
    add(knowledge, 3, store_id="S01", valid_until=APRIL)
    assert days_in_force(knowledge, "S01") == ["3", "3", "5"]
    assert days_in_force(knowledge, "S02") == ["5", "5", "5"]
