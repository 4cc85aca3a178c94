"""The skills that every assistant has: approvals, undo, handing off, and quoting documents."""

from importlib.resources import files

from storeops.builtin.approvals import approval_decide, approval_list
from storeops.builtin.handoff import handoff
from storeops.builtin.knowledge import knowledge_answer
from storeops.builtin.tools import EngineData
from storeops.builtin.undo import change_undo
from storeops.builtin.withdrawing import approval_withdraw
from storeops.core.directory import Directory
from storeops.sdk.pack import Pack
from storeops.understanding.figures import Figures, Periods
from storeops.understanding.resolvers import ApprovalIds, People, Stores


def builtin_pack(data: EngineData, directory: Directory) -> Pack:
    return Pack(
        skills=[knowledge_answer, approval_list, approval_decide, approval_withdraw, change_undo, handoff],
        phrases=files("storeops_prompts") / "engine",
        backend=data,
        settings=data.settings.changes,
        resolvers=[Figures(), Periods(), Stores(directory), People(directory), ApprovalIds()],
    )
