"""Tryton's models, within one call's deadline."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from storeops import Call
from storeops_tryton.connection import Connection, Profile, Warned

Row = dict[str, Any]
"""A record. Tryton gives the field `a.b` as `row["a."]["b"]`."""
Domain = Sequence[Any]
_PAGE = 1000


@dataclass(frozen=True)
class Tryton:
    connection: Connection
    call: Call

    @property
    def user(self) -> Profile:
        return self.connection.profile(self.call)

    def ask(self, model: str, method: str, *arguments: Any, **context: Any) -> Any:
        return self._request(model, method, arguments, context, writes=False)

    def find(self, model: str, domain: Domain, fields: Sequence[str], **context: Any) -> list[Row]:
        """All that match, oldest first."""
        rows: list[Row] = []
        while True:
            rest = [domain, ("id", ">", rows[-1]["id"] if rows else -1)]
            page = self.ask(model, "search_read", rest, 0, _PAGE, [("id", "ASC")], fields, **context)
            rows += page
            if len(page) < _PAGE:
                return rows

    def get(self, model: str, id_: int, *fields: str) -> Row:
        row: Row = self.ask(model, "read", [id_], fields)[0]
        return row

    def change(self, model: str, method: str, *arguments: Any, accepting: Collection[str] = ()) -> Any:
        """One transaction. A warning stops it, unless its kind is among those that the caller is `accepting`."""
        skipped = set()
        while True:
            try:
                return self._request(model, method, arguments, {}, writes=True)
            except Warned as warning:
                if warning.name.partition(".")[2] not in accepting or warning.name in skipped:
                    raise
                skipped.add(warning.name)
                self.change("res.user.warning", "skip", warning.name, False)

    def create(self, model: str, values: Row) -> int:
        id_: int = self.change(model, "create", [values])[0]
        return id_

    def _request(self, model: str, method: str, arguments: Sequence[Any], context: Row, *, writes: bool) -> Any:
        context = {"company": self.user.company, "language": self.user.language} | context
        return self.connection.request(self.call, f"model.{model}.{method}", [*arguments, context], writes=writes)
