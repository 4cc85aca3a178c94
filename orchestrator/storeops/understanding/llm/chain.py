"""Who reads a message: the embedded interpreter if it is plain, a model, its backup, the embedded one."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from storeops.core.settings import Settings
from storeops.dialogue import commands as c
from storeops.dialogue.commands.clarify import as_reading
from storeops.sdk.classifier import Classification
from storeops.sdk.registry import Registry
from storeops.understanding.interpreter import Hearing, Interpretation
from storeops.understanding.llm.aliases import Aliases
from storeops.understanding.llm.answers import read_commands
from storeops.understanding.llm.meter import Meter
from storeops.understanding.llm.models import Models, reason_for
from storeops.understanding.llm.prompt import Prompt, command_prompt, offered_by

if TYPE_CHECKING:
    from storeops.understanding.embedded.interpreter import EmbeddedInterpreter


class Chain:
    def __init__(self, settings: Settings, registry: Registry, embedded: Callable[[], "EmbeddedInterpreter"]) -> None:
        self.models, self._embedded, self._all = Models(settings), embedded, offered_by(registry)
        self._settings, self._cascade = settings.llm, settings.classifier != "llm"

    def interpret(self, hearing: Hearing) -> Interpretation:
        """Never raises: when nothing can answer, the result has an `error`."""
        meter = Meter(hearing.memory.tokens)
        heard = self._first_answer(hearing, meter)
        heard = heard or Interpretation([], Classification(intent=None, confidence=0, error=meter.steps_down[-1]))
        spent = {"calls": tuple(meter.calls), "steps_down": tuple(meter.steps_down)}
        return replace(heard, by=heard.by.model_copy(update=spent))

    def close(self) -> None:
        self.models.close()

    def _first_answer(self, hearing: Hearing, meter: Meter) -> Interpretation | None:
        guess = self._guess(hearing, meter) if self._cascade else None
        if guess:
            if guess.is_plain and (guess.by.intent is None or guess.by.confidence >= self._settings.cascade_confidence):
                return guess
            meter.steps_down.append(f"embedded: Not a plain question that it is sure of ({guess.by.confidence:.2f}).")
        aliases, skills = Aliases(self._prompt(hearing)), hearing.stack.skills
        if answer := self.models.ask(aliases.prompt, lambda text: read_commands(aliases.restored(text), skills), meter):
            source, (commands, remarks) = answer
            intent = next((command.skill for command in commands if isinstance(command, c.Start)), None)
            commands = [self._filled_in(hearing, command) for command in commands]
            return Interpretation(commands, Classification(intent=intent, source=source), remarks)
        if not self._settings.embedded_fallback:
            return None
        return guess if self._cascade else self._guess(hearing, meter)

    def _guess(self, hearing: Hearing, meter: Meter) -> Interpretation | None:
        try:
            return self._embedded().interpret(hearing)
        except Exception as error:
            meter.steps_down.append(f"embedded: {reason_for(error)}")
            return None

    def _filled_in(self, hearing: Hearing, command: c.Command) -> c.Command:
        """A model that cannot choose names only skills, and each button should say what would be done."""
        if not isinstance(command, c.Clarify):
            return command
        return c.Clarify(tuple(self._reading(hearing, start) for start in command.readings))

    def _reading(self, hearing: Hearing, bare: c.Start) -> c.Start:
        first, *beside = self._embedded().as_skill(hearing, bare.skill)[0]
        return as_reading(first, beside) if isinstance(first, c.Start) else bare

    def _prompt(self, hearing: Hearing) -> Prompt:
        """With every skill or, of too many: the likeliest, those under way, and those that cannot be ranked."""
        prompt, room = command_prompt(hearing, self._all), self.models.room
        if len(self._all.skills) <= self._settings.max_skills and prompt.tokens <= room:
            return prompt
        try:
            ranked = [name for name, _ in self._embedded().rank(hearing.said.pattern) if name in hearing.stack.skills]
        except Exception:  # A long prompt is better than none.
            return prompt
        under_way = {frame.skill for frame in (hearing.stack.last, *hearing.stack.parked) if frame}
        for length in range(self._settings.shortlist, 0, -1):
            unlikely = set(ranked[length:]) - under_way
            shortlist = tuple(intent for intent in self._all.skills if intent.name not in unlikely)
            if (prompt := command_prompt(hearing, self._all, shortlist)).tokens <= room:
                break
        return prompt
