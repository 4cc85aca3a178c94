"""Putting products into a promotion in this store, and taking them out."""

from typing import Annotated, Any, Self

from pydantic import computed_field, model_validator

from storeops import (
    Answer,
    Change,
    Made,
    Moved,
    Proposal,
    ProposedLine,
    ProposedLines,
    Question,
    Reader,
    Refusal,
    Say,
    Tool,
    Verdict,
    Writer,
    skill,
)
from storeops.slots import Choice
from storeops_skills import records
from storeops_skills.language.slots import Chosen, Excluded, Products, Promotion
from storeops_skills.products.tools import product_get, products_by_sku
from storeops_skills.promotions.set_tools import (
    promotion_assess_all,
    promotion_get_members,
    promotion_set_members,
    promotion_takes_sets,
)
from storeops_skills.promotions.tools import promotion_join, promotion_leave, promotion_list
from storeops_skills.sets import expand, product_expand_set


class Enrolment(Change):
    promotion: records.Promotion
    names: dict[str, str]
    """By SKU."""
    joins: bool = True
    already: dict[str, str] = {}
    failing: dict[str, str] = {}
    restoring: bool = False
    """What was in before goes back in, whether or not it would qualify today."""

    @model_validator(mode="before")
    @classmethod
    def _as_first_released(cls, stored: Any) -> Any:
        if not (isinstance(stored, dict) and "sku" in stored):
            return stored
        rest = {key: value for key, value in stored.items() if key not in ("sku", "name")}
        return {"names": {stored["sku"]: stored["name"]}} | rest

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sku(self) -> str | None:
        """Of a single product, as 0.1.0 gave it in a proposal's data."""
        return next(iter(self.names)) if len(self.names) == 1 else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def name(self) -> str | None:
        return self.names[self.sku] if self.sku else None

    def as_lines(self) -> ProposedLines:
        lines = [ProposedLine(name, sku) for sku, name in self.names.items()]
        return ProposedLines("products", lines, others={"excluded": None, "everything": None})

    def check(self, reader: Reader) -> Verdict:
        promotion, skus = promotion_by_id(reader, self.promotion.promotion_id), list(self.names)
        if not skus:
            return Refusal("so_already")
        if len(skus) > 1 and not reader.read(promotion_takes_sets()):
            return Refusal("one_product_only")
        if self.joins and not self.restoring:
            return self._check_joining(reader, promotion)
        members = reader.read(promotion_get_members(promotion.promotion_id, skus))
        if len(members) != (0 if self.joins else len(skus)):
            return Moved()
        return Proposal("membership", change=self, promotion=promotion, place=reader.store.name)

    def _check_joining(self, reader: Reader, promotion: records.Promotion) -> Verdict:
        found = reader.read(promotion_assess_all(promotion.promotion_id, [*self.names, *self.failing]))
        if failing := {name: found[sku] for sku, name in self.names.items() if found[sku].broken}:
            return Refusal("does_not_qualify", promotion=promotion, failing=failing)
        if promotion != self.promotion or any(found[sku].enrolled for sku in self.names):
            return Moved()
        if not all(found[sku].broken for sku in self.failing):
            return Moved()
        losing = [name for sku, name in self.names.items() if (found[sku].margin or 0) < 0]
        caution = Say("sold_at_a_loss", names=losing) if losing else None
        return Proposal("proposal", None, caution, change=self, promotion=promotion, found=found)

    def commit(self, writer: Writer) -> Answer:
        promotion_id, skus = self.promotion.promotion_id, list(self.names)
        if len(skus) == 1:
            writer.write((promotion_join if self.joins else promotion_leave)(promotion_id, skus[0]))
        else:
            writer.write(promotion_set_members(promotion_id, skus, self.joins))
        data = {"promotion_id": promotion_id, "products": skus}
        return Answer("membership_done", data, change=self)

    def inverse(self, reader: Reader, made: Made) -> Change:
        return Enrolment(promotion=self.promotion, names=self.names, joins=not self.joins, restoring=True)

    def difference(self, reader: Reader, earlier: Self, made: Made) -> list[Change]:
        is_same = earlier.promotion.promotion_id == self.promotion.promotion_id
        meant = self.names | self.already if is_same else {}
        written = earlier.names | {sku: name for sku, name in earlier.already.items() if sku in made.data["products"]}
        wrong = {sku: name for sku, name in written.items() if sku not in meant}
        back = Enrolment(promotion=earlier.promotion, names=wrong, joins=not self.joins, restoring=True)
        return [part for part in (back, self) if part.names]


