"""Which promotions are on, what is in them, and whether a product qualifies."""

from typing import Any

from storeops import Answer, Reader, skill
from storeops_skills import records
from storeops_skills.language.slots import Category, Chosen, Product, Promotion
from storeops_skills.paging import Window
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.promotions.tools import promotion_assess, promotion_list
from storeops_skills.sets import expand, product_expand_set


@skill("promotion.read", tools=[promotion_list, promotion_assess, product_get, product_expand_set])
def promotion_query(
    reader: Reader, product: Product | None = None, promotion: Promotion | None = None, category: Category | None = None
) -> Answer:
    wanted = [
        each
        for each in reader.read(promotion_list())
        if (each.promotion_id == promotion if promotion else each.ends >= reader.today)
        and (not category or promotion or not each.categories or category in each.categories)
    ]
    window = Window.of(reader)
    items = wanted if len(wanted) == 1 else window.cut(wanted)
    data: dict[str, Any] = {"items": items, "total": len(wanted)}
    if not items:
        return Answer("none", data, category=category, window=window.note(len(wanted)))
    reader.mention("promotion", {each.promotion_id: each.name for each in items})
    if product:
        return _assessed(reader, product, items, data)
    enrolled = [expand(reader, [Chosen(kind="promotion", id=each.promotion_id)]) for each in items]
    data["products"] = list(dict.fromkeys(sku for skus in enrolled for sku in skus))
    shown = products_by_sku(reader, window.cut(enrolled[0])) if len(wanted) == 1 else {}
    if shown:
        reader.mention("product", {sku: each.name for sku, each in shown.items()})
    return Answer(
        "list",
        data,
        today=reader.today,
        place=reader.store.name,
        counts=list(map(len, enrolled)),
        names=[each.name for each in shown.values()],
        window=window.note(len(enrolled[0] if len(wanted) == 1 else wanted)),
    )


def _assessed(reader: Reader, sku: str, promotions: list[records.Promotion], data: dict[str, Any]) -> Answer:
    assessments, (found,) = reader.gather(
        promotion_assess(sku, [each.promotion_id for each in promotions]), product_get([sku], reader.language)
    )
    passing = [each.promotion for each in assessments if not each.broken]
    joined = [each.promotion for each in assessments if each.enrolled and "ended" not in each.broken]
    if meant := joined or passing:
        reader.mention("promotion", {each.promotion_id: each.name for each in meant})
    return Answer(
        "assessed",
        data | {"eligible": bool(passing), "enrolled": [each.promotion_id for each in joined]},
        name=found.name,
        assessments=sorted(assessments, key=lambda each: each.promotion not in joined),
        today=reader.today,
    )
