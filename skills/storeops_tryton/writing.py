"""Making a write once, although it takes Tryton several transactions."""

from collections.abc import Sequence
from functools import partial

from storeops import Rejected, ToolError, ToolTimeout
from storeops_skills.records import Move
from storeops_tryton.connection import Refused
from storeops_tryton.journal import Journal
from storeops_tryton.models import Tryton
from storeops_tryton.plan import Plan
from storeops_tryton.planning import plan_for


def write_once(tryton: Tryton, journal: Journal, store_id: str, moves: Sequence[Move], force: bool) -> None:
    key = tryton.call.key
    if not key:
        raise ToolError("A write needs an idempotency key. Declare its tool with write_tool.", retry=False)
    with journal.lock(tryton.call, store_id):
        if (plan := journal.plan(key)) is None:
            try:
                plan = plan_for(tryton, store_id, moves, force)
            except Refused as refusal:
                raise Rejected(str(refusal)) from None
            journal.begin(key, plan)
        try:
            _carry_out(tryton, journal, plan)
        except (Rejected, ToolTimeout):
            raise
        except ToolError as error:
            # Part of it may be in Tryton by now, so the engine must not say that nothing was changed.
            raise ToolTimeout(str(error), retry=error.retry) from None


def _carry_out(tryton: Tryton, journal: Journal, plan: Plan) -> None:
    try:
        plan.carry_out(tryton, partial(journal.save, tryton.call.key, plan))
    except Refused as refusal:
        if not plan.discard(tryton):
            raise ToolTimeout(f"only part of it is in Tryton, because {refusal}", retry=False) from None
        journal.forget(tryton.call.key)
        raise Rejected(str(refusal)) from None
