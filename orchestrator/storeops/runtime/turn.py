"""Wiring one turn: its small parts are made here, and each handler is given those that it uses."""

import time
from contextlib import suppress
from functools import partial
from typing import Protocol

from storeops.audit.recorder import Entry, Recorder
from storeops.builtin.tools import knowledge_search
from storeops.changes.approval_requests import ApprovalRequests
from storeops.changes.commit import Committer
from storeops.changes.handing_off import Handoffs
from storeops.changes.outgoing import Outgoing
from storeops.changes.proposal import Proposals
from storeops.core.checks import Checks
from storeops.core.directory import Member, Store
from storeops.core.machine import State, Trail, Trigger
from storeops.core.release import VERSION
from storeops.core.request import Request
from storeops.dialogue.caller import Caller
from storeops.dialogue.draft import Draft
from storeops.dialogue.memory import Memory
from storeops.dialogue.remembering import NextMemory, with_unseen
from storeops.dialogue.topics import Topics
from storeops.dialogue.usage import Usage
from storeops.execution.calls import Calls
from storeops.execution.gate import Gate
from storeops.execution.permissions import Permissions
from storeops.execution.reader import Reach
from storeops.execution.runner import Loop
from storeops.execution.staff import Staff
from storeops.execution.tape import Tape
from storeops.language.text import language_of
from storeops.runtime.loop import Handler, run
from storeops.runtime.services import Services
from storeops.sdk.say import Say
from storeops.states.answer import Answering
from storeops.states.clarify import Clarify
from storeops.states.fail_handling import FailHandling
from storeops.states.init import Init
from storeops.states.intake import Intake
from storeops.states.moves import Moves
from storeops.states.requests import Requests
from storeops.states.steps import Abandoned, Finished, Next
from storeops.states.tool_executing import ToolExecuting
from storeops.states.verifying import Verifying


class NewTurn(Protocol):
    def __call__(self, request: Request, tape: Tape, recorder: Recorder | None, loop: Loop = None) -> "Turn":
        """Without a recorder, nothing is journalled: the turn is a replay."""


class Turn:
    def __init__(
        self, services: Services, request: Request, tape: Tape, recorder: Recorder | None, loop: Loop = None
    ) -> None:
        registry, settings = services.registry, services.settings
        self._started, self._recorder = time.perf_counter(), recorder
        self._skills, self._outbox, self.tape = registry.skills, services.outbox, tape
        self.trail = trail = Trail()
        self._caller = caller = Caller(request)
        self._checks = checks = Checks()
        self._topics = topics = Topics(registry.subjects)
        self._staff = staff = Staff(services.directory, registry, tape)
        usage, language = Usage(), language_of(request.text) or settings.dialogue.language
        self._draft = draft = Draft(request, registry.phrases, usage, language)
        self._outgoing = outgoing = Outgoing(draft, services.notifier)
        next_memory = NextMemory(caller, draft, topics, usage)

        permissions = Permissions(staff, registry, trail, checks)
        calls = Calls(services.tools, registry, tape, caller, usage, loop)
        reach = Reach(Gate(trail, permissions, calls, checks, usage, knowledge_search), staff, draft, topics)
        proposals = Proposals(caller, draft, topics, settings.changes.confirmation_minutes)
        approvals = ApprovalRequests(caller, staff, draft, tape, services.approvals, settings.changes.approval_hours)
        self.journal = partial(_journal, recorder, caller, draft, tape)  # A method would make each turn cyclic garbage.
        committer = Committer(caller, reach, outgoing, self.journal)
        handoffs = Handoffs(caller, staff, draft, tape, outgoing)

        dialogue = settings.dialogue
        intake = Intake(caller, permissions, services.understanding, tape, draft, usage, checks, settings)
        requests = Requests(caller, permissions, registry, draft, topics, checks, dialogue.max_values)
        moves = Moves(caller, requests, draft, next_memory, registry, dialogue)
        self._intake = intake
        self._handlers: dict[str, Handler] = {
            State.INIT: Init(intake, moves),
            State.CLARIFY: Clarify(
                caller, intake, moves, proposals, permissions, registry, trail, checks, draft, next_memory
            ),
            State.TOOL_EXECUTING: ToolExecuting(caller, reach),
            State.VERIFYING: Verifying(
                requests, moves, proposals, approvals, committer, draft, checks, dialogue.sure_confidence
            ),
            State.ANSWER: Answering(outgoing, next_memory),
            State.FAIL_HANDLING: FailHandling(request.turn_id, handoffs, draft, usage, checks, next_memory),
        }

    def run(self, stored_memory: str, typed: str) -> Finished:
        return run(self.trail, self._handlers, lambda: self._intake.admit(stored_memory, typed))

    def abandon(self, stored_memory: str) -> Finished:
        """Hand an interrupted change to a person, whether or not its user still works here."""
        user_id, store_id = self._caller.request.user_id, self._caller.request.store_id
        has_left = Member(user_id=user_id, name=user_id, role="", store=Store(id=store_id, name=store_id))
        self._caller.admit(self._staff.member(user_id, store_id) or has_left)
        with suppress(ValueError):  # The ticket should quote the request, and not its "yes".
            frame = Memory.model_validate_json(stored_memory).frame
            self._draft.frame = frame if frame and frame.skill in self._skills else None
        say = Say("cannot_resume")
        return run(self.trail, self._handlers, lambda: Next(Trigger.FAIL, say.key, Abandoned(say)))

    def tell_later(self, finished: Finished) -> Finished:
        """Nobody is waiting for this reply, so send it as a message and open the next one with it."""
        text = finished.reply.text
        self._outgoing.notify(self._caller.member, Say("recovered_subject"), Say("recovered", reply=text))
        return finished._replace(memory=with_unseen(finished.memory, text))

    def record(self, finished: Finished) -> None:
        assert self._recorder is not None
        request, messages, effects = self._caller.request, self._outgoing.messages, self._outgoing.effects
        if messages:
            effects = [*effects, lambda connection: self._outbox.queue(connection, request.turn_id, messages)]
        entry = Entry(
            request=request,
            events=self.tape.events,
            transitions=self.trail.transitions,
            checks=self._checks,
            reply=finished.reply,
            secrets=sorted(self._topics.secrets),
            release=VERSION,
            milliseconds=round((time.perf_counter() - self._started) * 1000, 2),
        )
        if self._outgoing.history_digest:
            entry["history_digest"] = self._outgoing.history_digest
        memory = finished.memory.model_dump_json(exclude_defaults=True)
        self._recorder.finish(entry, memory, self._topics.subjects, effects)
        if messages:
            self._outbox.wake()


def _journal(recorder: Recorder | None, caller: Caller, draft: Draft, tape: Tape, step_seconds: float) -> None:
    if recorder:
        recorder.journal(caller.request, draft.frame.skill if draft.frame else None, tape.events, step_seconds)
