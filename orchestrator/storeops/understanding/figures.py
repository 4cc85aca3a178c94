"""The engine's resolvers of numbers, money, percentages and periods."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from storeops.language.expressions import (
    Dates,
    find_compounds,
    find_money,
    find_periods,
    find_rates,
    read_period,
    read_spoken_price,
)
from storeops.language.mention import Mention, Strength
from storeops.language.sizes import find_sizes
from storeops.sdk.formats import places_of
from storeops.sdk.resolver import Resolver, Scene

_CODE_NOT_A_FIGURE = re.compile(r"\d{7,}")
_LIKE_A_SUM = re.compile(r"\d+\.\d(?:\d(?!\d)|(?! ?\w))")
_IN_THOUSANDTHS = re.compile(r"\d+\.\d{3}(?!\d)")
_AFTER_A_BARE_PRICE = re.compile(r"\W*(?:each|ea|off|more|less|please|吧|了|整)?\W*")
_HALF = re.compile(r"(?:by )?(?:a )?half|一半")


class Figures(Resolver):
    kinds = ("number", "money", "percent")

    def find(self, scene: Scene) -> Iterator[Mention]:
        sizes = {size.start for size in find_sizes(scene.text, scene.numbers)}
        return (mention for mention in _figures(scene) if mention.kind == "percent" or mention.start not in sizes)

    find_in_example = find

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        """One figure, with no other beside it. A mark that was typed decides between money and a percentage."""
        text, wanted = scene.text, [kind for kind in kinds if kind in self.kinds]
        if not wanted:
            return None
        found = list(_figures(scene))
        first, last = min((m.start for m in found), default=0), max((m.end for m in found), default=0)
        whole = {mention.kind: mention.value for mention in found if (mention.start, mention.end) == (first, last)}
        if "percent" in whole or "%" in text:
            whole = {"percent": whole.get("percent")}
        elif _HALF.fullmatch(text):
            whole = {"number": "0.5", "percent": {"rate": "0.5", "remaining": False}}
        elif "number" in whole and _AFTER_A_BARE_PRICE.fullmatch(text, last):
            whole["money"] = whole["number"]
        elif "money" not in whole and (spoken := read_spoken_price(text)) is not None:
            whole["money"] = f"{spoken:f}"
        kind = next((kind for kind in wanted if kind in whole), wanted[0])
        if whole.get(kind) is None:
            return scene.mention(kind, 0, len(text), strength=Strength.SHAPE) if found else None
        is_all = not text[last:].strip()
        return scene.mention(kind, 0, len(text), whole[kind], strength=Strength.PARTIAL if is_all else Strength.PLAIN)


def _figures(scene: Scene) -> Iterator[Mention]:
    text, compounds = scene.text, find_compounds(scene.text)
    compound_at = {at: compound for compound in compounds for at in range(compound.start, compound.end)}

    def marked(kind: str, start: int, end: int, value: object) -> Mention:
        """Unresolved if it has only a piece of a compound, as 5元 has of 5。5元."""
        touched = [compound_at[at] for at in (start, end - 1) if at in compound_at]
        first, last = min([start, *(c.start for c in touched)]), max([end, *(c.end for c in touched)])
        return scene.mention(kind, first, last, value if (first, last) == (start, end) else None)

    for number in scene.numbers:
        if not _CODE_NOT_A_FIGURE.fullmatch(text, number.start, number.end):
            yield scene.mention("number", number.start, number.end, f"{number.value:f}", strength=Strength.PLAIN)
        like = _LIKE_A_SUM.match(text, number.start)
        if (fine := _IN_THOUSANDTHS.match(text, number.start)) and places_of(scene.call.member.store.currency) == 3:
            like = fine
        if like and like.end() == number.end:
            yield scene.mention("money", number.start, number.end, f"{number.value:f}", strength=Strength.PARTIAL)
    for compound in compounds:
        if compound.value is None:
            yield scene.mention("number", compound.start, compound.end, strength=Strength.PLAIN)
    for money in find_money(text):
        yield marked("money", money.start, money.end, f"{money.value:f}")
    for rate in find_rates(text):
        yield marked("percent", rate.start, rate.end, _share(rate.value, rate.remaining))


def _share(rate: Decimal | None, remaining: bool) -> dict[str, object] | None:
    return None if rate is None else {"rate": f"{rate:f}", "remaining": remaining}


class Periods(Resolver):
    kinds = ("period",)

    def find(self, scene: Scene) -> Iterator[Mention]:
        for dates in find_periods(scene.text, scene.call.today):
            end = dates.end + 2 * scene.text.startswith("'s", dates.end)
            yield scene.mention("period", dates.start, end, _as_traded(scene, dates))

    find_in_example = find

    def resolve(self, scene: Scene, kinds: Sequence[str]) -> Mention | None:
        dates = read_period(scene.text, scene.call.today) if "period" in kinds else None
        return scene.mention("period", 0, len(scene.text), _as_traded(scene, dates)) if dates else None


def _as_traded(scene: Scene, dates: Dates) -> dict[str, object] | None:
    """Until the store's day ends, "today" has a second reading for figures of trade: the day before."""
    days, call = _days(dates), scene.call
    if days is None or (today := call.member.store.trading_day(call.now)) == call.today:
        return days
    again = read_period(scene.text[dates.start : dates.end], today)
    traded = _days(again) if again else None
    return days | {"trading": traded} if traded else days


def _days(dates: Dates) -> dict[str, object] | None:
    if not dates.past or not dates.future:
        return None
    past, future = ([day.isoformat() for day in days] for days in (dates.past, dates.future))
    flags = {"before": dates.before, "same": dates.same, "weekly": dates.weekly}
    return {"past": past, "future": future, "days": dates.days} | {flag: True for flag in flags if flags[flag]}
