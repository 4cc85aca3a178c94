import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from storeops.core.settings.messages import NotifySettings
from storeops.messages.notifier import Message, NotSent, Throttled
from storeops.messages.outbox import Counts, Outbox

AT_ONCE = NotifySettings(backoff_seconds=1e-6, attempts=3)


class Channel:
    def __init__(self, *faults):
        self.faults, self.sent, self.delivered = list(faults), [], threading.Event()

    def reaches(self, message):
        return message.user_id != "unreachable"

    def send(self, message):
        if self.faults:
            raise self.faults.pop(0)
        self.sent.append(message.text)
        self.delivered.set()


def queued(database, channel, texts=("盘点 📦",), settings=AT_ONCE, user_id="m1"):
    outbox = Outbox(database, channel, settings)
    messages = [Message(user_id=user_id, name="M", store_id="S1", subject="s", text=text) for text in texts]
    with database.transaction() as connection:
        outbox.queue(connection, "turn", messages)
    return outbox


def test_a_message_of_a_turn_that_rolled_back_is_never_sent(database):
    outbox = Outbox(database, Channel(), AT_ONCE)
    with pytest.raises(KeyError), database.transaction() as connection:
        outbox.queue(connection, "t", [Message(user_id="u", name="U", store_id="S", subject="s", text="t")])
        raise KeyError
    assert outbox.flush() == Counts()


def test_messages_wait_until_there_is_a_channel(database):
    outbox = queued(database, None)
    outbox.wake()
    assert outbox.flush() == Counts(waiting=1)
    outbox.close()
    channel = Channel()
    assert Outbox(database, channel, AT_ONCE).flush() == Counts(sent=1)
    assert channel.sent == ["盘点 📦"]


def test_workers_that_flush_together_send_each_message_once(database):
    channel, texts = Channel(), [f"{n:03}" for n in range(120)]
    queued(database, None, texts)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: Outbox(database, channel, AT_ONCE).flush(), range(6)))
    assert sorted(channel.sent) == texts


def test_the_background_thread_retries_until_the_channel_recovers(database):
    channel = Channel(NotSent("busy"), NotSent("busy"))
    outbox = queued(database, channel)
    outbox.wake()
    assert channel.delivered.wait(30)
    outbox.close()
    assert (outbox.counts(), outbox.errors()) == (Counts(sent=1), [])
    assert "storeops-outbox" not in [thread.name for thread in threading.enumerate()]


def test_a_retry_waits_for_its_backoff(database):
    outbox = queued(database, Channel(NotSent("busy")), settings=NotifySettings(backoff_seconds=600))
    assert [outbox.flush(), outbox.flush()] == [Counts(waiting=1)] * 2


def test_a_message_that_keeps_failing_stops_and_stays_visible_without_the_exceptions_text(database, caplog):
    outbox = queued(database, Channel(*[RuntimeError("token=hunter2")] * 3))
    assert [outbox.flush().failed for _ in range(4)] == [0, 0, 1, 1]
    [(message, error)] = outbox.errors()
    assert (message.user_id, error) == ("m1", "Sending raised RuntimeError.")
    assert "hunter2" not in caplog.text


def test_a_final_refusal_and_an_unreachable_person_are_not_retried(database):
    queued(database, None, user_id="unreachable")
    assert queued(database, Channel(NotSent("gone", retry=False))).flush() == Counts(failed=2)


def test_waiting_for_a_rate_limit_costs_no_attempt(database):
    outbox = queued(database, Channel(*[Throttled(0)] * 5))
    assert [outbox.flush() for _ in range(6)][-1] == Counts(sent=1)


@pytest.mark.parametrize(("lease", "after"), [(600, Counts(waiting=1)), (1e-6, Counts(sent=1))])
def test_a_dead_workers_message_is_sent_once_its_lease_ends(database, lease, after):
    with pytest.raises(SystemExit):
        queued(database, Channel(SystemExit()), settings=NotifySettings(lease_seconds=lease)).flush()
    assert Outbox(database, Channel(), AT_ONCE).flush() == after


def test_closing_gives_queued_messages_one_attempt(database):
    outbox = queued(database, Channel(NotSent("busy")), ["first", "second"])
    outbox.close()
    assert outbox.counts() == Counts(waiting=1, sent=1)
