"""The report to the top products' owners."""

from collections import defaultdict
from datetime import timedelta
from typing import Annotated

from storeops import Answer, Change, Proposal, Reader, Refusal, Say, Verdict, Writer, skill
from storeops.slots import Choice, Dates, Period
from storeops_skills.figures.tools import sales_rank
from storeops_skills.language.slots import Category, Places
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.queries import FigureQuery, Group, Selection
from storeops_skills.records import Measure, ProductSales

By = Annotated[Measure, Choice("what to rank by")]


class Ranked(ProductSales):
    rank: int
    name: str


class Report(Change):
    period: Period
    top_n: int
    by_owner: dict[str, list[Ranked]]
    unreached: list[Ranked]
    """Products with no owner, or one who no longer works for the chain."""

    def check(self, reader: Reader) -> Verdict:
        if not self.by_owner:
            return Refusal("nobody_to_tell", report=self)
        return Proposal("proposal", report=self, owners={id_: reader.find_person(id_) for id_ in self.by_owner})

    def commit(self, writer: Writer) -> Answer:
        owners = {user_id: writer.find_person(user_id) for user_id in self.by_owner}
        reached = [owner for owner in owners.values() if owner and writer.can_reach(owner)]
        for owner in reached:
            about = {"report": self, "items": self.by_owner[owner.user_id], "place": writer.store.name}
            writer.send(owner, Say("subject", **about), Say("message", sender=writer.member.name, **about))
        missed = [owner.name if owner else user_id for user_id, owner in owners.items() if owner not in reached]
        return Answer(
            "done", {"recipients": [owner.user_id for owner in reached]}, report=self, reached=reached, missed=missed
        )


@skill("sales.read", tools=[sales_rank, product_get], change=Report, covers=["sales_query"])
def sales_send_report(
    reader: Reader,
    top_n: Places,
    period: Annotated[Period, Dates()] | None = None,
    category: Category | None = None,
    by: By = "amount",
) -> Answer | Report:
    period = period or Period(start=reader.today - timedelta(days=reader.settings.sales_days - 1), end=reader.today)
    reader.settle(period=period)
    selection = Selection(chosen=(Group(kind="category", id=category),) if category else ())
    query = FigureQuery(measure=by, **dict(period), products=selection, split="product", limit=top_n)
    table = reader.read(sales_rank([reader.store.id], query))
    top = [ProductSales(sku=row.key, amount=row.amount, units=row.units) for row in (table.rows if table else ())]
    if not top:
        return Answer("no_sales", {"recipients": []}, period=period)
    products = products_by_sku(reader, [item.sku for item in top])
    staff = {owner for owner in sorted({p.owner for p in products.values()}) if owner and reader.find_person(owner)}
    by_owner: dict[str, list[Ranked]] = defaultdict(list)
    for rank, item in enumerate(top, 1):
        product = products[item.sku]
        by_owner[product.owner if product.owner in staff else ""].append(
            Ranked(**dict(item), rank=rank, name=product.name)
        )
    unreached = by_owner.pop("", [])
    return Report(period=period, top_n=top_n, by_owner=dict(sorted(by_owner.items())), unreached=unreached)
