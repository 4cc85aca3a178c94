"""Which promotions are on, and whether a product qualifies."""

from storeops import (
    Answer,
    Reader,
    skill,
)
from storeops_skills.language.slots import Category, Product, Promotion
from storeops_skills.products.tools import product_get
from storeops_skills.promotions.tools import (
    promotion_assess,
    promotion_list,
)


@skill("promotion.read", tools=[promotion_list, promotion_assess, product_get])
def promotion_query(
    reader: Reader, product: Product | None = None, promotion: Promotion | None = None, category: Category | None = None
) -> Answer:
    wanted = [
        each
        for each in reader.read(promotion_list())
        if (each.promotion_id == promotion if promotion else each.ends >= reader.today)
        and (not category or promotion or not each.categories or category in each.categories)
    ]
    items = wanted[: reader.settings.page_size]
    data = {"items": items, "total": len(wanted)}
    if len(items) == 1:
        reader.mention("promotion", {items[0].promotion_id: items[0].name})
    if product is None or not items:
        return Answer("list" if items else "none", data, today=reader.today)
    assessments, (found,) = reader.gather(
        promotion_assess(product, [p.promotion_id for p in items]), product_get([product], reader.language)
    )
    passing = [assessment.promotion for assessment in assessments if not assessment.broken]
    if len(passing) == 1:
        reader.mention("promotion", {passing[0].promotion_id: passing[0].name})
    return Answer("assessed", data | {"eligible": bool(passing)}, name=found.name, assessments=assessments)
