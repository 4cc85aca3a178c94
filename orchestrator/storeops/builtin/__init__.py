"""The skills that every assistant has: approvals, handing off, and quoting documents."""

from importlib.resources import files
from typing import TYPE_CHECKING

from storeops.builtin.approvals import approval_decide, approval_list
from storeops.builtin.handoff import handoff
from storeops.builtin.knowledge import knowledge_answer
from storeops.core.directory import Directory
from storeops.sdk.pack import Pack
from storeops.understanding.resolvers import ApprovalIds, Figures, Periods, Stores

if TYPE_CHECKING:
    from storeops.runtime.services import Services


def builtin_pack(services: "Services", directory: Directory) -> Pack:
    return Pack(
        skills=[knowledge_answer, approval_list, approval_decide, handoff],
        phrases=files("storeops_prompts") / "engine",
        backend=services,
        resolvers=[Figures(), Periods(), Stores(directory), ApprovalIds()],
    )
