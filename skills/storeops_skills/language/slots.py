"""The types of the retail skills' slots. None looks at words: an interpreter says which span fills which."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, cast

from pydantic import Field, model_serializer

from storeops import Frozen
from storeops.slots import Choice, Mention, Named, Record, Slot
from storeops_skills.language.amounts import Amount, AmountSlot

Kind = Literal["product", "category", "brand", "supplier", "promotion"]
SETS: tuple[Kind, ...] = ("product", "category", "brand", "supplier", "promotion")


class Chosen(Frozen):
    """A product, or a set of them. "Those" and "all the milk" arrive as their products."""

    kind: Kind
    id: str

    @model_serializer
    def _as_id(self) -> str:
        return self.id


class Goods(Named):
    def __init__(
        self, description: str, *, kinds: Sequence[Kind] = SETS, takes_all: bool = False, **options: Any
    ) -> None:
        super().__init__(*kinds, description=description, **options)
        self.takes_all = takes_all

    def value(self, held: list[Mention]) -> Any:
        chosen = [{"kind": kind, "id": id_} for kind, id_ in dict.fromkeys((m.kind, m.value) for m in held)]
        return chosen if self.many else chosen[0]


class Line(Frozen):
    """The same product may come on several lines, as in "5 came, 2 of them broken"."""

    product: Chosen
    quantity: Amount | None = None


class Lines(Record):
    """Products, each with a quantity. `more` are further optional fields, for a subclass of `Line` to hold."""

    def __init__(
        self,
        description: str = "",
        *,
        senses: Sequence[str] = (),
        needs_quantity: bool = True,
        kinds: Sequence[Kind] = ("product", "category", "brand"),
        **more: Slot,
    ) -> None:
        optional = [*more, *([] if needs_quantity else ["quantity"])]
        product = Goods("", kinds=kinds)
        super().__init__(description, optional=optional, product=product, quantity=AmountSlot(senses=senses), **more)


class OtherStore(Named):
    """The other end of a transfer, where the user needs no rights."""

    needs_rights = False

    def __init__(self, description: str) -> None:
        super().__init__("store", description=description, carries=False)


class Count(Slot):
    """How many places of a ranking, which Chinese counts with a measure word."""

    def __init__(self, description: str) -> None:
        super().__init__("number", "quantity", description=description)

    def value(self, held: list[Mention]) -> Any:
        return held[0].value["parts"][0]["amount"] if held[0].kind == "quantity" else held[0].value


class DaysAhead(Slot):
    """A number of days from today, or the date on which they end."""

    def __init__(self, description: str) -> None:
        super().__init__("period", "number", description=description)

    def value(self, held: list[Mention]) -> Any:
        found = held[0].value
        return found if held[0].kind == "number" else found["days"] or date.fromisoformat(found["future"][1])


class LastDay(Slot):
    """The day on which coming days end: "Friday", "for a week"."""

    def __init__(self, description: str, *, instead_of: str = "") -> None:
        super().__init__("period", description=description, instead_of=instead_of)

    def value(self, held: list[Mention]) -> Any:
        (first, last), days = held[0].value["future"], held[0].value["days"]
        return date.fromisoformat(first) + timedelta(days=days - 1) if days else last


class PhoneSuffix(Slot):
    secret = True

    def __init__(self) -> None:
        super().__init__("number", description="the last four digits of the customer's phone")

    def value(self, held: list[Mention]) -> Any:
        digits = re.sub(r"\D", "", held[0].text) or cast(str, held[0].value).zfill(4 * (len(held[0].text) == 4))
        return digits[-4:] if len(digits) >= 4 else None


_SET = "a product's name or code, or a category, brand, supplier or promotion"
Product = Annotated[str, Named("product", description="a product's name or code")]
Products = Annotated[list[Chosen], Goods(_SET, instead_of="excluded")]
Excluded = Annotated[list[Chosen], Goods("products or sets to leave out", takes_all=True, carries=False)]
Promotion = Annotated[str, Named("promotion", description="a promotion's name or id")]
Supplier = Annotated[str, Named("supplier", description="a supplier's name")]
Stores = Annotated[list[str], Named("store", description="stores' names or ids", carries=False, instead_of="scope")]
Scope = Annotated[
    Literal["all", "here"],
    Choice("all: every store, or which of them; here: this one too, or again", instead_of="stores"),
]
OrderId = Annotated[str, Slot("order", description="an online order's id", carries=True, instead_of="phone_suffix")]
Places = Annotated[int, Field(gt=0, le=1000), Count("how many to list")]
Days = Annotated[Annotated[int, Field(ge=0, le=3650)] | date, DaysAhead("how many days ahead, or until when")]
Money = Annotated[Decimal, Slot("money", description="a sum of money")]


def skus_among(chosen: Sequence[Chosen] | None) -> list[str]:
    return [each.id for each in chosen or () if each.kind == "product"]


def category_among(chosen: Sequence[Chosen] | None) -> str | None:
    return next((each.id for each in chosen or () if each.kind == "category"), None)


JustProducts = Annotated[list[Chosen], Goods("products' names or codes", kinds=["product"])]
Category = Annotated[str, Named("category", description="a category of products", carries=False)]
