"""Whether a reply, and the rows left behind, are what a case expects."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from pydantic_core import to_jsonable_python

from storeops.core.reply import Reply
from storeops.evals.cases import Expectation, RowChange
from storeops.sdk.pack import Snapshot

# With a leading zero it is an id, and 007 is not 7.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([Ee][-+][0-9]{1,3})?")


def matches(wanted: Any, got: Any) -> bool:
    """An object matches as a subset, a list in order and whole, and a number by its value."""
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(k in got and matches(v, got[k]) for k, v in wanted.items())
    if isinstance(wanted, list):
        return isinstance(got, list) and len(wanted) == len(got) and all(map(matches, wanted, got))
    if isinstance(wanted, bool) or isinstance(got, bool):
        return str(wanted).lower() == str(got).lower()
    if _NUMBER.fullmatch(str(wanted)) and _NUMBER.fullmatch(str(got)):
        return Decimal(str(wanted)) == Decimal(str(got))
    return bool(wanted == got)


def wrong_slots(expect: Expectation, reply: Reply) -> list[str]:
    return [name for name, value in expect.slots.items() if not matches({name: value}, reply.slots)]


def missed_calls(expect: Expectation, reply: Reply) -> list[str]:
    return sorted(set(expect.tools or ()) - {use.name for use in reply.tools})


def false_calls(expect: Expectation, reply: Reply) -> list[str]:
    return sorted({use.name for use in reply.tools if expect.tools == [] or use.name in expect.never_tools})


def problems_with(expect: Expectation, reply: Reply) -> Iterator[str]:
    if reply.outcome not in expect.outcome:
        yield f"outcome {reply.outcome}, not {' or '.join(expect.outcome)}"
    if "skill" in expect.model_fields_set and reply.skill != expect.skill:
        yield f"skill {reply.skill or 'none'}, not {expect.skill or 'none'}"
        return  # Another skill's slots, data and tools differ as a matter of course.
    for part, wanted, got in (("slots", expect.slots, reply.slots), ("data", expect.data, reply.data)):
        for name, value in wanted.items():
            if not matches({name: value}, got):
                yield f"{part}.{name} {_shown(got[name]) if name in got else 'missing'}, not {_shown(value)}"
    yield from (f"never said {_shown(words)}" for words in expect.says if words not in reply.text)
    yield from (f"said {_shown(words)}" for words in expect.never_says if words in reply.text)
    cited = [PurePath(citation.source).name for citation in reply.citations]
    if expect.cites and expect.cites not in cited:
        yield f"cited {', '.join(cited) or 'nothing'}, not {expect.cites}"
    yield from (f"never called {name}" for name in missed_calls(expect, reply))
    yield from (f"called {name}" for name in false_calls(expect, reply))


def compare_rows(listed: Sequence[RowChange], before: Snapshot, after: Snapshot) -> tuple[list[str], list[str]]:
    """The changes made that are not listed, and those listed that were not made. An entry covers one row."""
    unlisted, unmet = [], list(listed)
    for table, key, old, new in _differences(before, after):
        moved = {name for name in {*old, *new} if old.get(name) != new.get(name)} if old and new else set()
        for change in unmet:
            fits = change.table == table and moved <= change.set.keys()
            if new and fits and matches(change.key | change.set, new):
                unmet.remove(change)
                break
        else:
            steps = (f"{name} {_shown(old.get(name))} → {_shown(new.get(name))}" for name in sorted(moved))
            what = ", ".join(steps) or (f"added {_shown(new)}" if new else "removed")
            unlisted.append(f"{table} {_shown(key)}: {what}")
    return unlisted, [f"{change.table} {_shown(change.key)} to {_shown(change.set)}" for change in unmet]


def _differences(before: Snapshot, after: Snapshot) -> Iterator[tuple[str, Any, Any, Any]]:
    for table in {**before, **after}:
        old, new = before.get(table, {}), after.get(table, {})
        for key in {**old, **new}:
            if old.get(key) != new.get(key):
                yield table, key, _plain(old.get(key, {})), _plain(new.get(key, {}))


def _plain(row: Mapping[str, Any]) -> Any:
    return to_jsonable_python(dict(row), fallback=str)


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
