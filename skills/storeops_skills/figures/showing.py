"""A result as a reply: the figures in `data`, and the values of its template."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from storeops import Answer, Reader, Say
from storeops_skills.figures.answering import Result, Rival
from storeops_skills.figures.asking import Asking
from storeops_skills.figures.inquiry import BY_DATE, Row
from storeops_skills.figures.periods import length
from storeops_skills.money import as_share, places_of, points_of, rounded
from storeops_skills.products.tools import products_by_sku
from storeops_skills.selecting import described
from storeops_skills.stores import stores_described

_COLUMNS = {
    "amount": ("amount", "units"),
    "units": ("units", "amount"),
    "returns": ("returns", "units"),
    "gross": ("gross", "returns", "net"),
    "profit": ("profit", "margin", "amount"),
    "margin": ("margin", "profit", "amount"),
    "unsold": ("unsold", "on_hand"),
}
"""What is shown of each measure, its own figure first."""


class Showing:
    def __init__(self, reader: Reader, result: Result) -> None:
        self._reader, self._result, self._inquiry = reader, result, result.inquiry
        query, is_by_product = result.inquiry.query, result.inquiry.split == "product"
        columns = _COLUMNS.get(query.measure) or (("units",) if query.in_units else ("at_cost", "units"))
        self._columns = columns[:1] if result.inquiry.is_average else columns
        self._only = query.products.skus[0] if len(query.products.skus) == 1 else None
        skus = [row.key for row in result.shown] if is_by_product else []
        self._products = products_by_sku(reader, [*skus, *filter(None, [self._only])])
        if skus:
            reader.mention("product", {sku: self._products[sku].name for sku in skus})
        self._is_list = query.measure == "unsold" and is_by_product

    def answer(self, more_data: Mapping[str, Any], asking: Asking) -> Answer:
        reader, result, inquiry = self._reader, self._result, self._inquiry
        columns = self._columns[self._is_list :]
        is_shared_out = inquiry.split not in (None, "product", *BY_DATE) and not result.rivals
        if is_shared_out and columns[0] != "margin" and (result.total.value or 0) > 0:
            columns += ("share",)
        beside = next((rival for rival in result.rivals if rival.values and not self._is_list), None)
        return Answer(
            "figures",
            self._data() | dict(more_data),
            query=inquiry.query,
            what=described(reader, inquiry.query.products),
            where=stores_described(reader, inquiry.store_ids),
            period=inquiry.period,
            default_days=asking.default_days(reader),
            is_only_store=asking.scope == "all" and inquiry.store_ids == [reader.store.id] and not result.rivals,
            average_days=inquiry.day_count if inquiry.is_average else None,
            split=inquiry.split,
            ranking=result.request.is_ranked and not self._is_list and ("bottom" if inquiry.least_first else "top"),
            figure=self._figure(result.total.value, self._columns[0], self._only),
            details=[(name, self._cell(result.total, name, self._only)) for name in self._columns[1:]],
            is_known=result.total.value is not None,
            winners=[self._label(row.key) for row in result.winners],
            best=self._cells(result.winners[0], columns)[0] if result.winners else None,
            comparisons=[self._comparison(rival) for rival in result.rivals],
            columns=columns,
            beside=beside and self._name_of(beside),
            table=[
                (self._label(row.key), *self._cells(row, columns), *(self._against(row, beside) if beside else ()))
                for row in result.shown
            ],
            first=result.window.start + 1,
            window=result.window.note(result.count),
        )

    def _data(self) -> dict[str, Any]:
        result, inquiry, rows = self._result, self._inquiry, self._result.rows
        there = next((rival for rival in result.rivals if rival.store_id), None)
        if there and not inquiry.split and len(inquiry.store_ids) == 1:
            pair = {inquiry.store_ids[0]: result.total, there.store_id: there.total}
            rows = inquiry.ranked([row.model_copy(update={"key": key}) for key, row in pair.items()])
        data: dict[str, Any] = {
            "value": self._rounded((result.winners or [result.total])[0].value, self._columns[0]),
            "rows": [
                {"key": row.key, "value": self._rounded(Decimal(0) if self._is_list else row.value, self._columns[0])}
                for row in rows
            ],
        }
        if inquiry.split:
            data["total"] = result.count
        if result.left_out:
            data["left_out"] = result.left_out
        if result.rivals:
            data["compared"] = list(map(self._compared, result.rivals))
        return data

    def _compared(self, rival: Rival) -> dict[str, Any]:
        growth = _growth(self._result.total.value, rival.total.value)
        return ({"store_id": rival.store_id} if rival.store_id else {}) | {
            "period": rival.inquiry.period,
            "length": length(rival.inquiry.period),
            "value": self._rounded(rival.total.value, self._columns[0]),
            "amount": rival.total.amount,
            "units": rival.total.units,
            "growth": None if growth is None else rounded(growth, 4),
        }

    def _comparison(self, rival: Rival) -> Say:
        earlier, days = self._result.request.earlier, (self._inquiry.day_count, rival.inquiry.day_count)
        return Say(
            "comparison",
            place=rival.store_id and self._reader.store_name(rival.store_id),
            period=rival.inquiry.period,
            figure=self._figure(rival.total.value, self._columns[0], self._only),
            change=self._change(self._result.total.value, rival.total.value, rival),
            is_cut=bool(not rival.store_id and earlier and earlier.is_cut),
            days=days if days[0] != days[1] and not self._inquiry.is_average else None,
            left_out=rival.left_out if rival.left_out != self._result.left_out else 0,
            query=rival.inquiry.query,
        )

    def _name_of(self, rival: Rival) -> Say | str:
        return self._reader.store_name(rival.store_id) if rival.store_id else Say("earlier_column")

    def _against(self, row: Row, rival: Rival) -> tuple[Say | None, Say | None]:
        then = rival.values.get(row.key)
        return self._figure(then, self._columns[0], self._sku_of(row)), self._change(row.value, then, rival)

    def _change(self, now: Decimal | None, then: Decimal | None, rival: Rival) -> Say | None:
        in_points = self._columns[0] == "margin"
        share = now - then if in_points and now is not None and then is not None else _growth(now, then)
        if share is None:
            return None
        is_store = rival.store_id is not None
        return Say(
            "change", points=points_of(abs(share)), sign=share.compare(0), in_points=in_points, is_store=is_store
        )

    def _label(self, key: str) -> Say | str:
        match self._inquiry.split:
            case "product":
                return self._products[key].name
            case "store":
                return self._reader.store_name(key)
            case "day":
                return Say("weekday", day=date.fromisoformat(key))
        return Say("group_name", name=key, split=self._inquiry.split)

    def _sku_of(self, row: Row) -> str | None:
        return row.key if self._inquiry.split == "product" else self._only

    def _cells(self, row: Row, columns: tuple[str, ...]) -> list[Say | None]:
        return [self._cell(row, name, self._sku_of(row)) for name in columns]

    def _cell(self, row: Row, column: str, sku: str | None) -> Say | None:
        if column == "share" and row.value is not None and (total := self._result.total.value):
            return as_share(row.value / total)
        if column == self._columns[0] or row.value is None:
            return self._figure(row.value, column, sku)
        margin = row.gain / row.amount if row.amount else None
        figures = {"amount": row.amount, "net": row.amount, "profit": row.gain, "margin": margin}
        return self._figure((figures | {"returns": row.gain - row.amount}).get(column, row.units), column, sku)

    def _figure(self, value: Decimal | None, column: str, sku: str | None) -> Say | None:
        if value is None:
            return None
        if column == "margin":
            return as_share(value)
        value = self._rounded(value, column)
        if column in ("units", "on_hand", "unsold"):
            return Say("count", amount=value, unit=self._products[sku].unit if sku and column != "unsold" else "")
        currency = self._result.currency
        return Say(
            "as_money", value=value, foreign=currency.upper() != self._reader.store.currency.upper() and currency
        )

    def _rounded(self, value: Decimal | None, column: str) -> Decimal | None:
        is_count = column in ("units", "on_hand", "unsold")
        if value is None or (is_count and not self._inquiry.is_average):
            return value
        places = 4 if column == "margin" else 2 if is_count else places_of(self._result.currency)
        return rounded(value, places)


def _growth(now: Decimal | None, then: Decimal | None) -> Decimal | None:
    return (now - then) / abs(then) if then and now is not None else None
