"""What the knowledge base hands to its callers."""

from datetime import date, datetime

from storeops.core.frozen import Frozen
from storeops.knowledge.checks import Finding
from storeops.sdk.documents import Passage as Passage


class Document(Frozen):
    """A stored file. With no `store_id` it is shared; both dates are inclusive."""

    source: str
    store_id: str | None
    category: str | None
    valid_from: date | None
    valid_until: date | None
    added_at: datetime
    chunks: int

    def applies(self, store_id: str | None, today: date | None, category: str | None) -> bool:
        return (
            self.store_id in (None, store_id)
            and category in (None, self.category)
            and (today is None or (self.valid_from or today) <= today <= (self.valid_until or today))
        )


class AddReport(Frozen):
    added: tuple[Document, ...] = ()
    failures: tuple[str, ...] = ()
    """A message for each file that could not be read. Its earlier version, if any, still answers."""
    skipped: tuple[str, ...] = ()
    """Files in a folder that are of no supported kind."""
    warnings: tuple[Finding, ...] = ()
