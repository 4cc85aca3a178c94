"""Picking one of the options offered: by its label, its position, its size or a part of its name."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from storeops.dialogue.memory import Frame, SkillQuestion, SlotQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.language.mention import Candidate, Mention
from storeops.language.sizes import Size, size_in
from storeops.language.text import lower, normalise
from storeops.sdk.say import Say
from storeops.sdk.slot import Slot
from storeops.understanding import framing, mood
from storeops.understanding.hearing import Hearing

_POSITION = re.compile(
    r"(?:第|#|no\.? ?|number |option )?(\d{1,2}|[一二两三四五六七八九十]{1,2})(?:st|nd|rd|th|[个项条种款号.])?"
)
_ORDINALS = 10
_MOST_CLAUSES = 4


def read(hearing: Hearing) -> Reading | None:
    if isinstance(waiting := hearing.memory.waiting, SkillQuestion):
        return _pick_skill(hearing, waiting.frames)
    return _answered(hearing, _exactly) or _answered(hearing, _loosely) or _with_more_values(hearing)


def _with_more_values(hearing: Hearing) -> Reading | None:
    """A pick, and then a correction: "the first one, 5 cases"."""
    said = hearing.said
    cuts = [*(start for start, _ in said.clauses[1:2]), *(mention.start for mention in said.mentions[-1:])]
    for cut in filter(None, cuts) if isinstance(hearing.memory.waiting, SlotQuestion) else ():
        if picked := _answered(hearing.about(hearing.hear(said.original[:cut])), _exactly):
            frame = picked.frames[0]
            rest = framing.take(hearing.skills[frame.skill], said.part(cut, len(said.text)), free_text=False)
            if rest.is_bare("correction", "adding", f"{frame.skill}.asides"):
                return picked.model_copy(update={"frames": [framing.amended(frame, rest)]})
    return None


def _answered(hearing: Hearing, choose: Callable[[Hearing, Slot, Mention], list[Mention]]) -> Reading | None:
    waiting, frame = hearing.memory.waiting, hearing.memory.frame
    if not frame or not isinstance(waiting, SlotQuestion):
        return None
    held, slot = frame.slots.get(waiting.slot, []), hearing.skills[frame.skill].slots[waiting.slot]
    asked = next((m for m in held if m.is_ambiguous), None) or next((m for m in held if not m.is_resolved), None)
    picked = choose(hearing, slot, asked) if asked and asked.candidates else []
    if asked is None or not picked:
        return None
    at = held.index(asked)
    slots = frame.slots | {waiting.slot: slot.tidy([*held[:at], *picked, *held[at + 1 :]])}
    frames = [framing.with_slots(frame, slots, hearing.said.original, frame.unused)]
    return Reading(move=Move.REQUEST, frames=frames, continues=True)


def _exactly(hearing: Hearing, slot: Slot, asked: Mention) -> list[Mention]:
    picked = _by_position_or_label(hearing, asked.candidates)
    if not picked and slot.many and slot.mentions_per_value == 1:
        is_all = _is_just(hearing, "all") and not asked.left_out
        picked = list(asked.candidates) if is_all else _by_positions(hearing, asked.candidates)
    return [asked.resolved_to(candidate) for candidate in picked] or _by_name(hearing, asked)


def _loosely(hearing: Hearing, _: Slot, asked: Mention) -> list[Mention]:
    """Each clause may point at options, or rule some out: "not the big one, the 330ml, she's waiting"."""
    said, kept = hearing.said, list(asked.candidates)
    if len(said.clauses) > _MOST_CLAUSES or any(mood.new_request(hearing, said.part(*span)) for span in said.clauses):
        return []
    for start, end in said.clauses:
        clause = said.text[start:end]
        rest = hearing.hear(said.words["rules_out", "correction"].blank(clause))
        meant = _pointed_at(hearing.about(rest), asked)
        if not meant and rest.mentions:
            return []  # It holds some other value, which a correction can make use of.
        if meant:
            is_wanted = not said.words["rules_out"].occur_in(clause)
            kept = [candidate for candidate in kept if (candidate in meant) == is_wanted]
    return [_narrowed(asked, kept)] if 0 < len(kept) < len(asked.candidates) and not asked.left_out else []


def _pointed_at(hearing: Hearing, asked: Mention) -> list[Candidate]:
    named = [candidate for mention in _by_name(hearing, asked) for candidate in mention.meanings]
    size = size_in(hearing.said.text) if len(hearing.said.mentions) <= 1 else None
    return _by_position_or_label(hearing, asked.candidates) or named or _of_size(asked.candidates, size)


def _pick_skill(hearing: Hearing, frames: Sequence[Frame]) -> Reading | None:
    phrases, language = hearing.services.registry.phrases, hearing.memory.language or "en"
    titled = [
        Candidate(value=at, label=phrases.render(Say("skill_title"), language, f.skill)) for at, f in enumerate(frames)
    ]
    picked = _by_position_or_label(hearing, titled) or _containing(hearing, titled)
    if len(picked) != 1:
        return None
    return Reading(
        move=Move.REQUEST, frames=[frames[picked[0].value].model_copy(update={"confidence": None})], continues=True
    )


def _by_position_or_label(hearing: Hearing, candidates: Sequence[Candidate]) -> list[Candidate]:
    said = hearing.said
    if labelled := [c for c in candidates if said.text == lower(normalise(c.label))]:
        return labelled[:1]
    if len(candidates) == 1 and _is_just(hearing, "yes", "firm_yes"):
        return list(candidates)
    if _is_just(hearing, "last"):
        return [candidates[-1]]
    position = next((n for n in range(1, _ORDINALS + 1) if _is_just(hearing, f"ordinal_{n}")), 0)
    if _POSITION.fullmatch(_gist(hearing)):
        position = next((int(Decimal(m.value)) for m in said.readings if m.kind == "number"), position)
    if 1 <= position <= len(candidates):
        return [candidates[position - 1]]
    if len(candidates) == 3 and _is_just(hearing, "middle"):
        return [candidates[1]]
    sizes = [size.measure for candidate in candidates if (size := size_in(candidate.label))]
    for words, extreme in (("biggest", max), ("smallest", min)):
        if len(sizes) == len(candidates) and _is_just(hearing, words) and sizes.count(extreme(sizes)) == 1:
            return [candidates[sizes.index(extreme(sizes))]]
    return []


def _by_positions(hearing: Hearing, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Several at once: "1 and 3"."""
    parts = re.split(r"[,\0]+", hearing.said.words["and"].blank(hearing.said.text, "\0"))
    if not 1 < len(parts) <= len(candidates):
        return []
    picked = [_by_position_or_label(hearing.about(hearing.hear(part)), candidates) for part in parts]
    return [each[0] for each in picked] if all(picked) else []


