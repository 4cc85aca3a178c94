"""What steps share."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import ClassVar

from pydantic import BaseModel

from storeops_tryton.connection import Refused
from storeops_tryton.models import Row, Tryton
from storeops_tryton.references import tagged

Save = Callable[[], None]
"""Makes the steps' own fields durable."""


class Item(BaseModel):
    """So many of a product's base unit."""

    product: int
    unit: int
    quantity: Decimal


class Step(BaseModel):
    tag: str = ""

    def prepare(self, tryton: Tryton) -> None:
        """Whatever can be discarded, and may be refused. It runs before any step of the write is finished."""

    def finish(self, tryton: Tryton, save: Save) -> None:
        raise NotImplementedError

    def discard(self, tryton: Tryton) -> bool:
        """Remove its drafts, and say whether nothing of it is left."""
        raise NotImplementedError


class Document(Step):
    """A step that makes one document, which its tag finds again, and presses its buttons."""

    model: ClassVar[str]
    unfinished: ClassVar[tuple[str, ...]] = ("draft",)
    """The states in which it has moved nothing."""
    warnings: ClassVar[tuple[str, ...]] = ()
    note: str = ""

    def values(self, tryton: Tryton) -> Row:
        raise NotImplementedError

    def press_through(self, tryton: Tryton, buttons: Mapping[str, str], *ends: str) -> None:
        """`buttons` has the one for each state on the way."""
        document = self.found(tryton) or self.created(tryton)
        id_, state = document["id"], document["state"]
        while state not in ends:
            if state not in buttons:
                raise Refused(f"its document in Tryton is {state}")
            self.press(tryton, id_, buttons[state])
            before, state = state, tryton.get(self.model, id_, "state")["state"]
            if state == before:
                raise Refused(self.stuck_at(state))

    def press(self, tryton: Tryton, id_: int, button: str) -> None:
        tryton.change(self.model, button, [id_], accepting=self.warnings)

    def stuck_at(self, state: str) -> str:
        return f"Tryton keeps its document in the state {state}"

    def found(self, tryton: Tryton) -> Row | None:
        """A request that timed out may have made a second draft. That one is never taken further."""
        documents = tryton.find(self.model, [tagged(self.tag)], ["state"])
        return min(documents, key=lambda document: document["state"] == "draft", default=None)

    def created(self, tryton: Tryton) -> Row:
        own = {"company": tryton.user.company, "reference": f"{self.note} {self.tag}".strip()}
        return {"id": tryton.create(self.model, self.values(tryton) | own), "state": "draft"}

    def discard(self, tryton: Tryton) -> bool:
        document = self.found(tryton)
        if document is None or document["state"] == "cancelled":
            return True
        if document["state"] not in self.unfinished:
            return False
        if document["state"] != "draft":
            self.press(tryton, document["id"], "cancel")
        tryton.change(self.model, "delete", [document["id"]])
        return True
