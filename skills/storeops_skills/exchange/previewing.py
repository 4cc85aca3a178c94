"""The retail tables as the console's import page sees them."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from storeops import ImportChoices, ImportPreview, InvalidInput, Orchestrator
from storeops_skills.exchange import import_tables
from storeops_skills.exchange.differences import Differences
from storeops_skills.exchange.headers import Header
from storeops_skills.exchange.importer import TIMEOUT_SECONDS, import_into, plan
from storeops_skills.exchange.layouts import LAYOUTS
from storeops_skills.exchange.report import ImportReport, Options
from storeops_skills.exchange.sheets import Sheet, read_file

_SAMPLES, _MOST_COLUMNS = 2, 200


class TableImporter:
    def __init__(self, assistant: Orchestrator) -> None:
        self._assistant = assistant
        self.tables = {name: list(layout.kinds) for name, layout in LAYOUTS.items()}
        self.chinese = files(__package__) / "messages.zh.toml"

    def preview(self, file: Path, choices: ImportChoices) -> ImportPreview:
        database, differences = self._assistant.database, Differences()
        options = Options(**dict(choices), dry_run=True, watch=differences.see, now=self._assistant.clock())
        sheets = _readings(file, options)
        try:
            report = import_into(database, file, options)
        except InvalidInput as error:
            return ImportPreview.model_validate({"sheets": sheets, "refusal": str(error)})
        with database.connect(TIMEOUT_SECONDS) as connection:
            changes = list(differences.by_table(connection))
        found = {"notes": report.notes, "problems": report.list_problems(), "invalid": report.invalid}
        return ImportPreview.model_validate({"sheets": sheets, "changes": changes, **found})

    def load(self, file: Path, choices: ImportChoices, user_id: str) -> int:
        return import_tables(self._assistant, file, **dict(choices), user_id=user_id).rows.total()


def _readings(file: Path, options: Options) -> list[dict[str, Any]]:
    """A sheet that is not understood is shown by its fullest row, so that its columns can be named."""
    with suppress(InvalidInput):
        return [_reading(each[0].sheet, each[0].row, each) for each in plan(file, options, ImportReport())]
    found = []
    with suppress(InvalidInput):
        for readings in read_file(file, options.encoding):
            if rows := [(sheet, row) for sheet in readings for row in range(1, len(sheet.top) + 1)]:
                found.append(_reading(*max(rows, key=lambda at: sum(map(bool, at[0].top[at[1] - 1]))), ()))
    return found


def _reading(sheet: Sheet, row: int, headers: Sequence[Header]) -> dict[str, Any]:
    columns = []
    for place, cell in enumerate(sheet.top[row - 1][:_MOST_COLUMNS]):
        names = (column for header in headers for column, at in header.places.items() if at == place)
        samples = [each for cells in sheet.top[row:] for each in cells[place : place + 1] if each]
        if cell:
            columns.append({"header": cell, "read_as": list(dict.fromkeys(names)), "samples": samples[:_SAMPLES]})
    tables = list(dict.fromkeys(header.layout.name for header in headers))
    return {"label": sheet.label, "tables": tables, "columns": columns}
