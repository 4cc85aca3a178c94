"""PDF, through pypdf, without running headers and footers. Lines count through the whole file."""

import io
import re
from collections import Counter
from collections.abc import Iterator

from storeops.core.errors import InvalidInput
from storeops.core.extras import require
from storeops.knowledge.blocks import Block, without_radicals
from storeops.knowledge.readers.plain import paragraphs

_MARGIN_LINES = 2
_PAGE_NUMBER = re.compile(
    r"\bpage \d+( ?(of|/) ?\d+)?|第 ?\d+ ?页|^[-– ]*\d+( ?/ ?\d+)?[-– ]*$|[|·–-] \d+$", re.IGNORECASE
)


def read(content: bytes) -> Iterator[Block]:
    document = require("pypdf", "documents").PdfReader(io.BytesIO(content))
    texts = (without_radicals(page.extract_text()) for page in document.pages)
    pages = [[line.strip() for line in text.strip().splitlines()] for text in texts]
    seen = Counter(form for page in pages for form in set(_margins(page).values()))
    running = {"", *(form for form, times in seen.items() if times > max(1, len(pages) / 2))}
    bodies = []
    for page in pages:
        noise = {at for at, form in _margins(page).items() if form in running}
        bodies.append([line for at, line in enumerate(page) if at not in noise])
    scans = [str(at + 1) for at, body in enumerate(bodies) if not body and len(document.pages[at].images)]
    # A cover or a photograph is no reason to refuse a handbook.
    if len(scans) * 2 > len(pages):
        raise InvalidInput(f"these pages are scans with no text: {', '.join(scans[:10])}. Run it through OCR first.")
    return paragraphs(enumerate((line for body in bodies for line in body), 1))


def _margins(page: list[str]) -> dict[int, str]:
    """The lines at the top and bottom by position, without their page numbers."""
    positions = [*range(len(page))[:_MARGIN_LINES], *range(len(page))[-_MARGIN_LINES:]]
    return {at: _PAGE_NUMBER.sub("", page[at]).strip() for at in positions}
