"""Which stores a question is about."""

from storeops import Reader, Say

_MOST_NAMED = 10


def stores_meant(reader: Reader, named: list[str] | None, scope: str | None) -> list[str]:
    if scope == "all" and not named:
        return reader.own_stores()
    here = [reader.store.id] if scope == "here" or not named else []
    return list(dict.fromkeys([*here, *(named or [])]))


def stores_described(reader: Reader, store_ids: list[str]) -> Say:
    names = [reader.store_name(store_id) for store_id in store_ids] if len(store_ids) <= _MOST_NAMED else []
    return Say("some_stores", names=names, total=len(store_ids))
