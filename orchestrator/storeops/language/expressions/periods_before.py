"""Periods that hang on the one last talked of: "the week before that", 前一天. They are read as of today."""

from dataclasses import replace
from datetime import timedelta

from . import terms
from .grammar import Grammar, Match
from .periods_en import LENGTH, WEEKDAY, length_of, weekday_of
from .periods_zh import UNIT_NAMES, WEEK, named_weekday
from .terms import Span, Term, Unit

BEFORE = Grammar[Term](cue="before|previous|prior|preceding|earlier|前|再上")

_BEFORE = r" (?:before|prior(?: to(?= that))?|earlier)(?: that\b|(?! (?:last|yesterday|the|\d)))"
_PREVIOUS = r"\b(?:the )?(?:previous|prior|preceding) "
_UNIT = r"(?P<unit>day|week|month|quarter|year)\b"
_EARLIER = "(?:(?<![目提以])(?:再往?|之)?前面?的?[一那]一?个?|再往?前个?|再上一?个?)"


def _latest(term: Term, back: int = 0) -> Term:
    """The last one that was over before today, or so many weeks before that one."""

    def locate(today: Span) -> Span:
        first, last = term.nearest(today[0] - timedelta(1), -1)
        weeks = timedelta(weeks=back + (last >= today[0]))
        return first - weeks, last - weeks

    return Term(locate, term.unit)


@BEFORE.rule(rf"\b(?:the )?(?<!\ba )(?<!\d ){_UNIT}{_BEFORE}")
@BEFORE.rule(rf"{_PREVIOUS}{_UNIT}")
def _unit_before(match: Match) -> Term:
    return replace(terms.relative(Unit[match["unit"].upper()], -1), before=True)


@BEFORE.rule(rf"\bthe (?:{WEEKDAY}|weekend){_BEFORE}")
@BEFORE.rule(rf"{_PREVIOUS}(?:{WEEKDAY}|weekend\b)")
def _weekday_before(match: Match) -> Term:
    return replace(_latest(weekday_of(match) if match["weekday"] else terms.WEEKEND), before=True, weekly=True)


@BEFORE.rule(rf"\b(?:the )?(?:{WEEKDAY}|weekend) before last\b(?! [a-z]*(?:day|week|month))")
def _weekday_before_last(match: Match) -> Term:
    return _latest(weekday_of(match) if match["weekday"] else terms.WEEKEND, back=1)


@BEFORE.rule(rf"\bthe {LENGTH}{_BEFORE}")
def _days_before(match: Match) -> Term:
    days = terms.duration(*length_of(match))
    return Term(lambda today: days.locate(Unit.DAY.around(today[0], -1)), before=True)


@BEFORE.rule(f"{_EARLIER}(天|日|{WEEK}|月|季度|年)")
def _chinese_unit_before(match: Match) -> Term:
    return replace(terms.relative(UNIT_NAMES[match[1]], -1), before=True)


@BEFORE.rule(f"{_EARLIER}{WEEK}(?:末|([一二三四五六日天])(?![共个]))")
def _chinese_weekday_before(match: Match) -> Term:
    return replace(_latest(named_weekday(match[1]) if match[1] else terms.WEEKEND), before=True, weekly=True)
