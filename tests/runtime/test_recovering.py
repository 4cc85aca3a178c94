"""Recovery in the background, as a long-lived host runs it."""

import threading

from storeops import StorageError


def test_it_outlives_a_failure_and_ends_with_its_block(assistant, monkeypatch, caplog):
    recover, threads, has_recovered = assistant.recover, [], threading.Event()

    def failing_once():
        threads.append(threading.current_thread())
        if len(threads) == 1:
            raise StorageError("The database is down.")
        recover()
        has_recovered.set()

    monkeypatch.setattr(assistant, "recover", failing_once)
    with assistant.recovering(every_seconds=0.01):
        assert has_recovered.wait(30)

    assert "will be tried again" in caplog.text
    assert not threads[0].is_alive()
