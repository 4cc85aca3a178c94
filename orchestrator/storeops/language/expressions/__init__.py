"""Readers of numbers, money, rates and periods in Chinese and English.

Each takes NFKC-normalised, lower-cased text and returns what it finds in text order, without
overlaps. Two readers may claim the same characters (the 3 of "3月"): the caller chooses.
"""

from .money import find_money
from .numbers import Number, find_numbers
from .periods import Dates, find_periods
from .rates import Rate, find_rates

__all__ = ["Dates", "Number", "Rate", "find_money", "find_numbers", "find_periods", "find_rates"]
