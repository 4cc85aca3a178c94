"""Trials of the writes that change dated prices, costs, promotions, an order's progress and a case's status."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal

from storeops_skills.backends import CaseDecisions, Costing, Enrolments, Fulfilment, PricePlans, Rescheduling
from storeops_skills.conformance.bench import Bench, Write, new_key
from storeops_skills.conformance.trials import NoSample, Trial, _orders, _skus, _three
from storeops_skills.price_plans import DAY, DatedPrice, PricePlan, Replan
from storeops_skills.records import CaseStatus, Progress, Promotion, Recost


def _set_price_plans(bench: Bench) -> Trial:
    backend, store_id, today = bench.shop.plans, bench.member.store.id, bench.call().today
    listed = (each.sku for each in backend.price_plans(bench.call(), [store_id], _skus(bench)) if each.listed)
    skus = _three(sorted(listed), "listed products")

    def plans() -> dict[str, PricePlan]:
        return {each.sku: each.plan.as_of(today) for each in backend.price_plans(bench.call(), [store_id], skus)}

    def replanning(old: dict[str, PricePlan], new: dict[str, PricePlan]) -> Write:
        changes = [Replan(store_id=store_id, sku=sku, old=old[sku], new=new[sku]) for sku in skus]
        return lambda call: backend.set_price_plans(call, changes)

    def changed(plan: PricePlan) -> PricePlan:
        price = (plan.on(today) or Decimal(1)) + 1
        plan = plan.with_price(DatedPrice(starts=today + 9 * DAY, price=price))
        return plan.with_price(DatedPrice(starts=today, until=today + DAY, price=price + 1)).as_of(today)

    before = plans()
    after = {sku: changed(plan) for sku, plan in before.items()}
    stale = after | {skus[1]: after[skus[1]].model_copy(update={"dated": after[skus[1]].dated[:1]})}
    return Trial(
        read=plans,
        write=replanning(before, after),
        after=after,
        restore=lambda: replanning(plans(), before)(bench.call(new_key())),
        forbidden={"three changes of which one overlooks a price that is to come": replanning(stale, before)},
    )


def _set_costs(bench: Bench) -> Trial:
    skus = _three(_skus(bench), "products")

    def costs() -> dict[str, Decimal | None]:
        found = bench.shop.catalogue.costs(bench.call(), skus)
        return {sku: found.get(sku) for sku in skus}

    def recosting(old: dict[str, Decimal | None], new: dict[str, Decimal | None]) -> Write:
        return lambda call: bench.shop.costing.set_costs(call, [Recost(sku=s, old=old[s], new=new[s]) for s in skus])

    before = costs()
    after: dict[str, Decimal | None] = {sku: (cost or Decimal(0)) + 1 for sku, cost in before.items()}
    return Trial(
        read=costs,
        write=recosting(before, after),
        after=after,
        restore=lambda: recosting(costs(), before)(bench.call(new_key())),
        forbidden={"three costs of which one has moved": recosting(after | {skus[1]: before[skus[1]]}, before)},
    )


def _latest(bench: Bench) -> Promotion:
    known = bench.shop.promotions.promotions(bench.call())
    if not known:
        raise NoSample("It needs a promotion.")
    return max(known, key=lambda promotion: promotion.ends)


def _set_enrolments(bench: Bench) -> Trial:
    backend, promotion_id, known = bench.shop.enrolments, _latest(bench).promotion_id, _skus(bench)
    taken = backend.enrolled_among(bench.call(), promotion_id, known)
    skus = _three([sku for sku in known if sku not in taken], f"products outside {promotion_id}")

    def enrolled() -> Sequence[str]:
        return backend.enrolled_among(bench.call(), promotion_id, skus)

    def setting(some: Sequence[str], enrolled: bool) -> Write:
        return lambda call: backend.set_enrolments(call, promotion_id, some, enrolled)

    return Trial(
        read=lambda: {f"{sku} in {promotion_id}": sku in enrolled() for sku in skus},
        write=setting([skus[1]], True),
        after={f"{sku} in {promotion_id}": sku == skus[1] for sku in skus},
        restore=lambda: setting(enrolled(), False)(bench.call(new_key())),
        forbidden={
            "enrolling three products of which one is in": setting(skus, True),
            "withdrawing three products of which two are out": setting(skus, False),
        },
    )


def _set_last_day(bench: Bench) -> Trial:
    promotion = _latest(bench)
    promotion_id, old = promotion.promotion_id, promotion.ends

    def ends() -> date:
        return next(p.ends for p in bench.shop.promotions.promotions(bench.call()) if p.promotion_id == promotion_id)

    def moving(old: date, new: date) -> Write:
        return lambda call: bench.shop.rescheduling.set_last_day(call, promotion_id, old, new)

    return Trial(
        read=lambda: {promotion_id: ends()},
        write=moving(old, old + DAY),
        after={promotion_id: old + DAY},
        restore=lambda: moving(ends(), old)(bench.call(new_key())),
        forbidden={"a move from a last day that no longer holds": moving(old, old + 2 * DAY)},
    )


def _set_progress(bench: Bench) -> Trial:
    paid = _orders(bench, "paid")
    if not paid:
        raise NoSample("Name a paid order of this store in `orders`.")
    order_id, old = paid[0].order_id, paid[0].progress
    new = Progress(status="shipped", carrier="Conformance", tracking_no="0")

    def progress() -> Progress | None:
        order = bench.shop.orders.order(bench.call(), order_id)
        return order.progress if order else None

    def moving(old: Progress, new: Progress) -> Write:
        return lambda call: bench.shop.fulfilment.set_progress(call, order_id, old, new)

    return Trial(
        read=lambda: {order_id: progress()},
        write=moving(old, new),
        after={order_id: new},
        restore=lambda: moving(progress() or new, old)(bench.call(new_key())),
        forbidden={
            "a change from a status that no longer holds": moving(old, new),
            "a change from another tracking number": moving(new.model_copy(update={"tracking_no": "1"}), old),
        },
    )


def _set_case_status(bench: Bench) -> Trial:
    cases = (case for order_id in bench.orders for case in bench.shop.aftersales.cases(bench.call(), order_id))
    case_id = next((case.case_id for case in cases if case.status == "open"), "")
    if not case_id:
        raise NoSample("Name a shipped or delivered order in `orders`.")

    def status() -> CaseStatus:
        return bench.shop.aftersales.cases(bench.call(), case_id)[0].status

    def moving(old: CaseStatus, new: CaseStatus | None) -> Write:
        return lambda call: bench.shop.decisions.set_case_status(call, case_id, old, new)

    return Trial(
        read=lambda: {case_id: status()},
        write=moving("open", "approved"),
        after={case_id: "approved"},
        restore=lambda: moving(status(), "open")(bench.call(new_key())),
        forbidden={"deciding a decided case": moving("open", "rejected"), "removing one": moving("open", None)},
    )


SELLING_TRIALS: dict[tuple[type, str], Callable[[Bench], Trial]] = {
    (PricePlans, "set_price_plans"): _set_price_plans,
    (Costing, "set_costs"): _set_costs,
    (Enrolments, "set_enrolments"): _set_enrolments,
    (Rescheduling, "set_last_day"): _set_last_day,
    (Fulfilment, "set_progress"): _set_progress,
    (CaseDecisions, "set_case_status"): _set_case_status,
}
