"""A list of codes, as a scanner pastes them. Code reads the lines, and an interpreter only what is said of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from storeops.dialogue import commands as c
from storeops.dialogue.commands import Span
from storeops.language.mention import Mention, Strength
from storeops.sdk.roles import roles_of
from storeops.sdk.slot import Slot
from storeops.understanding.interpreter import Hearing, Interpretation

_SHORTEST_LIST, _SHOWN = 2, 2


def interpret(hearing: Hearing, interpreter: Callable[[Hearing], Interpretation]) -> Interpretation:
    said = hearing.said
    rows = _rows(hearing)
    if len(rows) < _SHORTEST_LIST:
        return interpreter(hearing)
    start, end = rows[0][0].start, rows[-1][-1].end
    sample = ", ".join(f"{row[0].text} {row[1].text if row[1:] else 1}" for row in rows[:_SHOWN])
    short = hearing.finder.find(said.original[:start] + sample + said.original[end:])
    heard = interpreter(replace(hearing, said=short, stack=replace(hearing.stack, words=short.original)))
    commands = [_with_rows(command, rows, hearing) for command in heard.commands]
    return replace(
        heard,
        commands=commands,
        remarks=[*(Span(r.words) for r in heard.remarks), Span(said.original[start:end], "", start)],
    )


def _rows(hearing: Hearing) -> list[list[Mention]]:
    """Lines in a row that each hold a code and at most a figure, with nothing else."""
    said, rows = hearing.said, list[list[Mention]]()
    if "\n" not in said.text:
        return []
    for _, line in groupby(said.mentions, key=lambda mention: said.text.count("\n", 0, mention.start)):
        first, *rest = line
        start, end = said.text.rfind("\n", 0, first.start) + 1, said.text.find("\n", first.start) % (len(said.text) + 1)
        is_code = first.text.isascii() and " " not in first.text and any(map(str.isdigit, first.text))
        is_bare = not any(map(str.isalnum, said.talk[start:end].replace("x", "")))
        if (
            is_code
            and is_bare
            and len(rest) < 2
            and (first.is_name or (first.strength is Strength.PLAIN and not first.value))
        ):
            rows.append([first, *rest])
        elif rows:
            return rows if not any(m.is_name for m in said.mentions if m.start >= first.start) else []
    return rows


def _with_rows(command: c.Command, rows: list[list[Mention]], hearing: Hearing) -> c.Command:
    if isinstance(command, c.Clarify):
        starts = (_with_rows(reading, rows, hearing) for reading in command.readings)
        return c.Clarify(tuple(start for start in starts if isinstance(start, c.Start)))
    if not isinstance(command, c.Filling):
        return command
    given = {name: [_unplaced(value) for value in values] for name, values in command.given.items()}
    role = roles_of(hearing.stack.skills[command.skill]).named(rows[0][0].kind)
    if role and role.slot.many:
        read = [value for value in given.get(role.slot.name, ()) if not isinstance(value, Span)]
        given[role.slot.name] = [_value(role.slot, row, read) for row in rows]
    command = replace(command, given=given)
    return replace(command, words="") if isinstance(command, c.Start) else command


def _value(slot: Slot, row: list[Mention], read: Sequence[c.Value]) -> c.Value:
    code = Span(row[0].text, "", row[0].start)
    if len(slot.fields) < 2:
        return code
    key, amount = list(slot.fields)[:2]
    sense = next((value[amount].sense for value in read if not isinstance(value, Span) and amount in value), "")
    return {key: code, amount: Span(row[1].text, sense, row[1].start) if row[1:] else Span("1", sense, c.IMPLIED)}


def _unplaced(value: c.Value) -> c.Value:
    """Its offsets were those of the shortened message."""
    return (
        value._replace(start=None) if isinstance(value, Span) else {n: s._replace(start=None) for n, s in value.items()}
    )
