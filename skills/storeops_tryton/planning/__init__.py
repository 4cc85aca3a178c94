"""From a write's entries to its steps. Planning only reads, so whatever it refuses leaves nothing behind."""

from collections.abc import Sequence

from storeops_skills.records import Move
from storeops_tryton.models import Tryton
from storeops_tryton.plan import Plan
from storeops_tryton.planning import purchases, shelves, transfers
from storeops_tryton.planning.booking import Booking
from storeops_tryton.references import tag


def plan_for(tryton: Tryton, store_id: str, moves: Sequence[Move], force: bool) -> Plan:
    booking = Booking(tryton, store_id, moves)
    if not force:
        booking.check()
    # What comes in goes first, since what goes out may be part of it.
    steps = [
        *purchases.orders(booking),
        *purchases.deliveries(booking),
        *transfers.arrivals(booking),
        *transfers.departures(booking),
        *shelves.losses(booking),
        *shelves.counts(booking),
        *purchases.expectations(booking),
    ]
    for number, step in enumerate(steps, 1):
        step.tag = tag(tryton.call.key, number)
    return Plan(steps=steps)
