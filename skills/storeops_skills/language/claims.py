"""Prices, stock figures and discounts in documents. They belong to live data, and go stale anywhere else."""

import re
from collections.abc import Iterator
from decimal import Decimal

from storeops import Claim
from storeops.slots import Mention, Utterance
from storeops_skills.backends import Inventory, Promotions, Shelf
from storeops_skills.shop import ShopCall

_SENTENCE = re.compile(r"(?:[^。!?;\n.]|\.(?=\S))+")
_NEAR = 12


def find_claims(said: Utterance, call: ShopCall) -> Iterator[Claim]:
    named = [mention for mention in said.of("product", "promotion") if mention.meanings]
    heading = [mention for mention in named if "\n" not in said.before(mention)]
    for sentence in _SENTENCE.finditer(said.text):
        start, end = sentence.span()
        line = (said.text.rfind("\n", 0, start) + 1, end)
        subjects = [m for m in named if m.overlaps(start, end)] or [m for m in named if m.overlaps(*line)] or heading
        for figure in (
            m for m in said.of("money", "number", "quantity", "percent") if m.overlaps(start, end) and m.value
        ):
            earlier = [subject for subject in subjects if subject.start < figure.start]
            subject = earlier[-1] if earlier else next(iter(subjects), None)
            if subject and (kind := _kind(said, figure, subject, start)):
                yield _claim(call, kind, figure, subject)


def _kind(said: Utterance, figure: Mention, subject: Mention, sentence_start: int) -> str | None:
    words = said.words
    before = said.talk[max(sentence_start, figure.start - _NEAR * (1 + said.text.isascii())) : figure.start]
    after = said.talk[figure.end : figure.end + _NEAR]
    if figure.kind == "percent":
        return "discount" if figure.value["remaining"] or words["claims_discount"].occur_in(before + after) else None
    if subject.kind != "product" or words["claims_nothing"].end(before) or words["claims_nothing"].begin(after):
        return None
    lead_in = words["claims_link"].blank(before).rstrip(" :|(")
    if figure.kind != "money" and (words["claims_stock"].end(lead_in) or words["claims_stock"].begin(after)):
        return "stock"
    follows_name = subject.end <= figure.start and not words["claims_link"].blank(
        said.talk[subject.end : figure.start]
    ).strip(" :|(,-—")
    is_price = words["claims_price"].end(lead_in) or (
        figure.kind == "money" and (follows_name or words["claims_price"].occur_in(before + after))
    )
    return "price" if is_price and figure.kind != "quantity" else None


def _claim(call: ShopCall, kind: str, figure: Mention, subject: Mention) -> Claim:
    shop, ids = call.backend, [candidate.value for candidate in subject.meanings]
    live: list[Decimal | None] = []
    if kind == "discount":
        rate = Decimal(figure.value["rate"])
        stated = 1 - rate if figure.value["remaining"] else rate
        if shop.offers(Promotions):
            joined = ids if subject.kind == "promotion" else shop.promotions.enrolments(call, ids[0])
            running = [p for p in shop.promotions.promotions(call) if p.promotion_id in joined and p.ends >= call.today]
            live = [promotion.rate for promotion in running] or [Decimal(0)]
    else:
        stated = Decimal(figure.value["parts"][0]["amount"] if figure.kind == "quantity" else figure.value)
        if kind == "price" and shop.offers(Shelf):
            live = [offer.pricing.on(call.today) for offer in shop.shelf.offers(call, ids)]
        elif kind == "stock" and shop.offers(Inventory):
            live = [stock.on_hand for stock in shop.inventory.stock(call, [call.store_id], ids)]
    known = [value for value in live if value is not None]
    return Claim(
        start=figure.start,
        end=figure.end,
        kind=kind,
        subject=subject.label or subject.text,
        stated=figure.text,
        live=", ".join(f"{v.normalize():%}" if kind == "discount" else f"{v.normalize():f}" for v in known) or None,
        stale=bool(known) and stated not in known,
    )
