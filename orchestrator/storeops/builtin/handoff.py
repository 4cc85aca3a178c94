"""Asking for a person, or reporting something that needs one."""

from typing import Annotated

from storeops.sdk.reader import Reader
from storeops.sdk.say import Handoff
from storeops.sdk.skill import skill
from storeops.sdk.slot_types import WholeText


@skill("ticket.open")
def handoff(reader: Reader, matter: Annotated[str, WholeText()]) -> Handoff:
    return Handoff("opened")
