"""Yes. Code recognises it, never a model, and only in a whole message that can mean nothing else.

A yes that is missed costs a turn, since the proposal is shown again. One that is imagined costs a wrong write.
So the lists hold whole phrases, and whatever they do not cover makes the message something else.
"""

import re
from enum import Enum, auto

from storeops.dialogue.frame import Frame
from storeops.sdk.utterance import Utterance, blanked

_YES = ("yes", "firm_yes", "soft_yes", "carry_on")
_HARMLESS = " ,.!~、。"
_PAUSES = re.compile(f"[{_HARMLESS}]+")
_ELLIPSIS = re.compile(r"[.。]{2,}")  # … has become full stops by now.
_LONGEST = 120


class Assent(Enum):
    YES = auto()
    DOUBTFUL = auto()
    """Spelt like a yes, but it may be a question, irony or a polite no."""
    NONE = auto()


def assent(said: Utterance, proposed: Frame | None) -> Assent:
    """`proposed` is the change that the last reply showed, if it showed one."""
    words, text = said.words, said.text.rstrip(_HARMLESS)
    bare = text.replace("?", " ").rstrip(_HARMLESS)
    if len(text) > _LONGEST or (proposed is None and words["carry_on"].occur_in(text)):
        return Assent.NONE
    excuse = ["excuse"] if words["firm_yes"].end(bare) else []
    is_plain = bare in words.lists["lone_yes"] or (_is_only(said, bare, *_YES, "not_yes", *excuse) and _has_a_yes(said))
    if not is_plain and not (proposed and _repeats(said, bare, proposed)):
        return Assent.NONE
    return Assent.DOUBTFUL if bare != text or _is_in_doubt(said, text, proposed) else Assent.YES


def _is_in_doubt(said: Utterance, text: str, proposed: Frame | None) -> bool:
    words, run_together = said.words, _PAUSES.sub(" ", text)
    look_alikes = ("not_yes", *_lists_for(proposed, "not_yes_to"))
    phrases = {found[0] for found in words[(*_YES, *look_alikes)].find(run_together)}
    *before, after = _ELLIPSIS.split(said.text)
    # "Fine" and "no worries" also close a matter, and with thanks or a sigh they usually do.
    is_closing = phrases <= set(words.lists["soft_yes"]) and bool(phrases) and words["closing"].occur_in(text)
    return (
        is_closing
        or any(phrase in words.lists.get(name, ()) for phrase in phrases for name in look_alikes)
        or words["unfinished"].end(text)
        or (bool(before) and _is_only(said, after))
    )


def _repeats(said: Utterance, text: str, proposed: Frame) -> bool:
    """A yes may name the job and its values again: "yes, delist it", "对，2箱". So may the job's verb alone: 订吧."""
    words, job = said.words, (f"{proposed.skill}.go_ahead", *_lists_for(proposed, "go_ahead_to"))
    if words["either_way"].occur_in(text) and not words["firm_yes"].begin(text):
        return False
    if not _has_a_yes(said):
        is_urging = words[job].occur_in(text) and _is_only(said, text, *job) and not words["told"].end(text)
        return is_urging and not proposed.words.lower().rstrip(_HARMLESS).endswith(text)  # Not the request, sent twice.
    rest = blanked(text, ((mention.start, min(mention.end, len(text))) for mention in said.mentions))
    if not _is_only(said, rest, *_YES, *job, "yes_link") or (said.mentions and words["tag_question"].end(text)):
        return False
    # Naming some of several things may mean "only those".
    held = list(proposed.mentions)
    return all(
        [m.value for m in said.of(kind)] == [m.value for m in held if m.kind == kind]
        and not any(words["more"].occur_in(m.text.lower()) for m in said.of(kind))
        for kind in {mention.kind for mention in said.mentions}
    )


def _lists_for(proposed: Frame | None, name: str) -> list[str]:
    """Those that go by what was chosen: "approve it" is a yes to an approval, and no yes to a rejection."""
    if proposed is None:
        return []
    chosen = (m.value if m.kind == "choice" else m.sense for m in proposed.mentions)
    return [f"{proposed.skill}.{name}.{value}" for value in chosen if value]


def _has_a_yes(said: Utterance) -> bool:
    """Other than inside a filler, as 对 is in 对了."""
    phrases = (found[0] for found in said.words[(*_YES, "yes_filler")].find(said.talk))
    return any(phrase in said.words.lists[name] for phrase in phrases for name in _YES)


def _is_only(said: Utterance, text: str, *lists: str) -> bool:
    return said.words[(*lists, "yes_filler")].make_up(text, _HARMLESS)
