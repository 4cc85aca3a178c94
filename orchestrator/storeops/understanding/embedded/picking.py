"""Reading a message as a choice among options."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from storeops.dialogue.commands import Pick, Span, Value
from storeops.language.expressions import find_places
from storeops.language.labels import named_by
from storeops.language.mention import Candidate
from storeops.understanding.embedded.sentence import Sentence
from storeops.understanding.notation import places_in


def pick_in(
    sentence: Sentence, words: str, options: Sequence[Candidate], chosen: Mapping[str, Sequence[Value]]
) -> Pick | None:
    """By place, else by part of a name, else by what the form for picks has `chosen`. None if no option is meant."""
    places = find_places(sentence.text)
    pointed = sentence.text[places[0].start : places[-1].end] if places else words * is_numbered(sentence)
    which = cast(Any, next((span.words for span in chosen.get("which", ()) if isinstance(span, Span)), ""))
    if named_by(words, options):
        by_words = Pick(which="all", but=words) if "but" in chosen else Pick(name=words)
    else:
        by_words = Pick(which="" if sentence.things else which)
    return next((pick for pick in (Pick(places_in(pointed)), by_words) if pick.of(options)), None)


def is_numbered(sentence: Sentence) -> bool:
    """Whether it is no more than bare numbers and what joins them."""
    things = sentence.things
    return bool(things) and all(t.kinds[0] == "number" for t in things) and len(sentence.keys) <= 2 * len(things)
