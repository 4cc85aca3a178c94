"""Numerals in digits and in Chinese: their patterns, their values and the words that follow them.

The cn2an library reads these too, but it takes a quarter of a second to import.
"""

import re
from decimal import Decimal

from .grammar import HAN

_DIGIT_NAMES = (*("零〇", "一壹幺", "二两兩俩贰貳", "三叁仨", "四肆"), *("五伍", "六陆陸", "七柒", "八捌", "九玖"))
_TO_DIGITS = str.maketrans(
    {name: str(digit) for digit, names in enumerate(_DIGIT_NAMES) for name in names}
    | {"点": ".", ",": "", "廿": "2十", "卅": "3十"}
    | dict(zip("拾佰仟萬億", "十百千万亿", strict=True))
)
_PLACES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_PART = re.compile(r"(?<![\d.])([\d.]*)([十百千万亿])")

NUMERAL_CHARACTERS = "".join(_DIGIT_NAMES) + "十拾廿卅"

# Packs, weights, money, time and ranks, leaving out the everyday words that start like one.
MEASURE = (
    "(?:[个個只箱瓶盒袋包件罐桶听提排支根条张片杯份套双对打板卷捆筐盘碗颗粒枚把台本串扎组盆"
    "斤克吨升米磅块角分折倍天日号周月年季岁名位家款种样类项笔单次批人层页]"
    "|元(?![气宵旦])|毛(?![巾利豆衣毯])|成(?![本人品])|[公千毫厘][斤克升米]|小时|星期|礼拜|托盘"
    "|[大小整][箱瓶盒袋包罐桶件杯])"
)

# A minus, but not the dash of a code (so-123) or of a range (3-5, 3箱-5箱).
MINUS = rf"(?:[负負]|(?<![\w%)\-])(?<!\d )(?<![\d{NUMERAL_CHARACTERS}]{HAN})[-\u2212])"

# Digits may follow a letter only where it means "times" (x3, 500mlx24) or is a word like "top".
_OUTSIDE_CODE = r"(?:(?<![a-z\d])|(?<=\bx)|(?<=[\dlg]x)|(?<=\btop)|(?<=\b(?:rmb|cny|usd|gbp|eur)))"
_INTEGER = r"(?:\d{1,3}(?:,\d{3}(?!\d)){1,6}+|\d++)"
DIGITS = rf"(?=[\d.]){_OUTSIDE_CODE}(?:{_INTEGER}(?:\.\d++)?+|(?<!\.)\.\d++)"

DIGIT = "[一二两兩三四五六七八九壹贰貳叁肆伍陆陸柒捌玖]"
_SPOKEN_DIGIT = "[零〇幺一二三四五六七八九]"
_LARGE = "[百佰千仟万萬亿億](?![克米卡瓦])"  # 千克 is a kilogram, not a thousand
_TEN = f"(?:{DIGIT}?[十拾]|[廿卅])"
_ONES = f"(?!一[共下]){DIGIT}"  # 二十一共 is "twenty, in all"
_BELOW_100 = f"(?:{_TEN}(?:(?!两){_ONES})?|{_ONES})"
_GROUP = rf"(?:{_BELOW_100}|\d{{1,4}}(?!\d))"
_FRACTION = f"(?:点{_SPOKEN_DIGIT}{{1,6}}(?!十)(?:{_LARGE})?)"
_PLACED = rf"(?:{_LARGE}){{1,2}}(?:零?{_GROUP}(?:{_LARGE}){{1,2}}){{0,8}}(?:零?{_GROUP})?"

# After digits, 百 and its kin may start a name (5百事, 2万宝路) and not multiply.
_MIXED = rf"{DIGITS}(?:(?!.(?![{NUMERAL_CHARACTERS}万多的到]|{MEASURE}){HAN}){_PLACED})?"
_SPELLED_OUT = f"(?:{_SPOKEN_DIGIT}{{3,20}}|[零〇幺]{_SPOKEN_DIGIT})(?![十百千万点])"
_WORDS = f"(?:{_BELOW_100}(?:{_PLACED})?|[零〇俩仨]){_FRACTION}?"
CHINESE = f"(?>{_MIXED}|(?=[{NUMERAL_CHARACTERS}])(?:{_SPELLED_OUT}|{_WORDS}))"


def chinese_value(numeral: str) -> Decimal:
    """The value of a match of CHINESE."""
    if "点" in numeral:
        whole, fraction = numeral.split("点")
        fraction = fraction.translate(_TO_DIGITS)
        decimals = Decimal("." + fraction.rstrip("".join(_PLACES)))
        return (chinese_value(whole) + decimals) * _PLACES.get(fraction[-1], 1)
    plain = numeral.translate(_TO_DIGITS)
    parts = _PART.findall(plain)
    if not parts:
        return Decimal(plain)
    terms: list[Decimal] = []
    for digits, name in parts:
        place = _PLACES[name]
        count = Decimal(digits or 0)
        while terms and terms[-1] < place:  # 万 multiplies all of 三千五百 before it
            count += terms.pop()
        if not count and (not digits or name == "十"):  # an unspoken one: 十五, 一千零十
            count = Decimal(1)
        terms.append(count * place)
    last = plain[plain.rindex(name) + 1 :]
    # One last digit takes the next place down: 一百二 is 120, and 一百零二 is 102.
    return sum(terms, Decimal(last or 0) * (place // 10 if len(last) == 1 else 1))
