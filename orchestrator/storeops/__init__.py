"""A store-operations assistant that changes nothing but what was shown and confirmed.

Public are the names below, and those in the `__all__` of `storeops.evals`, `.rest`, `.search`, `.slots`,
`.sql`, `.testing` and `.web`. Every other module is private, and may change in any release.
"""

from storeops.audit.checkpoint import Checkpoint
from storeops.builtin.awaiting import approvals_awaiting
from storeops.builtin.tools import approval_waiting, history_search
from storeops.core.directory import Directory, Member, StaticDirectory, Store
from storeops.core.errors import (
    ConfigurationError,
    Interrupted,
    InvalidInput,
    ModelError,
    Rejected,
    StorageError,
    StoreOpsError,
    ToolError,
    ToolTimeout,
)
from storeops.core.frozen import Frozen
from storeops.core.machine import State
from storeops.core.reply import Citation, Option, Outcome, Reply
from storeops.core.settings import Settings, from_environment
from storeops.messages.notifier import Message, Notifier, NotSent
from storeops.runtime.orchestrator import Orchestrator
from storeops.sdk.classifier import Classification, Classifier, Embedder, Query
from storeops.sdk.documents import Claim
from storeops.sdk.formats import money as format_money
from storeops.sdk.formats import places_of
from storeops.sdk.importing import ImportChoices, Importer, ImportPreview
from storeops.sdk.lines import ProposedLine, ProposedLines
from storeops.sdk.pack import Pack
from storeops.sdk.reader import Reader, Writer
from storeops.sdk.say import Answer, Denial, Handoff, Moved, Proposal, Question, Refusal, Say
from storeops.sdk.skill import Change, Made, Verdict, skill
from storeops.sdk.tool import Call, Step, Tool, read_tool, write_tool

__all__ = [
    "Answer",
    "Call",
    "Change",
    "Checkpoint",
    "Citation",
    "Claim",
    "Classification",
    "Classifier",
    "ConfigurationError",
    "Denial",
    "Directory",
    "Embedder",
    "Frozen",
    "Handoff",
    "ImportChoices",
    "ImportPreview",
    "Importer",
    "Interrupted",
    "InvalidInput",
    "Made",
    "Member",
    "Message",
    "ModelError",
    "Moved",
    "NotSent",
    "Notifier",
    "Option",
    "Orchestrator",
    "Outcome",
    "Pack",
    "Proposal",
    "ProposedLine",
    "ProposedLines",
    "Query",
    "Question",
    "Reader",
    "Refusal",
    "Rejected",
    "Reply",
    "Say",
    "Settings",
    "State",
    "StaticDirectory",
    "Step",
    "StorageError",
    "Store",
    "StoreOpsError",
    "Tool",
    "ToolError",
    "ToolTimeout",
    "Verdict",
    "Writer",
    "approval_waiting",
    "approvals_awaiting",
    "format_money",
    "from_environment",
    "history_search",
    "places_of",
    "read_tool",
    "skill",
    "write_tool",
]
