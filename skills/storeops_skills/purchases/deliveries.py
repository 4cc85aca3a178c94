"""What one product's delivery does to its stock and to its open lines. Nothing here reads or writes."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal

from storeops import Frozen
from storeops_skills.inventory.booking import Write
from storeops_skills.inventory.writes import NO_BATCH
from storeops_skills.records import Entry, LineEdit, PurchaseLine

_NONE = Decimal(0)


class Lot(Frozen):
    amount: Decimal
    expires: date | None = None


class Told(Frozen):
    """What was said of one product. With no `came`, all came that is not short."""

    sku: str
    came: list[Lot] | None = None
    short: Decimal = _NONE
    damaged: Decimal = _NONE
    free: list[Lot] = []
    expires: date | None = None
    """That of whatever has no date of its own."""


class Delivered(Frozen):
    told: Told
    awaited: list[PurchaseLine]
    """The open lines that it may be against, soonest first."""
    in_transit: Decimal
    closes: bool = False
    """Whether what is short will not come."""

    @property
    def lines(self) -> list[PurchaseLine]:
        """Those that it is against: one that the figures fit exactly, or else as many of the soonest as it needs."""
        told = self.told
        if told.came is None:
            return self.awaited[:1]
        came = _total(told.came)
        fitting = [
            line
            for line in self.awaited
            if line.outstanding in (came, came + told.short + told.damaged, came + told.short)
        ]
        lines: list[PurchaseLine] = []
        for line in fitting[:1] or self.awaited:
            if not lines or sum(each.outstanding for each in lines) < came:
                lines.append(line)
        return lines

    @property
    def outstanding(self) -> Decimal:
        return sum((line.outstanding for line in self.lines), _NONE)

    @property
    def good(self) -> Decimal:
        """What is booked in against the order. Below zero, the figures contradict each other."""
        told = self.told
        if told.came is None:
            return self.outstanding - told.short - told.damaged
        came = _total(told.came)
        if came + told.short + told.damaged == self.outstanding:  # "20 good and 4 broken", of 24.
            return came
        return came - told.damaged - (told.short if came == self.outstanding else 0)

    @property
    def free(self) -> Decimal:
        return _total(self.told.free)

    @property
    def expected(self) -> Decimal:
        """The part of `good` that was on the way. The rest needs approval."""
        return min(self.good, self.outstanding, max(self.in_transit, _NONE))

    @property
    def dropped(self) -> list[tuple[PurchaseLine, Decimal]]:
        """What will not come, of each line."""
        return [(line, line.outstanding - good - bad) for line, good, bad in self._shares() if self.closes]

    @property
    def still_due(self) -> Decimal:
        return _NONE if self.closes else max(self.outstanding - self.good - self.told.damaged, _NONE)

    @property
    def off_transit(self) -> Decimal:
        return min(self.outstanding - self.still_due, max(self.in_transit, _NONE))

    @property
    def dates(self) -> list[date]:
        """Those of the batches that it makes."""
        return sorted({entry.expires for entry in self.entries() if entry.expires})

    def entries(self) -> list[Entry]:
        sku, lots, entries, edits = self.told.sku, self._good_lots(), [], []
        for line, good, bad in self._shares():
            entries += [_arrival(sku, line, lot) for lot in _take(lots, good)]
            if line.from_store and bad:  # They left the other store's books, so they must show as lost in these.
                entries += [
                    Entry(sku=sku, on_hand=bad, kind="transfer_in", other_store=line.from_store, batches_of=NO_BATCH),
                    Entry(sku=sku, on_hand=-bad, kind="loss", reason="damaged", batches_of=NO_BATCH),
                ]
            is_over = self.closes or good + bad == line.outstanding
            figures = {"quantity": line.quantity - bad, "received": line.received + good}
            new = line.model_copy(update=figures | {"status": "closed" if is_over else "open"})
            if line.purchase_id and new != line:
                edits.append(LineEdit(old=line, new=new))
        entries += [_arrival(sku, None, lot) for lot in lots]
        entries += [_arrival(sku, None, self._dated(lot), "free") for lot in self.told.free]
        if self.off_transit or edits:
            entries.append(Entry(sku=sku, in_transit=-self.off_transit, edits=edits))
        return entries

    def _shares(self) -> list[tuple[PurchaseLine, Decimal, Decimal]]:
        """Each line with the good and the damaged units that it accounts for."""
        good, bad, shares = self.good, self.told.damaged, []
        for line in self.lines:
            its_good = min(good, line.outstanding)
            its_bad = min(bad, line.outstanding - its_good)
            good, bad = good - its_good, bad - its_bad
            shares.append((line, its_good, its_bad))
        return shares

    def _good_lots(self) -> list[Lot]:
        return _take([self._dated(lot) for lot in self.told.came or [Lot(amount=self.good)]], self.good)

    def _dated(self, lot: Lot) -> Lot:
        return Lot(amount=lot.amount, expires=lot.expires or self.told.expires)


def given_back(tool: str, store_id: str, dropped: Iterable[tuple[PurchaseLine, Decimal]]) -> list[Write]:
    """What comes off a transfer undelivered goes back on the sender's books, so that no goods vanish."""
    entries: dict[str, list[Entry]] = {}
    for line, amount in dropped:
        if line.from_store and amount > 0:
            back = Entry(
                sku=line.sku, on_hand=amount, kind="transfer_out", other_store=store_id, batches_of=line.purchase_id
            )
            entries.setdefault(line.from_store, []).append(back)
    return [Write(tool=tool, entries=its_entries, at=sender) for sender, its_entries in entries.items()]


def _arrival(sku: str, line: PurchaseLine | None, lot: Lot, reason: str = "") -> Entry:
    entry = Entry(sku=sku, on_hand=lot.amount, kind="receipt", reason=reason, expires=lot.expires)
    if line is None or not line.from_store:
        return entry
    batches_of = "" if lot.expires else line.purchase_id
    return entry.model_copy(update={"kind": "transfer_in", "other_store": line.from_store, "batches_of": batches_of})


def _total(lots: Sequence[Lot]) -> Decimal:
    return sum((lot.amount for lot in lots), _NONE)


def _take(lots: list[Lot], amount: Decimal) -> list[Lot]:
    """Take an amount off the front of the lots."""
    taken = []
    while amount > 0 and lots:
        lot = lots.pop(0)
        share = min(lot.amount, amount)
        if share:
            taken.append(Lot(amount=share, expires=lot.expires))
        if share < lot.amount:
            lots.insert(0, Lot(amount=lot.amount - share, expires=lot.expires))
        amount -= share
    return taken
