"""Import and export of the retail tables. docs/importing.md describes the files."""

import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from storeops_skills.exchange.exporter import export_from
from storeops_skills.exchange.importer import import_into
from storeops_skills.exchange.report import (
    DateOrder,
    DecimalMark,
    ImportReport,
    Options,
    PriceChange,
    Problem,
    Progress,
)

if TYPE_CHECKING:
    from storeops import Orchestrator

__all__ = ["ImportReport", "Problem", "export_tables", "import_tables"]

_PRICES_IN_A_NOTE = 100


def import_tables(
    assistant: "Orchestrator",
    path: str | os.PathLike[str],
    *,
    table: str | None = None,
    store: str | None = None,
    mapping: Mapping[str, str] | None = None,
    locations: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    date_order: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    dry_run: bool = False,
    skip_invalid: bool = False,
    progress: Progress | None = None,
    user_id: str = "",
) -> ImportReport:
    """Load a file, or a folder of them, all or nothing. `InvalidInput` names the file, row and column."""
    options = Options(
        table=table,
        store=store,
        mapping=mapping,
        locations=locations,
        encoding=encoding,
        date_order=date_order,
        decimal=decimal,
        dry_run=dry_run,
        skip_invalid=skip_invalid,
        progress=progress,
        now=assistant.clock(),
    )
    report = import_into(assistant.database, Path(path), options)
    if not dry_run:
        log_import(assistant, Path(path).resolve().name, report, user_id)
    return report


def export_tables(assistant: "Orchestrator", folder: str | os.PathLike[str]) -> dict[str, int]:
    """Write each table as `TABLE.csv`, and return how many rows each has."""
    return export_from(assistant.database, Path(folder), assistant.clock())


def log_import(assistant: "Orchestrator", source: str, report: ImportReport, user_id: str = "") -> None:
    assistant.log_event(
        "import", {"source": source, "rows": dict(report.rows), "invalid": report.invalid}, user_id=user_id
    )
    by_store: dict[str, list[PriceChange]] = {}
    for change in report.price_changes:
        by_store.setdefault(change.store_id or "", []).append(change)
    for store_id, changes in by_store.items():
        for start in range(0, len(changes), _PRICES_IN_A_NOTE):
            some = changes[start : start + _PRICES_IN_A_NOTE]
            details = {"source": source, "prices": [asdict(change) for change in some]}
            assistant.log_event(
                "import", details, user_id=user_id, store_id=store_id, subjects={change.sku for change in some}
            )
