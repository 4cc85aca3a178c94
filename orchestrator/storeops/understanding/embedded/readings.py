"""The ways to read one request, each as commands, weighed by its words, its context and how well its spans fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from storeops.dialogue import commands as c
from storeops.dialogue.commands import Command, Span
from storeops.dialogue.commands.cancel import UNDO
from storeops.dialogue.commands.chat import KINDS
from storeops.dialogue.commands.pick import in_question
from storeops.dialogue.frame import Frame
from storeops.language.mention import Candidate
from storeops.language.text import is_han
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.sdk.slot import EARLIER
from storeops.sdk.slot_types import Text
from storeops.understanding.embedded.filling import Filled, Filler
from storeops.understanding.embedded.forms import FOLLOW_UP, PICK, Forms
from storeops.understanding.embedded.picking import is_numbered, pick_in
from storeops.understanding.embedded.ranker import Ranker
from storeops.understanding.embedded.sentence import UNKNOWN, Sentence
from storeops.understanding.interpreter import Hearing
from storeops.understanding.notation import BARE

_OPS: dict[str, type[c.Filling]] = {"-": c.Remove, "+": c.Add, "": c.Set}
_MOST_TRIED, _LEAST_TRIED = 4, 0.04
# What each of these does to the odds of a reading.
_EXPECTED, _SAME_AGAIN, _OUT_OF_PLACE = 3.0, 1.5, 0.02
_LEFT_OVER, _UNSUPPORTED, _UNKNOWN_NAME, _GAP = 0.6, 0.5, 0.6, 0.6
_BESIDE_AN_ANSWER, _ASKED_ANYWAY = 1, 0.3
_FREE_TEXT, _NAMES_AN_OPTION = 0.6, 0.4
_NOT_PLAIN, _A_WORD_MORE = 0.87, 0.98
"""A request that is long, has a story or leans on what went before is misread more often than its odds say."""
_FEW_WORDS, _MOST_WORDS_MORE, _A_CHARACTER = 6, 8, 0.6
_FOR_INTENT = 0.6
"""How much a doubt of the intent counts, fitted with the powers of the other doubts."""


@dataclass(frozen=True)
class Candidacy:
    intent: str
    odds: float
    commands: Sequence[Command]
    remarks: Sequence[Span] = ()
    sureness: float = 1.0
    """That its slots are rightly filled."""

    @property
    def confidence(self) -> float:
        return float(self.odds**_FOR_INTENT * self.sureness)


@dataclass
class Readings:
    ranker: Ranker
    forms: Forms
    hearing: Hearing
    sentence: Sentence
    words: str
    """The request as typed."""
    knows_asides: bool
    """Whether there were examples enough to learn when a date beside a change is only part of a story."""
    _everything: list[Span] = field(init=False)

    def __post_init__(self) -> None:
        self._everything = [Span(self.words, "", self.hearing.said.original.find(self.words))]

    @property
    def _has_focus(self) -> bool:
        return any(self.hearing.memory.focus.values())

    def weighed(self, ranking: Sequence[tuple[str, float]]) -> list[Candidacy]:
        """The likeliest first. Their odds add up to 1, less what is left to readings that were not tried."""
        odds = {intent: probability * self._expectation(intent) for intent, probability in ranking}
        stack, talk = self.hearing.stack, sum(map(len, self.sentence.stretches))
        if stack.last and not self._options():  # "The peach one" chooses among options, or else corrects.
            odds[FOLLOW_UP] = odds.get(FOLLOW_UP, 0) + _EXPECTED * dict(ranking).get(PICK, 0)
        if stack.is_open and not talk:
            odds = {FOLLOW_UP: 1.0, PICK: 1.0}
        elif stack.asked and self.sentence.things and talk <= _BESIDE_AN_ANSWER:
            odds[FOLLOW_UP] = odds.get(FOLLOW_UP, 0) + _EXPECTED
        best = sorted(odds, key=odds.__getitem__, reverse=True)
        tried = [intent for intent in best[:_MOST_TRIED] if odds[intent] >= _LEAST_TRIED * odds[best[0]]]
        found = [self.as_intent(intent, odds[intent]) for intent in tried if intent != PICK]
        found += [*self._as_pick(odds), *self._as_free_text(), *self._as_going_on(odds)]
        found = found or [Candidacy(PICK, odds[PICK], ())]
        merged: list[Candidacy] = []
        for each in sorted(found, key=lambda reading: -reading.odds):
            same = next((at for at, other in enumerate(merged) if _is_alike(other, each)), None)
            if same is None:
                merged.append(each)
            else:
                merged[same] = replace(merged[same], odds=merged[same].odds + each.odds)
        total = sum(each.odds for each in merged) + _GAP * sum(odds[intent] for intent in best if intent not in tried)
        return sorted((replace(each, odds=each.odds / total) for each in merged), key=lambda reading: -reading.odds)

    def as_intent(self, intent: str, odds: float = 1.0) -> Candidacy:
        stack = self.hearing.stack
        if intent == FOLLOW_UP:
            frames = [
                frame for frame in (stack.last, *stack.parked[:1]) if frame and frame.skill in self.forms.fillable
            ]
            readings = (self._as_follow_up(frame, odds) for frame in frames)
            return max(readings, key=lambda reading: reading.odds, default=Candidacy(intent, odds * _GAP, ()))
        if intent in self.forms.fillable:
            return self._as_request(intent, odds)
        command: Command
        if intent in stack.skills:
            command = c.Start(intent, words=self.words)
        elif intent in BARE or intent in KINDS:
            command = BARE.get(intent) or c.Chat(intent)
            odds *= _UNSUPPORTED ** sum(thing.kinds[0] not in (UNKNOWN, EARLIER) for thing in self.sentence.things)
        else:
            command = c.Unsupported(self.words, intent if intent in self.forms.requests else "")
        return Candidacy(intent, odds, [command], self._everything)

    def _expectation(self, intent: str) -> float:
        stack = self.hearing.stack
        if intent == PICK:
            return _EXPECTED if self._options() else _OUT_OF_PLACE
        if intent in (FOLLOW_UP, "more") and not (stack.last or stack.parked or stack.rivals):
            return _OUT_OF_PLACE
        if stack.last and intent == stack.last.skill and not stack.is_open:
            return _SAME_AGAIN
        is_waiting = stack.is_open or stack.parked
        expected = {FOLLOW_UP: stack.last, "cancel": is_waiting, "hold": stack.is_open, "resume": stack.parked}
        return _EXPECTED if expected.get(intent) else 1

    def _fill(self, skill: str, followed: Frame | None = None) -> Filled:
        roles, stack, original = self.forms.fillable[skill], self.hearing.stack, self.hearing.said.original
        if followed is None:
            return Filler(self.ranker, roles, self.sentence, original, has_focus=self._has_focus).fill()
        senses = frozenset(mention.sense for mention in followed.mentions if mention.sense)
        asked = stack.asked if followed is stack.last else ""
        return Filler(self.ranker, roles, self.sentence, original, True, asked, senses).fill()

    def _as_request(self, skill: str, odds: float) -> Candidacy:
        stack, roles, filled = self.hearing.stack, self.forms.fillable[skill], self._fill(skill)
        given, is_pending = filled.given[""], stack.is_open and stack.last and stack.last.skill == skill
        spans = [span for values in given.values() for value in values for span in _spans(value)]
        named = {t.start: t.kinds[0] for t in self.sentence.things if t.is_name and t.start in (s.start for s in spans)}
        if filled.mood == "negated":
            is_waiting = is_pending or (not stack.is_open and any(frame.skill == skill for frame in stack.parked))
            command = (c.Remove(skill, given) if named else c.Cancel()) if is_waiting else c.Chat("negation")
            return Candidacy(skill, odds, [command], self._everything, filled.sureness)
        if skill == UNDO and not given and stack.last and (stack.is_open or stack.last.settled_in):
            return Candidacy(skill, odds, [c.Cancel()], self._everything)
        # "Order 3" while an order is open is about that order.
        subjects = {kind for role in roles.all if role.part.carries for kind in role.part.kinds}
        has_subject = any(kind in subjects or kind == UNKNOWN or not subjects for kind in named.values())
        is_about_it = is_pending and (not has_subject or self._only_answers(given)) and not filled.mood
        if is_about_it and stack.last and (amending := self._as_follow_up(stack.last, odds)).commands:
            return amending
        gaps = [slot for slot in roles.slots.values() if slot.required and not self._is_meant(given.get(slot.name, ()))]
        odds *= _GAP ** len(gaps) * _UNKNOWN_NAME ** (UNKNOWN in named.values())
        if gaps or UNKNOWN in named.values():  # The reply will be a question, which misleads no one.
            filled.sureness **= _ASKED_ANYWAY
        if any(self.sentence.clauses) or (self._has_focus and not named):
            filled.sureness *= _NOT_PLAIN
        talk = sum(_A_CHARACTER if is_han(key) else 1 for key in self.sentence.keys if key.isalpha())
        filled.sureness *= _A_WORD_MORE ** min(max(talk - _FEW_WORDS, 0), _MOST_WORDS_MORE)
        if any(span.sense == EARLIER for span in spans):  # "Put it in, then" leaves the rest unsaid too.
            given |= {slot.name: [Span("", EARLIER, 0)] for slot in gaps if slot.carries and slot.name not in given}
        if roles.changes and not self.knows_asides:
            dates = {thing.start for thing in self.sentence.things if thing.kinds[0] == "period"}
            filled.unsupported += [span for span in filled.remarks if span.start in dates]
        if not roles.changes and not any(self.sentence.clauses):  # A bare question has no story for a sum to be in.
            sums = {thing.start for thing in self.sentence.things if thing.kinds[0] in ("money", "percent")}
            filled.unsupported += [span for span in filled.remarks if span.start in sums]
        start = c.Start(skill, given, words=self.words, asks_only=filled.mood == "question")
        return self._candidacy(skill, odds, [start], filled)

    def _only_answers(self, given: Mapping[str, Sequence[c.Value]]) -> bool:
        stack = self.hearing.stack
        if not (stack.last and stack.asked in given):
            return False
        slot = stack.skills[stack.last.skill].slots[stack.asked]
        return stack.asked not in stack.last.slots or (slot.many and not slot.fields)

    def _is_meant(self, values: Sequence[c.Value]) -> bool:
        spans = [span for value in values for span in _spans(value)]
        return any(span.sense != EARLIER or self._has_focus for span in spans)

    def _as_follow_up(self, frame: Frame, odds: float) -> Candidacy:
        filled = self._fill(frame.skill, frame)
        commands = [kind(frame.skill, filled.given[op]) for op, kind in _OPS.items() if filled.given[op]]
        if self.hearing.stack.asked and not self.sentence.stretches:  # Bare values answer what was asked.
            filled.sureness = 1
        if not commands:
            return Candidacy(FOLLOW_UP, odds * _GAP * _LEFT_OVER**filled.left_over, (), self._everything)
        return self._candidacy(FOLLOW_UP, odds, commands, filled)

    def _candidacy(self, intent: str, odds: float, commands: Sequence[Command], filled: Filled) -> Candidacy:
        odds *= _LEFT_OVER**filled.left_over * _UNSUPPORTED ** len(filled.unsupported)
        unsupported = [c.Unsupported(span.words, qualifies=True) for span in filled.unsupported]
        return Candidacy(intent, odds, [*commands, *unsupported], filled.remarks, filled.sureness)

    def _options(self) -> Sequence[Candidate]:
        stack = self.hearing.stack
        asked = in_question(stack)
        return asked.candidates if asked else [Candidate(value=at, label="") for at in range(len(stack.rivals))]

    def _as_pick(self, odds: Mapping[str, float]) -> list[Candidacy]:
        if not (options := self._options()):
            return []
        stack, sentence = self.hearing.stack, self.sentence
        chosen = self._fill(PICK).given[""]
        if not (pick := pick_in(sentence, self.words, options, chosen)):
            return []
        # "The first one, 5 cases" goes on after its pick.
        later = [t for t in sentence.things if sentence.clauses[sentence.place_of(t)] and not t.is_name]
        rest = []
        if later and stack.last and not stack.rivals and not is_numbered(sentence):
            after = replace(self, sentence=sentence.part(later[0].start, len(sentence.text)))
            rest = [x for x in after._as_follow_up(stack.last, 1).commands if isinstance(x, c.Filling)]
        likely = sum(odds.get(intent, 0) for intent in (PICK, FOLLOW_UP, OUT_OF_SCOPE))
        return [Candidacy(PICK, _EXPECTED * likely + _NAMES_AN_OPTION, [pick, *rest], self._everything)]

    def _as_going_on(self, odds: Mapping[str, float]) -> list[Candidacy]:
        """Asked which reading is meant, people often just give what the right one lacks."""
        stack, sentence = self.hearing.stack, self.sentence
        if not stack.rivals or not sentence.things or self._as_pick(odds):
            return []
        able = []
        for at, frame in enumerate(stack.rivals):
            reading = self._as_follow_up(frame, 1) if frame.skill in self.forms.fillable else None
            if reading and reading.commands and reading.odds == 1:  # It has a use for everything in the message.
                able.append(replace(reading, commands=[c.Pick((at,)), *reading.commands]))
        likely = _EXPECTED * odds.get(FOLLOW_UP, 0) if sentence.stretches else sum(odds.values()) * _EXPECTED
        return [replace(able[0], intent=PICK, odds=likely)] if len(able) == 1 else []

    def _as_free_text(self) -> list[Candidacy]:
        """Whatever answers a question for a reason is the reason, whole."""
        stack = self.hearing.stack
        if not (stack.last and isinstance(stack.skills[stack.last.skill].slots.get(stack.asked), Text)):
            return []
        return [
            Candidacy(FOLLOW_UP, _FREE_TEXT * _EXPECTED, [c.Set(stack.last.skill, {stack.asked: self._everything})])
        ]


def _spans(value: c.Value) -> Sequence[Span]:
    return [value] if isinstance(value, Span) else list(value.values())


def _is_alike(one: Candidacy, other: Candidacy) -> bool:
    return one.commands == other.commands or one.intent == other.intent == FOLLOW_UP
