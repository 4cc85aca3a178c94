"""A write as a list of steps, and carrying it on from wherever it stopped."""

from typing import Annotated

from pydantic import BaseModel, Field

from storeops_tryton.models import Tryton
from storeops_tryton.steps.base import Save
from storeops_tryton.steps.counting import Count
from storeops_tryton.steps.expecting import Expect, ExpectOnNoOrder
from storeops_tryton.steps.ordering import Order
from storeops_tryton.steps.receiving import Receive, TakeBack
from storeops_tryton.steps.shifting import Settle, Shift

AnyStep = Order | Receive | TakeBack | Shift | Settle | Count | Expect | ExpectOnNoOrder


class Plan(BaseModel):
    """It is stored as JSON, so a later release must read this form."""

    steps: list[Annotated[AnyStep, Field(discriminator="step")]]
    """Those still to be finished. With none, the write has been made."""
    is_partly_made: bool = False

    def carry_out(self, tryton: Tryton, save: Save) -> None:
        for step in self.steps:
            step.prepare(tryton)
        while self.steps:
            self.steps[0].finish(tryton, save)
            self.steps, self.is_partly_made = self.steps[1:], True
            save()

    def discard(self, tryton: Tryton) -> bool:
        """Remove its drafts, and say whether nothing of it is left."""
        return all([not self.is_partly_made, *(step.discard(tryton) for step in self.steps)])
