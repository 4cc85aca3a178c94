"""Questions about after-sales cases."""

from typing import Annotated

from storeops import Answer, Question, Reader, Say, read_tool, skill
from storeops.slots import Slot
from storeops_skills.aftersales.tools import aftersale_get
from storeops_skills.backends import OrderLists
from storeops_skills.orders.naming import not_found, order_find_ending
from storeops_skills.paging import Window
from storeops_skills.records import Case, Page
from storeops_skills.shop import ShopCall

Reference = Annotated[
    str, Slot("order", "case", description="an order's or a case's id; none for all open cases", carries=True)
]


@read_tool("aftersale.handle")
def aftersale_find_open(call: ShopCall, limit: int) -> Page[Case] | None:
    """None if the backend cannot list them."""
    return call.backend.order_lists.open_cases(call, limit) if call.backend.offers(OrderLists) else None


@skill("aftersale.handle", tools=[aftersale_get, aftersale_find_open, order_find_ending])
def aftersale_query(reader: Reader, reference: Reference | None = None) -> Say:
    window = Window.of(reader)
    if reference is None:
        found = reader.read(aftersale_find_open(window.end))
        if found is None:
            return Question("ask_reference", "reference")
        cases = window.cut(found.items)
        reader.mention("case", {case.case_id: case.case_id for case in cases})
        reader.mention("order", {case.order_id: case.order_id for case in cases})
        data = {"items": cases, "total": found.total}
        return Answer("open", data, place=reader.store.name, window=window.note(found.total))
    standing = reader.read(aftersale_get(reference))
    if standing is None:
        return not_found(reader, reference, "reference")
    named = next((case.case_id for case in standing.cases if case.case_id.lower() == reference.lower()), None)
    reader.settle(reference=None, case_id=named, order_id=None if named else standing.order_id)
    reader.mention("order", {standing.order_id: standing.order_id})
    data = {"items": window.cut(standing.cases), "total": len(standing.cases)}
    note = window.note(len(standing.cases))
    return Answer("cases" if standing.cases else "none", data, order_id=standing.order_id, window=note)
