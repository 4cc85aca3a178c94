"""One turn at a time in each conversation, and each request once, across threads and processes."""

import logging
import threading
import time
from weakref import WeakValueDictionary

from storeops.audit.log import Head, Kind, Log, body_of
from storeops.audit.recorder import Recorder
from storeops.core.errors import Interrupted, StorageError
from storeops.core.privacy import mask_phones
from storeops.core.reply import Reply
from storeops.core.request import Request
from storeops.core.settings import ChangeSettings
from storeops.core.telemetry import describe_turn, span
from storeops.execution.runner import Loop
from storeops.execution.tape import Tape
from storeops.runtime.recovery import Recovery
from storeops.runtime.turn import NewTurn
from storeops.storage.database import Deadlock, Disconnected, Duplicate

logger = logging.getLogger("storeops")
_POLL_SECONDS = 0.02
_BUSY = "This conversation is busy with another turn. Try again shortly."


class _Busy(Exception):
    """A change is under way in this conversation."""


class Dispatcher:
    def __init__(self, log: Log, new_turn: NewTurn, recovery: Recovery, settings: ChangeSettings) -> None:
        self.log, self.new_turn, self.recovery, self.settings = log, new_turn, recovery, settings
        # The log's compare-and-set is what keeps order. These only save threads from racing to lose it.
        self._queues: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def dispatch(self, request: Request, typed: str, loop: Loop) -> Reply:
        with self._lock:
            queue = self._queues.setdefault(request.chain, threading.Lock())
        if not queue.acquire(blocking=False):
            request = _overtaken(request)
            if not queue.acquire(timeout=self.settings.wait_seconds):
                raise StorageError(_BUSY)
        try:
            return _Dispatch(self, request, typed, loop).until_recorded()
        finally:
            queue.release()


class _Dispatch:
    def __init__(self, owner: Dispatcher, request: Request, typed: str, loop: Loop) -> None:
        self._log, self._new_turn = owner.log, owner.new_turn
        self._recovery, self._settings = owner.recovery, owner.settings
        self._request, self._typed, self._loop = request, typed, loop
        self._first_head: Head | None = None
        self._may_have_written = False
        self._lease_is_ours = False
        """The database cut this worker off, so it may finish this turn's journal without a wait."""

    def until_recorded(self) -> Reply:
        give_up, reconnected = None, False
        while True:
            try:
                return self._recorded_reply() or self._take_turn()
            except (Duplicate, Deadlock, _Busy) as lost:
                give_up = give_up or time.monotonic() + self._settings.wait_seconds
                if time.monotonic() > give_up:
                    raise self._failure(_BUSY) from None
                time.sleep(0 if isinstance(lost, Duplicate) else _POLL_SECONDS)
                self._lease_is_ours = isinstance(lost, Deadlock)
            except StorageError as error:
                # A pooled connection outlives a restart of its server, so a new one gets one try.
                if reconnected or not isinstance(error, Disconnected):
                    raise self._failure(str(error)) from error
                reconnected = self._lease_is_ours = True

    def _failure(self, cause: str) -> StorageError:
        if self._may_have_written:
            return Interrupted(f"{cause} A confirmed change was under way; `storeops recover` will finish it.")
        return StorageError(cause)

    def _recorded_reply(self) -> Reply | None:
        """The reply already given to this request id, or to this very turn by whoever finished it."""
        log, request = self._log, self._request
        first = log.first_with(request.key) if request.key else None
        if first and not _is_same(Request.model_validate(body_of(first)["request"]), request):
            self._request = request.model_copy(update={"request_id": None, "defect": "request_id_reused"})
            return None
        if not first and self._first_head is None:
            return None
        records = log.records_of(first.turn_id if first else request.turn_id)
        if not records:
            return None
        last = records[-1]
        if last.kind == Kind.TURN:
            return Reply.model_validate(body_of(last)["reply"])
        self._may_have_written = True
        head = log.head(last.chain)
        if self._lease_is_ours and (head.kind, head.turn_id) == (Kind.JOURNAL, request.turn_id):
            return self._recovery.resume(head, self._loop, tell=False)
        self._recovery.recover(last.chain, head, self._loop)
        raise _Busy

    def _take_turn(self) -> Reply:
        request = self._request
        head = self._log.head(request.chain)
        self._first_head = self._first_head or head
        if head != self._first_head:
            request = _overtaken(request)
        if head.kind == Kind.JOURNAL:
            self._recovery.recover(request.chain, head, self._loop)
            raise _Busy
        recorder = Recorder(self._log, head, self._settings.lease_seconds)
        turn = self._new_turn(request, Tape(), recorder, self._loop)
        with span("turn") as turn_span:
            try:
                finished = turn.run(head.memory, self._typed)
                turn.record(finished)
            except StorageError as error:
                # A first record whose answer was lost may be stored, and recovery would then make the change.
                may_be_claimed = isinstance(error, Disconnected) and turn.tape.holds("journal")
                self._may_have_written |= recorder.may_have_written or may_be_claimed
                raise
            reply = finished.reply
            describe_turn(
                turn_span, turn.trail.transitions, turn_id=reply.turn_id, store_id=request.store_id,
                skill=reply.skill, outcome=reply.outcome.value,
            )  # fmt: skip
        logger.info("Turn %s: %s, %s", reply.turn_id, reply.skill, reply.outcome)
        return reply


def _overtaken(request: Request) -> Request:
    return request.model_copy(update={"overtaken": True})


def _is_same(first: Request, again: Request) -> bool:
    is_same_text = mask_phones(first.text) == again.text
    return is_same_text and all(
        getattr(first, n) == getattr(again, n) for n in ("store_id", "confirmation_id", "slots", "context", "edits")
    )
