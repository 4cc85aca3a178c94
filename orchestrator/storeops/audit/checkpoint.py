"""A chain cannot show that its end was cut off. A list of heads, kept elsewhere, can."""

from datetime import UTC, datetime
from typing import NamedTuple

from pydantic_core import to_json
from sqlalchemy import select

from storeops.audit.chain import Signer
from storeops.audit.log import Log
from storeops.audit.paging import stream
from storeops.core.frozen import Frozen
from storeops.storage import tables
from storeops.storage.columns import stamp


class ChainHead(NamedTuple):
    length: int
    digest: str


class Checkpoint(Frozen):
    at: str
    heads: dict[str, ChainHead]
    """By chain: one for each conversation, and one for each name of note."""
    key_id: str
    signature: str

    def signature_by(self, signer: Signer) -> str:
        return signer.sign("checkpoint", self.at, self.key_id, to_json(sorted(self.heads.items())).decode())


def take(log: Log) -> Checkpoint:
    at, columns = stamp(datetime.now(UTC)), tables.log.c
    links = stream(log.database, select(columns.chain, columns.seq, columns.digest), (columns.chain, columns.seq))
    heads = {link.chain: ChainHead(link.seq, link.digest) for link in links}
    unsigned = Checkpoint(at=at, heads=heads, key_id=log.signer.key_id, signature="")
    return unsigned.model_copy(update={"signature": unsigned.signature_by(log.signer)})
