"""Putting products into a promotion."""

from storeops import (
    Answer,
    Change,
    Moved,
    Proposal,
    Reader,
    Refusal,
    Verdict,
    Writer,
    skill,
)
from storeops_skills import records
from storeops_skills.language.slots import Product, Promotion
from storeops_skills.products.tools import product_get
from storeops_skills.promotions.tools import (
    promotion_assess,
    promotion_join,
)


class Enrolment(Change):
    sku: str
    name: str
    promotion: records.Promotion

    def check(self, reader: Reader) -> Verdict:
        (assessment,) = reader.read(promotion_assess(self.sku, [self.promotion.promotion_id]))
        if assessment.broken:
            return Refusal("does_not_qualify", name=self.name, assessment=assessment)
        if assessment.enrolled or assessment.promotion != self.promotion:
            return Moved()
        return Proposal("proposal", name=self.name, assessment=assessment)

    def commit(self, writer: Writer) -> Answer:
        writer.write(promotion_join(self.promotion.promotion_id, self.sku))
        return Answer("done", name=self.name, promotion=self.promotion)


@skill(
    "promotion.enroll",
    tools=[promotion_assess, product_get, promotion_join],
    change=Enrolment,
    covers=["promotion_query"],
)
def promotion_enroll(reader: Reader, product: Product, promotion: Promotion) -> Answer | Enrolment:
    (assessment,), (found,) = reader.gather(
        promotion_assess(product, [promotion]), product_get([product], reader.language)
    )
    if assessment.enrolled and "ended" not in assessment.broken:
        return Answer("already", name=found.name, assessment=assessment)
    return Enrolment(sku=product, name=found.name, promotion=assessment.promotion)
