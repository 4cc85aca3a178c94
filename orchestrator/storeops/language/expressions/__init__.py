"""Readers of numbers, money, rates, periods and places in Chinese and English.

Each takes normalised, folded text and returns what it finds in text order, without
overlaps. Two readers may claim the same characters (the 3 of "3月"): the caller chooses.
"""

from .compounds import find_compounds
from .money import find_money
from .numbers import Number, find_numbers
from .period_spans import read_period
from .periods import Dates, find_periods
from .places import Place, find_places
from .rates import Rate, find_rates
from .spoken_money import read_spoken_price

__all__ = [
    "Dates", "Number", "Place", "Rate", "find_compounds", "find_money", "find_numbers", "find_periods", "find_places",
    "find_rates", "read_period", "read_spoken_price",
]  # fmt: skip
