"""Letting a pack check a document with the same resolvers that read a message."""

import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime

from storeops.core.directory import Directory
from storeops.knowledge.checks import DocumentCheck
from storeops.language.text import normalise
from storeops.sdk.documents import Claim, ClaimFinder
from storeops.understanding.finding import nobody_in
from storeops.understanding.understand import Understanding


def document_check(
    understanding: Understanding, directory: Directory, find_claims: ClaimFinder, backend: object
) -> DocumentCheck:
    def check(text: str, store_id: str | None) -> Iterator[Claim]:
        if not any(character.isdigit() or character in "元块折" for character in text):
            return
        nobody = nobody_in(directory, store_id)
        finder = understanding.finder(nobody, datetime.now(UTC).astimezone(nobody.store.zone))
        plain = "".join(map(_same_length_form, text))
        shift = len(plain) - len(plain.lstrip())
        for claim in find_claims(finder.find(plain), finder.call(backend)):
            yield claim.model_copy(update={"start": claim.start + shift, "end": claim.end + shift})

    return check


def _same_length_form(character: str) -> str:
    """Normalised, as long as that keeps every offset true to the document."""
    plain = character if character == "\n" else normalise(character)
    return plain if len(plain) == 1 and not unicodedata.combining(plain) else " "
