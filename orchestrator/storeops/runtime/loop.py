"""The loop: run the handler of the state that the machine is in, and fire the trigger that it returns."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from storeops.core.errors import StorageError
from storeops.core.machine import State, Trail, Trigger
from storeops.execution.stop import Stop
from storeops.states.steps import Abandoned, Crash, Finished, Incoming, Next

Handler = Callable[[Any], Next | Finished]


def run(trail: Trail, handlers: Mapping[str, Handler], begin: Callable[[], Incoming | Next]) -> Finished:
    """`begin` admits the user, and says in which state their conversation was left."""
    work: Callable[[], Incoming | Next | Finished] = begin
    value: object = None
    while True:
        try:
            match step := work():
                case Finished():
                    return step
                case Incoming():
                    trail.start_in(step.state)
                    value = step
                case Next():
                    value = _take(trail, step)
        except Stop as stop:
            value = _take(trail, Next(Trigger.FAIL, stop.say.key, stop))
        except StorageError:
            raise  # No log, no reply.
        except Exception as error:
            if isinstance(value, Crash | Abandoned):
                raise  # There is no plainer thing left to say.
            value = _take(trail, Next(Trigger.FAIL, "failed", Crash(error)))
        work = partial(handlers[trail.state], value)


def _take(trail: Trail, step: Next) -> object:
    # After a tool's last attempt, the gate has already taken the machine to FAIL_HANDLING.
    if not (step.trigger is Trigger.FAIL and trail.state == State.FAIL_HANDLING):
        trail.fire(step.trigger, step.reason)
    return step.value
