"""Questions about after-sales cases."""

from typing import Annotated

from storeops import (
    Answer,
    Denial,
    Reader,
    Say,
    skill,
)
from storeops.slots import Slot
from storeops_skills.aftersales.tools import aftersale_get


@skill("aftersale.handle", tools=[aftersale_get])
def aftersale_query(
    reader: Reader,
    reference: Annotated[str, Slot("order", "case", description="an order's or a case's id", carries=True)],
) -> Say:
    standing = reader.read(aftersale_get(reference))
    if standing is None:
        return Denial("no_such_order")
    named = next((case.case_id for case in standing.cases if case.case_id.lower() == reference.lower()), None)
    reader.settle(reference=None, case_id=named, order_id=None if named else standing.order_id)
    reader.mention("order", {standing.order_id: standing.order_id})
    data = {"items": standing.cases[: reader.settings.page_size], "total": len(standing.cases)}
    return Answer("cases" if standing.cases else "none", data, order_id=standing.order_id)
