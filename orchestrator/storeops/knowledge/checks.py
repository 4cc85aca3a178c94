"""One source for each fact: figures in documents that belong to live data, as a pack's checks find them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from storeops.core.frozen import Frozen
from storeops.sdk.documents import Claim

if TYPE_CHECKING:
    from storeops.knowledge.blocks import Block

MARK = "[…]"

DocumentCheck = Callable[[str, str | None], Iterable[Claim]]
"""Takes a piece of text, with its heading as the first line, and the store that it applies to or None."""


class Finding(Frozen):
    file: str
    line: int
    claim: Claim

    def __str__(self) -> str:
        claim = self.claim
        verdict = "no live figure" if claim.live is None else f"live {claim.live}"
        stale = ", STALE" if claim.stale else ""
        return f"{self.file}:{self.line}: {claim.kind} of {claim.subject}: {claim.stated} ({verdict}{stale})"


def findings(
    file: str, blocks: Iterable["Block"], store_id: str | None, checks: Sequence[DocumentCheck]
) -> Iterator[Finding]:
    """Check each line under its heading, which often names what the line gives a figure for."""
    heading = ""
    for block in blocks:
        above = "" if block.level else heading
        for number, line in block.lines():
            for check in checks:
                for claim in check(above + line, store_id):
                    start, end = claim.start - len(above), claim.end - len(above)
                    if start >= 0:
                        in_line = claim.model_copy(update={"start": start, "end": end})
                        yield Finding(file=file, line=number, claim=in_line)
        if block.level:
            heading = block.text + "\n"


def masked(title: str, text: str, store_id: str | None, checks: Sequence[DocumentCheck]) -> tuple[str, str]:
    """The title and text with a mark in place of every claimed figure."""
    whole = f"{title}\n{text}"
    kept, position = [], 0
    for start, end in sorted((c.start, c.end) for check in checks for c in check(whole, store_id)):
        if start >= position:
            kept += [whole[position:start], MARK]
        position = max(position, end)
    title, _, text = "".join([*kept, whole[position:]]).partition("\n")
    return title, text