def promotion_by_id(reader: Reader, promotion_id: str) -> records.Promotion:
    return next(each for each in reader.read(promotion_list()) if each.promotion_id == promotion_id)


_TOOLS: list[Tool[..., Any]] = [
    promotion_list, product_get, product_expand_set, promotion_get_members, promotion_takes_sets, promotion_set_members,
    promotion_join, promotion_leave,
]  # fmt: skip


@skill("promotion.enroll", tools=[*_TOOLS, promotion_assess_all], change=Enrolment, covers=["promotion_query"])
def promotion_enroll(
    reader: Reader, products: Products, promotion: Promotion, excluded: Excluded | None = None
) -> Say | Enrolment:
    names = _named(reader, expand(reader, products, excluded, listed=True))
    if isinstance(names, Say):
        return names
    found = reader.read(promotion_assess_all(promotion, list(names)))
    terms = next(iter(found.values())).promotion
    has_ended = terms.ends < reader.today
    already = {sku: name for sku, name in names.items() if found[sku].enrolled and not has_ended}
    failing = {sku: name for sku, name in names.items() if found[sku].broken and sku not in already}
    joining = {sku: name for sku, name in names.items() if sku not in already and sku not in failing}
    if joining or (already and reader.is_correction):
        return Enrolment(promotion=terms, names=joining, already=already, failing=failing)
    if failing:
        return Refusal("does_not_qualify", promotion=terms, failing={name: found[sku] for sku, name in failing.items()})
    return Answer("already", names=list(already.values()), promotion=terms)


@skill("promotion.enroll", tools=_TOOLS, change=Enrolment, covers=["promotion_query"])
def promotion_withdraw(
    reader: Reader,
    products: Products | None = None,
    promotion: Promotion | None = None,
    excluded: Excluded | None = None,
    everything: Annotated[bool, Choice("says outright that all its products are to come out")] = False,
) -> Say | Enrolment:
    if promotion is None:
        sole = _sole_promotion(reader, products, excluded)
        if isinstance(sole, Say):
            return sole
        promotion = sole
        reader.settle(promotion=promotion)
    terms, whole = promotion_by_id(reader, promotion), Chosen(kind="promotion", id=promotion)
    if not (products or excluded or everything):
        offer_ways_to_stop(reader, terms)
        return Question("which_products", "products", promotion=terms)
    if reader.is_correction and whole in (products or [whole]):
        return Refusal("members_gone")
    skus = expand(reader, products or [whole], excluded)
    members = set(reader.read(promotion_get_members(promotion, skus)))
    named = set(skus) if reader.is_correction else {each.id for each in products or () if each.kind == "product"}
    wanted = [sku for sku in skus if sku in members or sku in named]
    names = _named(reader, wanted) if wanted else {}
    if isinstance(names, Say):
        return names
    out = {sku: name for sku, name in names.items() if sku not in members}
    if not members and not reader.is_correction:
        return Answer("already", names=list(out.values()), promotion=terms)
    return Enrolment(promotion=terms, names={s: n for s, n in names.items() if s in members}, joins=False, already=out)


def offer_ways_to_stop(reader: Reader, promotion: records.Promotion) -> None:
    id_ = promotion.promotion_id
    reader.offer(Say("stop_here", promotion=promotion), "promotion_withdraw", promotion=id_, everything=True)
    if promotion.starts <= reader.today < promotion.ends:
        reader.offer(Say("stop_everywhere"), "promotion_reschedule", promotion=id_, ends=reader.today)


def _sole_promotion(reader: Reader, products: list[Chosen] | None, excluded: list[Chosen] | None) -> str | Say:
    """The one promotion, running or coming, that any of the products is in."""
    if not products:
        return Question("ask_promotion", "promotion")
    skus, live = (
        expand(reader, products, excluded),
        [p for p in reader.read(promotion_list()) if p.ends >= reader.today],
    )
    if len(live) > reader.settings.page_size:
        return Question("ask_promotion", "promotion")
    holding = [each for each in live if reader.read(promotion_get_members(each.promotion_id, skus))]
    if len(holding) > 1:
        return Question("which_promotion", "promotion", promotions=holding)
    return holding[0].promotion_id if holding else Answer("in_none")


def _named(reader: Reader, skus: list[str]) -> dict[str, str] | Say:
    if not skus:
        return Answer("none_sold")
    if len(skus) > reader.settings.max_lines:
        return Refusal("too_many_products", count=len(skus), most=reader.settings.max_lines)
    names = {sku: product.name for sku, product in products_by_sku(reader, skus).items()}
    reader.settle(products=skus, product=skus[0] if len(skus) == 1 else None)
    reader.mention("product", names)
    return names
