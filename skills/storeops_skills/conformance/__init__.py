"""Does a backend keep the promises of `storeops_skills.backends`? This writes, so give it test data."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from storeops import Member
from storeops_skills.backends import INTERFACES, Catalogue, Receipts
from storeops_skills.conformance.bench import Bench
from storeops_skills.conformance.checks import examine
from storeops_skills.conformance.findings import Conformance, Finding
from storeops_skills.conformance.reading_trials import examine_reads
from storeops_skills.conformance.selling_trials import SELLING_TRIALS
from storeops_skills.conformance.stock_trials import STOCK_TRIALS
from storeops_skills.conformance.trials import TRIALS

__all__ = ["Conformance", "Finding", "check_backend"]


def check_backend(
    backend: object, member: Member, *, orders: Sequence[str] = (), now: datetime | None = None, seconds: float = 10
) -> Conformance:
    """Try every write that the backend offers, as this member in their store, and then reverse it.

    No interface lists orders, so name some in `orders`: one pending or paid for `Orders`, and for
    `AfterSales` three shipped or delivered ones with no open case. The cases that it opens stay open.
    Each call has `seconds` to answer.
    """
    bench = Bench(backend, member, orders, now, seconds)
    findings = list(_completeness(backend))
    if isinstance(backend, Catalogue):
        for (interface, write), prepare in (TRIALS | SELLING_TRIALS | STOCK_TRIALS).items():
            if bench.shop.offers(interface):
                findings += examine(bench, f"{interface.__name__}.{write}", prepare)
        findings += examine_reads(bench)
    return Conformance(findings=findings)


def _completeness(backend: object) -> Iterator[Finding]:
    """An interface that lacks one method loses all its skills, and nothing else would say so."""
    for interface in INTERFACES:
        own = [name for name in vars(interface) if not name.startswith("_")]
        if interface is Catalogue or any(hasattr(backend, name) for name in own):
            needed = [*own, "receipt"] if Receipts in interface.__mro__ else own
            absent = ", ".join(name for name in needed if not hasattr(backend, name))
            yield Finding(
                subject=interface.__name__,
                check="completeness",
                status="failed" if absent else "passed",
                detail=absent and f"It lacks {absent}, so none of its skills is offered.",
            )
