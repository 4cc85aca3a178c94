"""The open approvals that concern a user, for a pack's skill to count."""

from storeops.builtin.access import ReadAccess
from storeops.builtin.tools import approval_waiting
from storeops.changes.approvals import Approval
from storeops.sdk.reader import Reader


def approvals_awaiting(reader: Reader) -> tuple[list[Approval], list[Approval]]:
    """Those that the user may decide, and those that they asked for. List `approval_waiting` among the tools."""
    waiting = reader.read(approval_waiting())
    own = [approval for approval in waiting if approval.origin.user_id == reader.member.user_id]
    return list(filter(ReadAccess(reader).may_decide, waiting)), own
