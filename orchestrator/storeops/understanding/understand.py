"""From a message to its meaning: find, interpret, apply, account. Read this first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from storeops.core.directory import Directory, Member
from storeops.core.privacy import mask_phones
from storeops.core.request import Request
from storeops.core.settings import Settings
from storeops.dialogue import account, reducer
from storeops.dialogue import commands as c
from storeops.dialogue.commands import Command, Unsupported
from storeops.dialogue.commands.pick import in_question
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import Memory, Pending, SkillQuestion, SlotQuestion
from storeops.dialogue.reading import Move, Reading
from storeops.dialogue.stack import Stack
from storeops.dialogue.stored import fitted
from storeops.language.mention import Mention, Strength
from storeops.language.text import fold, language_of, normalise
from storeops.sdk.classifier import Classification
from storeops.sdk.registry import Registry
from storeops.understanding import adapter, line_edits, lists
from storeops.understanding.finding import Finder, nobody_in
from storeops.understanding.guard import is_injection
from storeops.understanding.interpreter import DOCUMENTS, Hearing, Interpretation
from storeops.understanding.interpreters import Interpreters
from storeops.understanding.notation import Malformed, read_command, write_command
from storeops.understanding.other_sizes import with_other_sizes
from storeops.understanding.resolving import Resolution
from storeops.understanding.yes import Assent, assent

_MENTIONS_PER_VALUE = 2


class Understanding:
    """All that the rest of the engine asks about wording."""

    def __init__(
        self,
        registry: Registry,
        settings: Settings,
        directory: Directory,
        interpreters: Interpreters,
        keep_prompt: Callable[[str], str],
    ) -> None:
        self.registry, self._settings, self._directory = registry, settings, directory
        self.interpreters, self._keep_prompt = interpreters, keep_prompt

    def is_injection(self, text: str) -> bool:
        return is_injection(text, self.registry.phrases.words)

    def finder(self, member: Member, now: datetime) -> Finder:
        return Finder(self.registry, self._settings, self.interpreters.vocabulary, member, now)

    def masked(self, typed: str, member: Member, now: datetime) -> str:
        """The text without its phone numbers, sparing digits that are an id in this store."""

        def is_id(digits: str) -> bool:
            mentions = self.finder(member, now).find(digits).mentions
            return any(m.is_resolved and m.strength is Strength.EXACT and m.text == digits for m in mentions)

        return mask_phones(typed, is_id)

    def hearing_of(self, text: str, store_id: str | None, now: datetime) -> Hearing:
        """A text outside any turn or conversation."""
        nobody = nobody_in(self._directory, store_id)
        return self._hearing(mask_phones(text), self.finder(nobody, now.astimezone(nobody.store.zone)), Memory())

    def intent_of(self, text: str, store_id: str | None, now: datetime) -> str | None:
        commands = self.interpreters.main.interpret(self.hearing_of(text, store_id, now)).commands
        starts = [
            s for x in commands for s in (x.readings if isinstance(x, c.Clarify) else [x]) if isinstance(s, c.Start)
        ]
        return starts[0].skill if starts else None

    def read(self, request: Request, member: Member, now: datetime, memory: Memory) -> Reading:
        hearing = self._hearing(
            "" if request.skill or request.edits else request.text, self.finder(member, now), memory
        )
        said = hearing.said
        # Names are in whatever language the catalogue has them, so the words around them decide.
        around = " ".join([said.talk, *(mention.text for mention in said.mentions if not mention.is_name)])
        # The names of a skill and its slots are English whoever asks.
        shown = "" if request.skill and request.text.isascii() else said.text or request.text
        language = language_of(around) or request.language or memory.language or language_of(shown)
        reading = self._meaning(request, hearing, member)
        return reading.model_copy(update={"language": language or self._settings.dialogue.language})

    def _hearing(self, text: str, finder: Finder, memory: Memory) -> Hearing:
        skills, waiting = self.registry.skills, memory.waiting

        def usable(frames: Sequence[Frame | None]) -> tuple[Frame, ...]:
            return tuple(fitted(frame, skills[frame.skill]) for frame in frames if frame and frame.skill in skills)

        last = next(iter(usable([memory.frame])), None)
        said = with_other_sizes(finder.find(text), last, finder)
        stack = Stack(
            skills,
            " ".join(said.original.split()),
            last,
            is_open=last is not None and waiting is not None and not isinstance(waiting, SkillQuestion),
            asked=waiting.slot if isinstance(waiting, SlotQuestion) else "",
            rivals=usable(waiting.frames) if isinstance(waiting, SkillQuestion) else (),
            parked=usable(memory.parked),
        )
        return Hearing(said, stack, memory, finder)

    def _meaning(self, request: Request, hearing: Hearing, member: Member) -> Reading:
        """What code alone can read comes first, and only then an interpreter."""
        said, stack, memory = hearing.said, hearing.stack, hearing.memory
        pressed = next((b.command for b in memory.buttons if fold(normalise(b.label)) == said.text), None)
        try:
            on_screen = _on_screen(request, hearing)
            if request.edits:
                return self._edited(request, hearing)
            if request.skill in self.registry.declined:
                return self._applied(hearing, [Unsupported(request.skill, request.skill)])
            if request.skill or pressed:
                written = pressed or {"do": "start", "skill": request.skill, "slots": request.slots}
                hearing = replace(hearing, stack=replace(stack, words=stack.words or request.text))
                resolution = Resolution(hearing, on_screen, is_typed=False)
                return self._applied(hearing, [resolution.of(each) for each in read_command(written, stack.skills)])
        except Malformed as error:
            return _unapplied(Move.MALFORMED, stack.set_aside(), declined=[error.name or str(error)])
        if not said.text and request.confirmation_id is not None:
            return _unapplied(Move.YES, stack)
        if len(said.mentions) > _MENTIONS_PER_VALUE * self._settings.dialogue.max_values + 20:
            return _unapplied(Move.TOO_MUCH, stack.set_aside())
        agreed = assent(said, stack.last if isinstance(memory.waiting, Pending) and stack.is_open else None)
        asked = in_question(stack)
        options = [candidate.label for candidate in asked.candidates] if asked else [""] * len(stack.rivals)
        if agreed is Assent.YES and len(options) == 1:
            return self._applied(hearing, [c.Pick((0,))])
        if agreed is Assent.DOUBTFUL and stack.is_open:
            return self._applied(hearing, [c.Resume()])
        if agreed is not Assent.NONE:
            return _unapplied(Move.YES, stack, pattern=said.pattern)
        if chosen := [at for at, label in enumerate(options) if fold(normalise(label)) == said.text]:
            return self._applied(hearing, [c.Pick((chosen[0],))])
        return self._interpreted(hearing, Resolution(hearing, on_screen), member)

    def _edited(self, request: Request, hearing: Hearing) -> Reading:
        stack, pending = hearing.stack, hearing.memory.waiting
        if not (isinstance(pending, Pending) and stack.last and request.last_shown in (None, pending.id)):
            move, frames = (Move.OUTDATED, [stack.last]) if stack.last and stack.is_open else (Move.TOO_LATE, [])
            return _unapplied(move, stack, frames=frames)
        command, words = line_edits.command_for(stack.skills[stack.last.skill], pending, request.edits)
        hearing = replace(hearing, stack=replace(stack, words=words))
        return self._applied(hearing, [Resolution(hearing, is_typed=False).of(command)])

    def _interpreted(self, hearing: Hearing, resolution: Resolution, member: Member) -> Reading:
        heard = lists.interpret(hearing, self.interpreters.main.interpret)
        offered = [button.command for button in hearing.memory.buttons if button.command["do"] != "pick"]
        if list(heard.commands) == [c.Resume()] and len(offered) == 1 and not hearing.stack.is_open:
            heard = replace(heard, commands=list(read_command(offered[0], hearing.stack.skills)))  # "Go on then."
            resolution = Resolution(hearing, is_typed=False)
            resolution.accounted.append((0, len(hearing.said.text)))
        commands = adapter.adapted(list(map(resolution.of, heard.commands)), hearing, resolution.accounted)
        for remark in heard.remarks:
            resolution.account_for(remark)
        if any(isinstance(command, c.Filling) for command in commands):
            missed = account.unused(hearing.said.mentions, resolution.accounted)
            commands += [c.Unsupported(mention.text, qualifies=True) for mention in missed]
        commands = account.without_today(commands, hearing.stack.skills, hearing.said.mentions, hearing.finder.today)
        reading = self._applied(
            replace(hearing, stack=hearing.stack.set_aside()) if heard.by.error else hearing, commands
        )
        is_refused = bool(heard.by.calls) and not heard.by.calls[-1].completion_tokens
        return reading.model_copy(
            update={
                "frames": [frame.changed(is_withheld=True) for frame in reading.frames]
                if is_refused
                else reading.frames,
                "move": Move.NO_CLASSIFIER if heard.by.error else reading.move,
                "pattern": heard.pattern or hearing.said.pattern,
                "classifications": [self._for_the_log(heard.by)],
                "document_question": self._document_question(hearing, heard, reading, member),
            }
        )

    def _applied(self, hearing: Hearing, commands: Sequence[Command]) -> Reading:
        before = hearing.stack
        after = reducer.apply(before, commands)
        is_new = any(isinstance(command, c.Start | c.Chat | c.Clarify) for command in commands)
        frames = after.due or after.rivals or ([before.last] if before.last and after.is_open else [])
        return Reading(
            move=after.move,
            frames=list(frames),
            continues=not is_new and not after.declined,
            declined=[words for words, _ in after.declined],
            topics=[topic if topic in self.registry.declined else "" for _, topic in after.declined],
            named=self._worth_remembering(hearing) if after.move in (Move.OUT_OF_SCOPE, Move.CLOSE_CALL) else [],
            parked=list(after.parked),
            dropped=list(after.dropped),
            commands=list(map(write_command, commands)),
        )

    def _worth_remembering(self, hearing: Hearing) -> list[Mention]:
        slots = (slot for skill in hearing.stack.skills.values() for slot in skill.slots.values())
        carried = {kind for slot in slots for part in slot.parts if part.carries for kind in part.kinds}
        return [m for m in hearing.said.mentions if m.kind in carried and m.is_resolved and not m.is_guess]

    def _document_question(
        self, hearing: Hearing, heard: Interpretation, reading: Reading, member: Member
    ) -> Frame | None:
        is_asked = any(frame.skill == DOCUMENTS for frame in reading.frames) and reading.move is Move.REQUEST
        may_search = self.registry.skills[DOCUMENTS].permission in member.permissions
        if not heard.may_ask_documents or is_asked or not may_search or reading.continues:
            return None
        words = hearing.stack.words
        return Frame(skill=DOCUMENTS, words=words, slots={"question": [Mention(kind="text", text=words, value=words)]})

    def _for_the_log(self, by: Classification) -> Classification:
        calls = tuple(call.model_copy(update={"system": self._keep_prompt(call.system)}) for call in by.calls)
        return by.model_copy(update={"calls": calls}) if calls else by


def _unapplied(move: Move, stack: Stack, **fields: Any) -> Reading:
    """Of a message that comes to no command."""
    return Reading(move=move, continues=True, parked=list(stack.parked), **fields)


def _on_screen(request: Request, hearing: Hearing) -> dict[str, list[Mention]]:
    shown = {}
    for kind, value in request.context.items():
        found = [hearing.finder.resolve(str(each), (kind,)) for each in (value if isinstance(value, list) else [value])]
        if not any(kind in skill.kinds for skill in hearing.stack.skills.values()):
            raise Malformed("No skill takes such a thing.", kind)
        shown[kind] = [mention or Mention(kind=kind, text=str(value)) for mention in found]
    return shown