def _by_name(hearing: Hearing, asked: Mention) -> list[Mention]:
    """Narrow the options by more of the name. Several may be left, which are then offered again."""
    gist, offered = _gist(hearing), [candidate.value for candidate in asked.candidates]
    if not gist:
        return []
    for words in (gist, f"{asked.text} {gist}"):
        heard = hearing.hear(words)
        named = [m for m in heard.readings if m.kind == asked.kind and (m.start, m.end) == (0, len(heard.text))]
        for mention in (mention for mention in named if not mention.is_unknown):
            kept = [c for c in mention.meanings if c.value in offered or (asked.left_out and words != gist)]
            if kept:
                return [_narrowed(asked, kept)]
    kept = _containing(hearing, asked.candidates)
    return [_narrowed(asked, kept)] if 0 < len(kept) < len(offered) and not asked.left_out else []


def _narrowed(asked: Mention, kept: Sequence[Candidate]) -> Mention:
    return asked.resolved_to(kept[0]) if len(kept) == 1 else asked.changed(candidates=tuple(kept), left_out=0)


def _containing(hearing: Hearing, candidates: Sequence[Candidate]) -> list[Candidate]:
    gist = _gist(hearing)
    if (size := size_in(gist)) and size.end - size.start == len(gist):
        return _of_size(candidates, size)
    part = re.compile(rf"(?<![\d.]){re.escape(gist)}(?![\d.])" if gist[:1].isdigit() else re.escape(gist))
    return [c for c in candidates if part.search(lower(normalise(c.label)))] if gist else []


def _gist(hearing: Hearing) -> str:
    """The message without the words that only point: "the 2L one" is "2l"."""
    words, text = hearing.said.words["pointing", "polite"], hearing.said.text
    keep = [(m.start, m.end) for m in hearing.said.mentions if m.is_name]
    bare = [text[at] if any(start <= at < end for start, end in keep) else c for at, c in enumerate(words.blank(text))]
    return " ".join("".join(bare).split()).strip(" ,.!?。")


def _is_just(hearing: Hearing, *lists: str) -> bool:
    words, text = hearing.said.words, hearing.said.text
    return words[lists].occur_in(text) and words[(*lists, "pointing", "polite")].cover(text)


def _of_size(candidates: Sequence[Candidate], size: Size | None) -> list[Candidate]:
    return [c for c in candidates if size and (own := size_in(c.label)) and own.measure == size.measure]
