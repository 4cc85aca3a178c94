"""The grammar of a quantity: figures with their units, as many as make one amount."""

import re
from collections.abc import Iterable, Iterator, Set
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

from storeops.slots import Mention, Scene, Strength, find_compounds
from storeops_skills.language.units import MEASURES, UNIT_WORDS, singular

_ARTICLE = re.compile(r"(?<![a-z'])(?:an?|another)(?= )")
_NUMERALS = dict(zip("一两三四五六七八九十", range(1, 11), strict=True))
_BEFORE_UNIT = r"[ -]?(?:of (?=an? ))?(?:an? )?(?:(?:full|whole|more|extra) |[整大])?"
# Other words that start like a unit.
_LOOK_ALIKE = (
    "个(?:月|星期|礼拜|小时|工作日|点|百分点)|块[钱儿]|打[折算]|两[天个周]|只[有剩到来收要能卖]|条形?码|提[交醒]|排[名行]|本店|包装"
    r"|(?:can (?:we|i|you|be)|set (?:to|it))\b"
)
_PACK_OF = re.compile(r" (?P<unit>[a-z]{3,})(?= of )")
_ANY_UNIT = re.compile(
    rf"{_BEFORE_UNIT}(?!(?:more|extra|less|fewer|left|of|in|off|only|and|plus|x|please)(?![a-z])|左右|[了吧就的零又加多])"
    r"(?P<unit>[a-z]+|[^\W\d半零又加]{1,2}?(?=$|[\W\d半零又加的了吧]))"
)
_PER = re.compile(r" an? ")
_AND_A_HALF = re.compile(r"半| and a half")
_PLUS = re.compile(r" ?(?:[零又加+&]|外加|and|plus)? ?")
_LOOSE_PLUS = re.compile(r",? ?(?:[零又加+&和]|外加|再加|and|plus)? ?")
_TIMES = re.compile(r" ?[x×*乘] ?")
_LARGEST_FACTOR = 10**9
_SOME = ("few", "bit", "lot", "load")
_VAGUE = re.compile(r"[多几]|or so\b|odd\b")
_NONE = re.compile(r"(?:none|nil|nothing|no)(?: left| at all)?|没有?了?|一[^\W\d][都也]?(?:没有?|不剩)了?")
_ONE = re.compile(r"an?|another(?: one)?|(?:the |just )?one")
_ONE_PACK = re.compile(r"(?:(?:the |per )(?:whole |full )?|whole |full |[整每])(?P<unit>[^\W\d]+)")


class _Part(NamedTuple):
    start: int
    end: int
    amount: Decimal | None
    unit: str = ""


