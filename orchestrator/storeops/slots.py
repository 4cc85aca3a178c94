"""Public: slot types, and what it takes to write one of your own."""

from storeops.language.expressions import Place, find_compounds, find_places
from storeops.language.mention import Mention, Strength
from storeops.language.sizes import find_sizes
from storeops.language.text import fold, normalise
from storeops.sdk.names import Names
from storeops.sdk.resolver import Resolver, Scene, best_of
from storeops.sdk.slot import Slot
from storeops.sdk.slot_types import Choice, Dates, Named, Period, Record, Text, WholeText, Words
from storeops.sdk.utterance import Utterance

__all__ = [
    "Choice",
    "Dates",
    "Mention",
    "Named",
    "Names",
    "Period",
    "Place",
    "Record",
    "Resolver",
    "Scene",
    "Slot",
    "Strength",
    "Text",
    "Utterance",
    "WholeText",
    "Words",
    "best_of",
    "find_compounds",
    "find_places",
    "find_sizes",
    "fold",
    "normalise",
]
