"""Reads a span that is said to be one period. A word that it cannot place leaves the period unresolved."""

from dataclasses import replace
from datetime import date

from .grammar import compiled
from .periods import Dates, find_periods

_PARTS_OF_DAY = "morning|afternoon|evening|night|lunchtime|[早晚]上|[上中下]午|早晨|傍晚|夜里"
_AROUND = compiled(
    r"\b(?:on|in|at|for|over|during|across|throughout|through|thru|by|before|until|till?|up|to|from|starting|start|"
    r"beginning|effective|onwards?|within|as|of|the|this|all|whole|entire|full|just|only|so far|to date|inclusive|"
    rf"ending|due|vs|versus|against|than|compared|with|earlier|day|close|s|{_PARTS_OF_DAY})\b"
    rf"|{_PARTS_OF_DAY}|一?整[天周月年个]?|全[天周月年]?|[这那当]一?天|截[止至]|为止|开始|[之以]?[前内]|期间|一直|到?目前|到?现在"
    r"|[从自在于到至起的份里就只仅比和跟]|[\s,.'?!:()。]"
)
_TODAY = compiled(rf"(?:right )?now|so far|现在|目前|马上|当天|刚才|(?:the )?(?:{_PARTS_OF_DAY})")
_FROM = compiled(r"\b(?:from|starting)\b|[从自]")
_REST = compiled(r"\b(?:rest|remainder) of\b|[剩余]下的?(?:几天|日子|时间)?")
_SAME_DAY = compiled(
    r"(?:(?:the )?same day|this day|today) last (week|month|year)|(上个?(?:周|星期|月)|去年)的?(?:今天|同一天)"
)
_SAME = compiled(r"\b(?:same (?:period|time|days|week|month)|this time)\b|同期|这个?时候")
_AGO = {"周": "week", "期": "week", "月": "month", "年": "year"}


def read_period(text: str, today: date) -> Dates | None:
    """None if it holds no period at all."""
    whole = len(text)
    if _TODAY.fullmatch(text):
        text = "today"
    elif same_day := _SAME_DAY.fullmatch(text):
        text = f"1 {same_day[1] or _AGO[same_day[2][-1]]} ago"
    text, is_rest = _REST.subn(" ", text)
    text, is_same = _SAME.subn(" ", text)
    # Alone in a sentence "a week" is a rate and 2025 a number, but not after a preposition.
    text = f"for {text.strip()}"
    found = find_periods(text, today, as_one=True)
    if not found:
        return None
    dates = found[0]
    before, behind = text[: dates.start], text[dates.end :]
    if not dates.past or not dates.future or _AROUND.sub("", f"{before} {behind}"):
        return Dates(0, whole, None, None)
    past = dates.future if is_rest else dates.past
    if _FROM.search(before) and past[0] == past[1] < today:
        past = past[0], today
    return replace(dates, start=0, end=whole, past=past, same=bool(is_same))
