"""Documents of one name are versions of each other, and on any day a store is answered by one of them."""

from collections.abc import Iterable, Sequence
from datetime import date

from storeops.knowledge.blocks import Block
from storeops.knowledge.records import Document


def in_force(documents: Iterable[Document], store_id: str | None, today: date | None) -> set[Document]:
    """Of each name's valid versions: the store's own before a shared one, and then the one that began last."""
    valid = [each for each in documents if each.applies(store_id, today, None)]
    valid.sort(key=lambda each: (each.store_id is not None, first_day(each)))
    return set({each.source: each for each in valid}.values())


def glossary_in_force(
    glossaries: Sequence[tuple[Document, Sequence[Block]]], store_id: str | None, today: date | None
) -> tuple[str, ...]:
    answering = in_force((document for document, _ in glossaries), store_id, today)
    return tuple(block.text for document, blocks in glossaries if document in answering for block in blocks)


def replaces(new: Document, old: Document, today: date) -> bool:
    """A version replaces the one with its first day. With none it starts now, and replaces all that have begun."""
    if (new.source, new.store_id) != (old.source, old.store_id):
        return False
    return new.valid_from == old.valid_from if new.valid_from else first_day(old) <= today


def first_day(document: Document) -> date:
    return document.valid_from or date.min
