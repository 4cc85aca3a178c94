"""What every turn passes first, wherever it starts: permission, the input guard, and only then understanding."""

from dataclasses import dataclass

from pydantic import ValidationError

from storeops.core.checks import Checks
from storeops.core.machine import State
from storeops.core.reply import Outcome
from storeops.core.settings import Settings
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft
from storeops.dialogue.reading import Move, Reading
from storeops.dialogue.remembering import recall
from storeops.dialogue.usage import Usage
from storeops.execution.permissions import Permissions
from storeops.execution.stop import Stop
from storeops.execution.tape import Tape
from storeops.sdk.say import Say
from storeops.states.steps import Incoming
from storeops.understanding.understand import Understanding


@dataclass(slots=True)
class Intake:
    caller: Caller
    permissions: Permissions
    understanding: Understanding
    tape: Tape
    draft: Draft
    usage: Usage
    checks: Checks
    settings: Settings

    def admit(self, stored_memory: str, typed: str) -> Incoming:
        caller = self.caller
        caller.typed = "" if caller.request.defect else typed
        caller.admit(self.permissions.admit(caller.request.user_id, caller.request.store_id))
        self.draft.currency = caller.member.store.currency
        try:
            caller.memory = recall(stored_memory, caller.now, self.settings)
        except ValidationError:
            raise Stop(Outcome.FAILED, Say("memory_unreadable")) from None
        self.draft.parked = caller.memory.parked
        if caller.memory.unseen:
            self.draft.say_before(Say("recovered", reply=caller.memory.unseen))
        return Incoming(State.CLARIFY if caller.memory.waiting else State.INIT, typed)

    def read(self, incoming: Incoming) -> Reading:
        self._guard()
        reading = self.tape.observe("reading", Reading, lambda: self._understand(incoming.typed))
        self.draft.language = reading.language
        self.usage.model_calls += [call for found in reading.classifications for call in found.calls]
        self.draft.parked = reading.parked
        if reading.dropped and reading.move is not Move.WITHDRAW:
            self.draft.say_before(Say("proposal_dropped", requests=reading.dropped))
        return reading

    def _guard(self) -> None:
        request = self.caller.request
        if defect := request.defect:
            raise Stop(Outcome.FAILED, Say(defect, limit=self.settings.dialogue.max_text_length), error=defect)
        if not self.checks.note("input guard", not self.understanding.is_injection(request.text)):
            raise Stop(Outcome.DENIED, Say("blocked"))

    def _understand(self, typed: str) -> Reading:
        caller = self.caller
        if typed != caller.request.text:  # What was masked as a phone number may be an id in this store.
            text = self.understanding.masked(typed, caller.member, caller.now)
            caller.request = caller.request.model_copy(update={"text": text})
        return self.understanding.read(caller.request, caller.member, caller.now, caller.memory)
