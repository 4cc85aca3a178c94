"""Losses and counts."""

from collections.abc import Iterator

from storeops_tryton.connection import Refused
from storeops_tryton.planning.booking import Booking, net
from storeops_tryton.steps.counting import Count
from storeops_tryton.steps.shifting import Shift, Shifted


def losses(booking: Booking) -> Iterator[Shift]:
    """To lost-and-found, or back from it. A move of no kind has no other document either."""
    here, entries = booking.warehouse, booking.moving("loss", None)
    for reason in dict.fromkeys(entry.reason for entry in entries):
        if here.lost_found is None:
            raise Refused(f"the warehouse {here.code} has no lost-and-found location in Tryton")
        amounts = net(entry for entry in entries if entry.reason == reason)
        for sign, source, target in ((1, here.lost_found, here.storage), (-1, here.storage, here.lost_found)):
            items = [booking.item(sku, amount * sign) for sku, amount in amounts.items() if amount * sign > 0]
            if items:
                yield Shift(note=reason, source=source, target=target, items=[Shifted(**dict(i)) for i in items])


def counts(booking: Booking) -> Iterator[Count]:
    if differences := [booking.item(sku, amount) for sku, amount in net(booking.moving("count")).items()]:
        yield Count(location=booking.warehouse.storage, differences=differences)
