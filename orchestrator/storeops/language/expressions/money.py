"""Finds sums of money: numbers with a currency mark or word."""

from decimal import Decimal

from .grammar import Grammar, Match, scan
from .numbers import Number, signed
from .numerals_en import BELOW_100, ENGLISH, HALF, english_value
from .numerals_zh import CHINESE, DIGIT, DIGITS, MEASURE, MINUS, chinese_value


def find_money(text: str) -> list[Number]:
    """Every sum in the text, in the main unit of its currency, with its mark or word."""
    found = scan(text, _ZH, _MARKED, _EN)
    return [Number(money.start, money.end, money.value) for money in found]


_MARK = "[¥$£€₩₹]"
_CODE = "rmb|cny|usd|gbp|eur|jpy|krw|inr|hkd|aud|cad|nzd|sgd|chf|kwd|kd|bhd|jod|omr|tnd"
_MAIN_UNIT = r"dollars?|bucks?|quid|euros?|yuan|kuai|yen|(?<=\d )won|(?<=\d)won|rupees?|dinars?|pounds?(?! of)"
_SIGN = f"(?P<minus>{MINUS})?"

_ZH = Grammar[Decimal](cue="[块元圆毛角円]|分钱|人民币|第纳尔")
_MARKED = Grammar[Decimal](cue=f"{_MARK}|{_CODE}|人民币")
_EN = Grammar[Decimal](cue=rf"{_MARK}|{_CODE}|{_MAIN_UNIT}|cent|fils|pen[cn]|tenner|fiver|\d ?p\b|¢")

_YUAN = "(?:块|元(?![气宵旦])|圆(?!珠)|[美欧港日韩]元|円|第纳尔|人民币)"
_JIAO = "(?:毛(?![巾利豆衣毯])|角)"
_FIGURE = rf"(?:{DIGIT}|\d)"
# A last figure with no unit is small change unless it counts something: 三块五, but 十块三个.
_COUNTS_NOTHING = rf"(?![\d.a-z%/十百千万]|{MEASURE}|(?<=一)[共下起直])"
_FEN_ENDS = f"(?:分|{_COUNTS_NOTHING})"
_FEN = f"(?:(?P<fen>{_FIGURE}){_FEN_ENDS})"
_JIAO_ENDS = f"(?:{_JIAO}|(?<!零.)(?={_FIGURE}{_FEN_ENDS}|{_COUNTS_NOTHING}))"
_CHANGE = f"(?:零?(?P<jiao>{_FIGURE}){_JIAO_ENDS}|零(?={_FIGURE})){_FEN}?"

_ZH.ignore("一块(?:儿|(?=[下上]架|报损|[补订调查改发算]))")  # "together"


def _change(match: Match) -> Decimal:
    jiao, fen = (chinese_value(match[name] or "0") for name in ("jiao", "fen"))
    return jiao / 10 + fen / 100


@_ZH.rule(f"{_SIGN}(?:{_MARK} ?)?(?P<yuan>{CHINESE}) ?{_YUAN}(?:(?P<half>半)(?!价)|{_CHANGE})?钱?")
def _yuan_and_change(match: Match) -> Decimal:
    change = HALF if match["half"] else _change(match)
    return signed(match, chinese_value(match["yuan"]) + change)


@_ZH.rule(f"{_SIGN}(?P<jiao>{CHINESE}) ?{_JIAO}{_FEN}?钱?")
def _jiao_and_fen(match: Match) -> Decimal:
    return signed(match, _change(match))


@_ZH.rule(f"{_SIGN}(?P<fen>{CHINESE}) ?分钱")
def _fen(match: Match) -> Decimal:
    return signed(match, chinese_value(match["fen"]) / 100)


@_MARKED.rule(
    rf"{_SIGN}(?:{_MARK}|\b(?:{_CODE})|人民币) ?(?P<inner_minus>-)?"
    rf"(?P<amount>{CHINESE})(?:(?P<thousands>k\b)|(?<=\.\d\d)p\b)?"
)
def _mark_then_amount(match: Match) -> Decimal:
    amount = chinese_value(match["amount"]) * (1000 if match["thousands"] else 1)
    return -amount if match["inner_minus"] else signed(match, amount)


_AMOUNT = rf"(?P<amount>{ENGLISH}|{DIGITS}|\ba(?= ))"
_SMALL_UNIT = r"(?:(?:cents?|pence|penny|p)\b|¢)"
# "3 dollars 50" has cents, and "3 dollars 50 bottles" has none.
_ENDS_PRICE = r"(?![.,]\d)(?= ?(?:$|[^\w %/-])| (?:each|an?|per|for|until|till|from|on|please)\b)"


def _amount(match: Match) -> Decimal:
    return Decimal(1) if match["amount"] == "a" else english_value(match["amount"])


@_EN.rule(rf"{_SIGN}(?:{_AMOUNT} ?(?:dinars?|{_CODE})(?: and)? )?(?P<fils>\d{{1,3}}) ?fils\b")
def _fils(match: Match) -> Decimal:
    """A thousandth of a dinar."""
    return signed(match, (_amount(match) if match["amount"] else 0) + Decimal(match["fils"]) / 1000)


@_EN.rule(
    rf"{_SIGN}{_AMOUNT}(?: a)? ?(?:(?:{_MAIN_UNIT}|{_CODE})\b|{_MARK}(?! ?\d))"
    rf"(?:(?P<half> and a half\b)"
    rf"|(?: and)? (?P<cents>\d\d?|{BELOW_100})(?: ?{_SMALL_UNIT}|{_ENDS_PRICE}))?"
)
def _amount_then_unit(match: Match) -> Decimal:
    change = HALF if match["half"] else english_value(match["cents"] or "0") / 100
    return signed(match, _amount(match) + change)


@_EN.rule(rf"{_SIGN}(?!\d{{3,}}p|\d+\.\d\d ?p\b){_AMOUNT} ?{_SMALL_UNIT}")
def _cents(match: Match) -> Decimal:
    return signed(match, _amount(match) / 100)


@_EN.rule(r"\b(?:a )?(fiver|tenner)\b")
def _banknote(match: Match) -> Decimal:
    return Decimal(5 if match[1] == "fiver" else 10)
