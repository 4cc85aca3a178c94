"""Example messages, a line each, in a file named for their skill.

    {product:milk} came {quantity.short:two cases} short | shortfall=will_not_come
    > no, {quantity:three}
    order {quantity:2} {product:colas} >> product_delist: and take {product:lemonade} off sale

docs/writing-a-skill.md has the whole format.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from storeops.language.text import fold, normalise

ANY_SKILL = "any_skill"
"""The engine's file of what is said alike about every skill: corrections, "it", "don't"."""
REMARK, UNSUPPORTED = "~", "!"
MARK = re.compile(r"\{(?P<op>[+~!-]?)(?P<role>\w*)(?:/(?P<kind>\w+))?(?:\.(?P<sense>\w+))?(?::(?P<words>[^{}]*))?\}")
_NEXT_REQUEST = re.compile(r" >> (\w+): ")
_CHOICES = re.compile(r" \| ((?:[\w.+-]+(?:=\w+)? ?)+)$")


class Mark(NamedTuple):
    start: int
    end: int
    op: str
    """"+" adds, "-" removes, `REMARK` and `UNSUPPORTED` fill nothing."""
    role: str
    kind: str
    sense: str


@dataclass(frozen=True)
class Example:
    intent: str
    text: str
    marks: tuple[Mark, ...]
    choices: dict[str, str]
    is_follow_up: bool
    is_plain: bool
    """Its file marks no words. At most it has `{kind}` in their place, so it shows less of what they mean."""


def parse(intent: str, file: str) -> Iterator[list[Example]]:
    """For each line, one example for each request in it."""
    is_plain = not any(mark["words"] for mark in MARK.finditer(file))
    for line in map(str.strip, file.splitlines()):
        if line and not line.startswith("#"):
            first, *rest = _NEXT_REQUEST.split(line)
            requests = zip([intent, *rest[::2]], [first, *rest[1::2]], strict=True)
            yield [_example(name, written, is_plain) for name, written in requests]


def talk_in(lines: str) -> str:
    """Examples less their notation, with a break in place of each thing that they name."""
    lines = re.sub(r"(?m)^#.*|^> | \| [\w.+=\- ]+(?=$| >> )| >> \w+:", " ", lines)
    return fold(
        normalise(MARK.sub(lambda m: m["words"] or "" if m["sense"] == "earlier" or m["op"] == "!" else ",", lines))
    )


def _example(intent: str, written: str, is_plain: bool) -> Example:
    listed = _CHOICES.search(written)
    body = written[: listed.start()] if listed else written
    choices = (
        {name: value or "true" for name, _, value in (c.partition("=") for c in listed[1].split())} if listed else {}
    )
    text, marks = "", []
    for words, mark in _pieces(normalise(body.removeprefix("> "))):
        if mark:
            marks.append(
                Mark(
                    len(text), len(text) + len(words), mark["op"], mark["role"], mark["kind"] or "", mark["sense"] or ""
                )
            )
        text += words
    return Example(intent, fold(text), tuple(marks), choices, body.startswith("> "), is_plain)


def _pieces(body: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    position = 0
    for mark in MARK.finditer(body):
        yield body[position : mark.start()], None
        yield mark[0] if mark["words"] is None else mark["words"], mark
        position = mark.end()
    yield body[position:], None
