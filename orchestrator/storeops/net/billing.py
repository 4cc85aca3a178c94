"""Telling a model provider's "pay first", which is final, from its "slow down", which passes."""

import re

_UNPAID = re.compile(
    r"credit_balance_exhausted|_(spend|usage)_limit_exceeded|Arrearage|paidBillOverdue|Free allocated quota exceeded"
)


def is_out_of_credit(status: int, text: str, *, quota_refills: bool) -> bool:
    """`insufficient_quota` is an empty account at OpenAI, but at DashScope only this minute's tokens."""
    return status == 402 or bool(_UNPAID.search(text)) or ("insufficient_quota" in text and not quota_refills)
