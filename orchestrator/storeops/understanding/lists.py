"""A list of codes, as a scanner pastes them. Code reads the lines, and an interpreter only what is said of them."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace

from storeops.dialogue import commands as c
from storeops.dialogue.commands import Span
from storeops.language.mention import Mention
from storeops.sdk.roles import roles_of
from storeops.sdk.slot import Slot
from storeops.sdk.utterance import Utterance
from storeops.understanding.interpreter import Hearing, Interpretation

_SHORTEST_LIST = 2
_LINE = re.compile(r"\S[^\n]*")
_CODE = re.compile(r"((?=[a-z_./-]*\d)[a-z\d][a-z\d_./-]{2,})(?![a-z\d])")


def interpret(hearing: Hearing, interpreter: Callable[[Hearing], Interpretation]) -> Interpretation:
    """The interpreter is shown one line in place of them all."""
    said, rows = hearing.said, _rows(hearing.said)
    known = [row for row in rows if row[0].is_name]
    if len(rows) < _SHORTEST_LIST or not known:
        return interpreter(hearing)
    code, *figure = max(known, key=len)
    amount = figure[0].text if figure else "1"
    before, after = said.original[: rows[0][0].start], said.original[rows[-1][-1].end :]

    def shown(line: str) -> Interpretation:
        short = hearing.finder.find(f"{before}{line}{after}")
        return interpreter(replace(hearing, said=short, stack=replace(hearing.stack, words=short.original)))

    heard = shown(f"{code.text} {amount}" if figure else code.text)
    if not figure and _needs_a_sense(heard.commands, hearing):
        calls, heard = heard.by.calls, shown(f"{code.text} {amount}")
        heard = replace(heard, by=heard.by.model_copy(update={"calls": calls + heard.by.calls}))
    # Whether the lines' figures have a use is for the accounting to say.
    commands = (x for x in heard.commands if not (isinstance(x, c.Unsupported) and x.qualifies and x.words == amount))
    return replace(
        heard,
        commands=[_with_rows(command, code.kind, rows, hearing) for command in commands],
        remarks=[Span(remark.words) for remark in heard.remarks if remark.words != amount],
    )


def _needs_a_sense(commands: Sequence[c.Command], hearing: Hearing) -> bool:
    """Whether the 1 that a scan stands for could be meant in several ways, as counted or as lost."""
    read = (each for x in commands for each in (x.readings if isinstance(x, c.Clarify) else [x]))
    skills = (hearing.stack.skills[each.skill] for each in read if isinstance(each, c.Filling))
    return any(part.senses for skill in skills for slot in skill.slots.values() for part in slot.parts[1:2])


def _rows(said: Utterance) -> list[list[Mention]]:
    """Lines in a row that each hold a code, known or not, and at most a figure. None if names follow them."""
    rows: list[list[Mention]] = []
    starts = [mention.start for mention in said.mentions]
    for line in _LINE.finditer(said.text) if "\n" in said.text else ():
        first = bisect_left(starts, line.start())
        if row := _row(said, line, said.mentions[first : bisect_left(starts, line.end())]):
            rows.append(row)
        elif rows:
            return [] if any(mention.is_name for mention in said.mentions[first:]) else rows
    return rows


def _row(said: Utterance, line: re.Match[str], found: Sequence[Mention]) -> list[Mention]:
    code = _CODE.match(said.text, *line.span())
    if code is None or any(map(str.isalnum, said.talk[code.end() : line.end()].replace("x", ""))):
        return []
    own = [mention for mention in found if mention.start < code.end()]
    figures = [mention for mention in found if mention.start >= code.end()]
    is_something_else = any(mention.end > code.end() or mention.kind in ("period", "money") for mention in own)
    if is_something_else or figures[1:] or any(figure.is_name for figure in figures):
        return []
    named = (mention for mention in own if mention.is_name and (mention.start, mention.end) == code.span(1))
    return [next(named, said.mention("", *code.span(1))), *figures]


def _with_rows(command: c.Command, kind: str, rows: list[list[Mention]], hearing: Hearing) -> c.Command:
    if isinstance(command, c.Clarify):
        starts = (_with_rows(reading, kind, rows, hearing) for reading in command.readings)
        return c.Clarify(tuple(start for start in starts if isinstance(start, c.Start)))
    if not isinstance(command, c.Filling):
        return command
    given = {name: [_unplaced(value) for value in values] for name, values in command.given.items()}
    roles = roles_of(hearing.stack.skills[command.skill])
    taken = (role for role in roles.all if role.slot.name in given and kind in role.part.kinds)
    role = next(taken, roles.named(kind))
    if role and (role.slot.many or not role.slot.fields):
        read = given.get(role.slot.name, ())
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
