"""Scores and times the readers of numbers and periods.

    python -m tests.benchmarks.expressions DATA_FOLDER [--misses]

The folder holds cases from Microsoft's Recognizers-Text specifications (MIT licence).
"""

import argparse
import json
import timeit
import unicodedata
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal, InvalidOperation
from functools import partial
from pathlib import Path

from storeops.language.expressions import find_money, find_numbers, find_periods, find_rates

READERS = {
    "find_numbers": find_numbers,
    "find_money": find_money,
    "find_rates": find_rates,
    "find_periods": partial(find_periods, today=date(2026, 3, 18)),
}
SENTENCES = {
    "no match": ["帮我查一下矿泉水还有多少库存", "how much sparkling water is in stock?"],
    "matches": ["矿泉水打八折改成三块五,到3月20号", "20% off, so $3.50 until march 20"],
}
REPEATED = ["9", "一", "1,", "1.1-", "一万", "one ", "a ", "今天到", "3月", "1 may ", "$1", "1天"]


def normalised(case):
    return unicodedata.normalize("NFKC", case["text"]).lower()


def numbers_agree(case):
    try:
        expected = [Decimal(number["value"].replace(",", "")) for number in case["values"]]
    except (InvalidOperation, AttributeError):
        return False
    return [number.value for number in find_numbers(normalised(case))] == expected


def period_agrees(case):
    """Whether one period is found, with the source's past reading."""
    today = date.fromisoformat(case["reference"][:10])
    try:
        start, end = date.fromisoformat(case["start"]), date.fromisoformat(case["end"])
    except ValueError:
        return False
    day_before = end - timedelta(1)
    ends = {True: [end], False: [day_before], None: [end, day_before]}[case["end_inclusive"]]
    if case["end_inclusive"] is False and start <= today < end:
        ends = [today]  # here a period that is still running ends today
    found = find_periods(normalised(case), today)
    return len(found) == 1 and found[0].past in [(start, last) for last in ends]


def print_scores(folder, show_misses):
    for path in sorted(folder.glob("*.jsonl")):
        groups = defaultdict(list)
        for line in path.read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            is_unclear = case.get("end_inclusive", True) is None
            groups[" (end unclear, either accepted)" if is_unclear else ""].append(case)
        agrees = numbers_agree if path.stem.startswith("number") else period_agrees
        for group, cases in sorted(groups.items()):
            misses = [case for case in cases if not agrees(case)]
            right = len(cases) - len(misses)
            print(f"{path.stem}{group}: {right}/{len(cases)} = {right / len(cases):.1%}")
            for case in misses if show_misses else []:
                print("   ", case.get("span", case["text"]))


def seconds(reader, text, calls):
    return min(timeit.repeat(partial(reader, text), number=calls, repeat=3)) / calls


def print_timings():
    for name, reader in READERS.items():
        typical = ", ".join(
            f"{kind} {max(seconds(reader, text, 100) for text in texts) * 1e6:.0f} µs"
            for kind, texts in SENTENCES.items()
        )
        worst = max(seconds(reader, piece * (2000 // len(piece)), 1) for piece in REPEATED)
        print(f"{name}: {typical}, 2,000 repetitive characters {worst * 1e3:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the cases that disagree")
    arguments = parser.parse_args()
    print_scores(arguments.folder, arguments.misses)
    print_timings()


if __name__ == "__main__":
    main()
