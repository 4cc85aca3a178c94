"""Who may do what, and who approves whom."""

from storeops import Member

_CLERK = {
    "stock.read", "stock.adjust", "stock.receive", "product.read", "product.list", "promotion.read",
    "order.read", "order.update", "aftersale.handle", "approval.list", "knowledge.read", "ticket.open",
    "change.undo",
}  # fmt: skip
_MANAGER = _CLERK | {
    "stock.manage", "cost.read", "product.manage", "promotion.enroll", "sales.read", "order.manage",
    "approval.decide", "history.read", "ticket.handle", "audit.read", "knowledge.write", "quality.review",
    "change.undo_any",
}  # fmt: skip

_REGIONAL = _MANAGER | {"chain.manage", "data.import"}

ROLES = {"clerk": _CLERK, "manager": _MANAGER, "regional": _REGIONAL, "auditor": {"audit.read", "history.read"}}


def may_approve(asker: Member, colleague: Member) -> bool:
    """A clerk's request goes to a manager or a regional; anyone else's to another regional."""
    return colleague.role == "regional" or (colleague.role, asker.role) == ("manager", "clerk")
