"""The skills that every assistant has: approvals, handing off, and quoting documents."""

from importlib.resources import files

from storeops.builtin.approvals import approval_decide, approval_list
from storeops.builtin.handoff import handoff
from storeops.builtin.knowledge import knowledge_answer
from storeops.builtin.tools import EngineData
from storeops.core.directory import Directory
from storeops.sdk.pack import Pack
from storeops.understanding.figures import Figures, Periods
from storeops.understanding.resolvers import ApprovalIds, People, Stores


def builtin_pack(data: EngineData, directory: Directory) -> Pack:
    return Pack(
        skills=[knowledge_answer, approval_list, approval_decide, handoff],
        phrases=files("storeops_prompts") / "engine",
        backend=data,
        resolvers=[Figures(), Periods(), Stores(directory), People(directory), ApprovalIds()],
    )
