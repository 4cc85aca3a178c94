"""What the checks found."""

from typing import Literal

from storeops import Frozen

Check = Literal["completeness", "effect", "receipts", "idempotency", "stale values", "atomicity", "agreement"]


class Finding(Frozen):
    subject: str
    """An interface, or one of its writes."""
    check: Check
    status: Literal["passed", "failed", "untested"]
    detail: str = ""

    def __str__(self) -> str:
        line = f"{self.status:<9} {self.subject}: {self.check}"
        return f"{line}\n{'':<10}{self.detail}" if self.detail else line


class Conformance(Frozen):
    findings: list[Finding]

    @property
    def problems(self) -> list[Finding]:
        """What failed, and what could not be tested."""
        return [finding for finding in self.findings if finding.status != "passed"]

    @property
    def passed(self) -> bool:
        return not self.problems

    def __str__(self) -> str:
        total = f"{len(self.findings) - len(self.problems)} of {len(self.findings)} checks passed."
        return "\n".join([*map(str, self.findings), total])
