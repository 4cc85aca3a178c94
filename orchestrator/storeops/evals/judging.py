"""Whether a reply, and the rows left behind, are what a case expects."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import PurePath
from typing import Any

from pydantic_core import to_jsonable_python

from storeops.core.reply import Outcome, Reply
from storeops.evals.cases import Expectation, RowChange
from storeops.sdk.pack import Snapshot

# With a leading zero it is an id, and 007 is not 7.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([Ee][-+][0-9]{1,3})?")
_FIGURE, _DATE = re.compile(r"(?<![\w.])\d[\d,]{0,20}(?:\.\d{1,6})?", re.ASCII), re.compile(r"\d{4}(?:-\d\d){1,2}")


def matches(wanted: Any, got: Any) -> bool:
    """An object matches as a subset, a list in order and whole, and a number by its value."""
    if isinstance(wanted, dict) and isinstance(got, list):
        return bool(wanted) and all(_holds(how, members, got) for how, members in wanted.items())
    if isinstance(wanted, dict):
        return isinstance(got, dict) and all(k in got and matches(v, got[k]) for k, v in wanted.items())
    if isinstance(wanted, list):
        return isinstance(got, list) and len(wanted) == len(got) and all(map(matches, wanted, got))
    if isinstance(wanted, bool) or isinstance(got, bool):
        return str(wanted).lower() == str(got).lower()
    if _NUMBER.fullmatch(str(wanted)) and _NUMBER.fullmatch(str(got)):
        return Decimal(str(wanted)) == Decimal(str(got))
    return bool(wanted == got)


def _holds(how: str, members: Any, got: list[Any]) -> bool:
    if how not in ("$starts", "$has", "$set") or not isinstance(members, list):
        return False
    if how == "$starts":
        return matches(members, got[: len(members)])
    has_each = all(any(matches(member, item) for item in got) for member in members)
    return has_each and (how == "$has" or len(members) == len(got))


def is_declined(reply: Reply) -> bool:
    """Whether it shows the user that the request, or a part of it, was not served."""
    if reply.outcome is not Outcome.ANSWERED:
        return reply.outcome not in (Outcome.NEEDS_CONFIRMATION, Outcome.AWAITING_APPROVAL, Outcome.DONE)
    return not reply.skill or bool(reply.unused or reply.data.get("unknown")) or reply.data.get("found") is False


def _is_shown(figure: Decimal, text: str) -> bool:
    printed = (Decimal(found.replace(",", "")) for found in _FIGURE.findall(_DATE.sub(" ", text)))
    return any(
        each == (abs(figure).quantize(each, ROUND_HALF_UP) if "." in str(each) else abs(figure)) for each in printed
    )


def wrong_slots(expect: Expectation, reply: Reply) -> list[str]:
    return [name for name, value in expect.slots.items() if not matches({name: value}, reply.slots)]


def missed_calls(expect: Expectation, reply: Reply) -> list[str]:
    return sorted(set(expect.tools or ()) - {use.name for use in reply.tools})


def false_calls(expect: Expectation, reply: Reply) -> list[str]:
    return sorted({use.name for use in reply.tools if expect.tools == [] or use.name in expect.never_tools})


def problems_with(expect: Expectation, reply: Reply) -> Iterator[str]:
    if reply.outcome not in expect.outcome:
        yield f"outcome {reply.outcome}, not {' or '.join(expect.outcome)}"
    if expect.declines and not is_declined(reply):
        yield f"did not decline: {reply.outcome} by {reply.skill}"
    if "skill" in expect.model_fields_set and reply.skill != expect.skill:
        yield f"skill {reply.skill or 'none'}, not {expect.skill or 'none'}"
        return  # Another skill's slots, data and tools differ as a matter of course.
    for part, wanted, got in (("slots", expect.slots, reply.slots), ("data", expect.data, reply.data)):
        for name, value in wanted.items():
            if not matches({name: value}, got):
                yield f"{part}.{name} {_shown(got[name]) if name in got else 'missing'}, not {_shown(value)}"
    yield from (f"never said {_shown(words)}" for words in expect.says if words not in reply.text)
    yield from (f"said {_shown(words)}" for words in expect.never_says if words in reply.text)
    yield from (f"never gave {figure}" for figure in expect.figures if not _is_shown(figure, reply.text))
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
            if change.table == table and _fits(change, old, new, moved):
                unmet.remove(change)
                break
        else:
            steps = (f"{name} {_shown(old.get(name))} → {_shown(new.get(name))}" for name in sorted(moved))
            what = ", ".join(steps) or (f"added {_shown(new)}" if new else "removed")
            unlisted.append(f"{table} {_shown(key)}: {what}")
    return unlisted, [f"{change.table} {_shown(change.key)} to {_shown(change.set)}" for change in unmet]


def _fits(change: RowChange, old: Any, new: Any, moved: set[str]) -> bool:
    if change.set is None:
        return not new and matches(change.key, old)
    return bool(new) and moved <= change.set.keys() and matches(change.key | change.set, new)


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
