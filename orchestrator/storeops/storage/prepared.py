"""Statements that every turn runs. SQLAlchemy writes their SQL once, and then they go straight to the driver.

SQLAlchemy's own way to run a statement takes several times as long as a look-up by key does. Side by side on
SQLite it made a turn a fifth dearer in CPU time, which is a sixth of the turns that a busy worker can serve.
That is why the log and the retail pack's look-ups keep this. For any other statement, use `connection.execute`.
"""

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Dialect, Insert, Select, exc

Values = Mapping[str, Any]
_LENGTHS_KEPT = 64


class Prepared:
    """Values are not converted, so each must be text, an integer, None, or a list of them for an `IN`."""

    def __init__(self, statement: "Select[*tuple[Any, ...]] | Insert") -> None:
        self._statement = statement
        self._forms: dict[type[Dialect], _Form] = {}

    def run(self, connection: Connection, values: Values) -> list[Any]:
        """The rows, as named tuples. Give the same names every time. It fails as `connection.execute` does."""
        dialect = connection.dialect
        if (form := self._forms.get(type(dialect))) is None:
            form = self._forms[type(dialect)] = _Form(self._statement, dialect, values)
        sql, parameters = form.bound(values)
        try:
            # A cursor that ran the same statement before has its converters ready. `info` ends with its connection.
            pooled = connection.connection
            if (cursor := pooled.info.get(self)) is None:
                cursor = pooled.info[self] = pooled.cursor()
            cursor.execute(sql, parameters)
            return list(map(form.row, cursor.fetchall())) if form.row else []
        except dialect.loaded_dbapi.Error as error:
            raise _wrapped(error, connection) from error


def run_bare(connection: Connection, sql: str) -> None:
    """A statement with no values and no rows, such as COMMIT. It fails as `connection.exec_driver_sql` does."""
    try:
        connection.connection.cursor().execute(sql)
    except connection.dialect.loaded_dbapi.Error as error:
        raise _wrapped(error, connection) from error


class _Form:
    """A statement in one dialect."""

    def __init__(self, statement: Any, dialect: Dialect, values: Values) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(values))
        self._constants = {name: value for name, value in compiled.params.items() if name not in values}
        self._lists = lists = [parameter.key for parameter in compiled.post_compile_params]
        blank = dict.fromkeys(values)

        @lru_cache(_LENGTHS_KEPT)
        def written_for(*lengths: int) -> Any:
            """The SQL has a place for each item of a list."""
            places = {name: [None] * length for name, length in zip(lists, lengths, strict=True)}
            return compiled.construct_expanded_state(blank | places)

        self._written_for = written_for
        columns = statement.exported_columns
        self.row = _row_maker(columns, dialect) if len(columns) else None

    def bound(self, values: Values) -> tuple[str, Sequence[Any] | Values]:
        named = {**self._constants, **values}
        written = self._written_for(*[len(named[name]) for name in self._lists])
        for name, places in written.parameter_expansion.items():
            named.update(zip(places, named[name], strict=True))
        order = written.positiontup
        return written.statement, named if order is None else [named[name] for name in order]


def _row_maker(columns: Any, dialect: Dialect) -> Callable[[Sequence[Any]], Any]:
    row: Any = namedtuple("row", columns.keys())  # type: ignore[misc]
    converters = [
        (place, convert)
        for place, column in enumerate(columns)
        if (convert := column.type.dialect_impl(dialect).result_processor(dialect, None))
    ]

    def converted(fetched: Sequence[Any]) -> Any:
        cells = list(fetched)
        for place, convert in converters:
            cells[place] = convert(cells[place])
        return row._make(cells)

    return converted if converters else row._make


def _wrapped(error: Any, connection: Connection) -> Exception:
    dialect = connection.dialect
    is_lost = dialect.is_disconnect(error, connection.connection, None)
    if is_lost:
        connection.invalidate(error)
        connection.engine.dispose()  # Whatever ended this connection has probably ended the idle ones too.
    wrapped: Exception = exc.DBAPIError.instance(
        None, None, error, dialect.loaded_dbapi.Error, connection_invalidated=is_lost, dialect=dialect
    )
    return wrapped
