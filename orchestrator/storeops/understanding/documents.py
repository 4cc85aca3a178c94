"""Letting a pack check a document with the same resolvers that read a message."""

import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from storeops.knowledge.checks import DocumentCheck
from storeops.language.text import normalise
from storeops.sdk.documents import Claim, ClaimFinder
from storeops.understanding.hearing import call_to, hear, nobody_in

if TYPE_CHECKING:
    from storeops.runtime.services import Services


def document_check(services: "Services", find_claims: ClaimFinder, backend: object) -> DocumentCheck:
    def check(text: str, store_id: str | None) -> Iterator[Claim]:
        if not any(character.isdigit() or character in "元块折" for character in text):
            return
        nobody = nobody_in(services, store_id)
        now = datetime.now(UTC).astimezone(nobody.store.zone)
        plain = "".join(map(_same_length_form, text))
        shift = len(plain) - len(plain.lstrip())
        for claim in find_claims(hear(services, nobody, now, plain), call_to(services, backend, nobody, now)):
            yield claim.model_copy(update={"start": claim.start + shift, "end": claim.end + shift})

    return check


def _same_length_form(character: str) -> str:
    """Normalised, as long as that keeps every offset true to the document."""
    plain = character if character == "\n" else normalise(character)
    return plain if len(plain) == 1 and not unicodedata.combining(plain) else " "
