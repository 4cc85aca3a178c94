"""Plain text, whose headings show only in how they are written, and glossaries."""

import re
from collections.abc import Iterable, Iterator

from storeops.core.errors import InvalidInput
from storeops.knowledge.blocks import Block
from storeops.knowledge.chunking import LIST_ITEM
from storeops.knowledge.readers.rows import QUESTION_LEVEL

_HEADING_BYTES = 48
_HASHES = re.compile(r"(#{1,6})\s+(.+)")
_QUESTION = re.compile(r"(?:Q|问题?)\s*\d*\s*[:：]\s*(.+)")
_NUMBERED = re.compile(r"第[一二三四五六七八九十\d]+[章节条]|[一二三四五六七八九十]+、|【.+】$|\d+(\.\d+)*[.、\s]")
_SENTENCE_MARKS = re.compile(r"[。，；！,;!:：]|\.$|\d\D{0,3}$")


def decoded(content: bytes) -> str:
    text = content.decode("utf-8-sig")
    if "\0" in text:
        raise InvalidInput("it is not UTF-8 text (it may be UTF-16). Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read(content: bytes) -> Iterator[Block]:
    return paragraphs(enumerate(decoded(content).split("\n"), 1))


def read_glossary(content: bytes) -> Iterator[Block]:
    from storeops.knowledge.lexicon import phrases_in

    for number, line in enumerate(decoded(content).split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            if len(phrases_in(line)) < 2:
                raise InvalidInput(f"line {number} needs two or more phrases, as in `PO = purchase order`.")
            yield Block(number, " = ".join(phrases_in(line)), kind="synonyms")


def paragraphs(numbered: Iterable[tuple[int, str]]) -> Iterator[Block]:
    lines = [(number, text.strip()) for number, text in numbered]
    written = [at for at, (_, text) in enumerate(lines) if text]
    held: list[tuple[int, str]] = []
    for order, at in enumerate(written):
        number, text = lines[at]
        after_gap = at == 0 or not lines[at - 1][1]
        following = lines[written[order + 1]][1] if order + 1 < len(written) else ""
        opens = after_gap or not held or held[-1][1].endswith(tuple("。.！!"))
        heading = heading_in(number, text, following, first=order == 0) if opens or _QUESTION.match(text) else None
        if held and (heading or after_gap):
            yield _paragraph(held)
            held = []
        if heading:
            yield heading
        else:
            held.append((number, text))
    if held:
        yield _paragraph(held)


def heading_in(number: int, text: str, following: str, *, first: bool) -> Block | None:
    """The line as a heading, if it reads like one: marked, or short and above something longer."""
    if marked := _HASHES.fullmatch(text):
        return Block(number, marked[2], len(marked[1]))
    if asked := _QUESTION.fullmatch(text):
        return Block(number, asked[1], QUESTION_LEVEL)
    if not following or not _is_label(text) or (LIST_ITEM.match(text) and not _NUMBERED.match(text)):
        return None
    if first and _is_label(following):
        return Block(number, text, 1)
    next_item = LIST_ITEM.match(text) and LIST_ITEM.match(following) and text[0].isdigit() == following[0].isdigit()
    return None if next_item or _is_label(following) else Block(number, text, 2)


def _is_label(text: str) -> bool:
    return len(text.encode()) <= _HEADING_BYTES and not _SENTENCE_MARKS.search(text)


def _paragraph(lines: list[tuple[int, str]]) -> Block:
    return Block(lines[0][0], "\n".join(text for _, text in lines))