class Quantities:
    """`own_units` are the units and packs of one catalogue, beside those that every shop has."""

    def __init__(self, own_units: Iterable[str]) -> None:
        self._own = {unit for unit in own_units if unit.isalpha()}
        words = "|".join(map(re.escape, sorted(UNIT_WORDS | self._own, key=lambda unit: (-len(unit), unit))))
        unit = rf"(?!{_LOOK_ALIKE})(?P<unit>(?:{words})(?:e?s)?)(?!(?<=[a-z])(?!x\d)[a-z'])"
        self._unit = re.compile(_BEFORE_UNIT + unit)
        self._unit_first = re.compile(rf"(?<![a-z]){unit}[ :x×*]*$")

    def measured(self, scene: Scene) -> set[int]:
        """The ends of the numbers that a unit follows."""
        return {number.end for number in scene.numbers if self._unit.match(scene.text, number.end)}

    def find(self, scene: Scene, named: Set[int]) -> Iterator[Mention]:
        """`named` holds the offsets inside names, where a size is no quantity.

        A bare number is left to be a number. The parts of a sum are weak readings too, as they may be two lines'.
        """
        plain = {(number.start, number.end) for number in scene.numbers}
        outside = [part for part in self._parts(scene) if not {part.start, part.end - 1} <= named]
        for parts in _sums(scene.text, outside, _PLUS):
            if parts[0].unit or (parts[0].amount is not None and (parts[0].start, parts[0].end) not in plain):
                yield _mention(scene, parts)
                if len(parts) > 1:
                    yield from (_mention(scene, [part], Strength.WEAK) for part in parts if part.unit)

    def resolve(self, scene: Scene) -> Mention | None:
        text = scene.text
        if _NONE.fullmatch(text) or _ONE.fullmatch(text):
            return _mention(scene, [_Part(0, len(text), Decimal(bool(_ONE.fullmatch(text))))])
        if (pack := _ONE_PACK.fullmatch(text)) and self._unit.fullmatch(pack["unit"]):
            return _mention(scene, [_Part(0, len(text), Decimal(1), pack["unit"])])
        sums = _sums(text, self._parts(scene, any_unit=True), _LOOSE_PLUS)
        if not sums:
            return None
        parts, before, behind = sums[0], text[: sums[0][0].start], text[sums[0][-1].end :]
        if not parts[0].unit and (unit := self._unit_first.search(before)):
            parts = [parts[0]._replace(unit=unit["unit"]), *parts[1:]]
        # Whatever follows a bare figure might be its unit.
        is_odd = not parts[-1].unit and not all(map(scene.vocabulary().is_everyday, re.findall(r"[^\Wx]\w*", behind)))
        if len(sums) > 1 or is_odd or _VAGUE.match(behind.lstrip()) or re.search(r"[%¥$£€]", text):
            parts = [_Part(0, 0, None)]
        return _mention(scene, parts).changed(start=0, end=len(text), text=scene.original)

    def _parts(self, scene: Scene, *, any_unit: bool = False) -> list[_Part]:
        text, parts = scene.text, list[_Part]()
        for figure, is_number in self._figures(scene):
            if parts and figure.start < parts[-1].end:
                continue
            unit = self._unit.match(text, figure.end)
            if unit and _PER.match(text, figure.end) and figure.amount is not None and figure.amount > 1:
                unit = None  # "14.20 a kilo" is a price, where "half a kilo" is a weight.
            if not unit and (is_number or any_unit):
                unit = _ANY_UNIT.match(text, figure.end) if any_unit else _unknown_pack(scene, figure.end)
            if unit and not is_number and unit["unit"] in _SOME:
                figure = figure._replace(amount=None)
            if unit:
                half = _AND_A_HALF.match(text, unit.end())
                amount = figure.amount + Decimal("0.5") if half and figure.amount is not None else figure.amount
                figure = _Part(figure.start, (half or unit).end(), amount, unit["unit"])
            if unit or is_number:
                parts[-1:] = _multiplied(text, parts[-1], figure) if parts else [figure]
        return parts

    def _figures(self, scene: Scene) -> list[tuple[_Part, bool]]:
        """Each number, and each word that is one only before a unit: "a", or the lone numeral of 三饼."""
        text = scene.text
        numbers = [_Part(number.start, number.end, number.value) for number in scene.numbers]
        numbers += [_Part(*compound) for compound in find_compounds(text) if compound.value is None]
        taken = {at for number in numbers for at in range(number.start, number.end)}
        words = [_Part(*found.span(), Decimal(1)) for found in _ARTICLE.finditer(text)]
        words += [
            _Part(at, at + 1, Decimal(_NUMERALS[numeral]))
            for at, (numeral, unit) in enumerate(pairwise(text))
            if numeral in _NUMERALS and (unit in self._own or (at == 0 and len(text) == 2))
        ]
        figures = [(number, True) for number in numbers] + [(word, False) for word in words if word.start not in taken]
        return sorted(figures, key=lambda figure: figure[0].start)


def _unknown_pack(scene: Scene, end: int) -> re.Match[str] | None:
    """ "3 skids of cola" is not 3 colas, whatever a skid may be."""
    found = _PACK_OF.match(scene.text, end)
    return found if found and not scene.vocabulary().is_everyday(found["unit"], frequent=True) else None


def _multiplied(text: str, left: _Part, right: _Part) -> list[_Part]:
    """2x24 is 48. In 2x500ml the second figure is a size."""
    if left.unit or singular(right.unit) in MEASURES or not _TIMES.fullmatch(text, left.end, right.start):
        return [left, right]
    if left.amount is None or right.amount is None or abs(left.amount) > _LARGEST_FACTOR:
        return [right._replace(start=left.start, amount=None)]
    return [right._replace(start=left.start, amount=left.amount * right.amount)]


def _sums(text: str, parts: list[_Part], plus: re.Pattern[str]) -> list[list[_Part]]:
    """Neighbours in different units are one amount: 两箱零5瓶."""
    sums: list[list[_Part]] = []
    for part in parts:
        gap = plus.fullmatch(text, sums[-1][-1].end, part.start) if sums and sums[-1][-1].unit else None
        is_spelt = bool(gap and gap[0].strip(" ,"))
        is_smaller = bool(part.unit) or (
            is_spelt and (plus is _LOOSE_PLUS or "零" in text[part.start - 1 : part.start])
        )
        # A count and a weight side by side are a count and a size: 2袋5kg.
        is_alike = gap and (is_spelt or (singular(part.unit) in MEASURES) == (singular(sums[-1][-1].unit) in MEASURES))
        if is_alike and is_smaller and all(singular(part.unit) != singular(other.unit) for other in sums[-1]):
            sums[-1].append(part)
        else:
            sums.append([part])
    return sums


def _mention(scene: Scene, parts: list[_Part], strength: Strength = Strength.EXACT) -> Mention:
    value: dict[str, Any] | None = None
    if all(part.amount is not None for part in parts):
        value = {"parts": [{"amount": f"{p.amount:f}"} | ({"unit": p.unit} if p.unit else {}) for p in parts]}
        value |= value["parts"][0] if len(parts) == 1 else {}  # As 0.1.0 gave it to a host's slot.
    return scene.mention("quantity", parts[0].start, parts[-1].end, value, strength=strength)
