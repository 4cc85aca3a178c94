"""The log stays whole under many writers, a new key, and pruning."""

from concurrent.futures import ThreadPoolExecutor, wait
from datetime import UTC, datetime

import pytest

from storeops import ConfigurationError, Settings
from storeops.audit import paging, upkeep
from storeops.storage.tables import history, log, log_subjects
from tests.audit_logs import KEY, contents, keyed, run, work_a_day
from tests.processes import at_once
from tests.stores import open_demo, open_store, talk
from tests.workbench import Killed, Ledger, Then, bench, confirm, end_leases, posting_to, reading, say

LOOK = reading(lambda _: 1)


def verdict(url, settings, checkpoint=None):
    with bench(LOOK, url=url, settings=settings) as assistant:
        return assistant.audit.verify(checkpoint)


def look(url, settings):
    with bench(LOOK, url=url, settings=settings) as assistant:
        say(assistant, "look")
        return assistant.audit.checkpoint()


def test_sixteen_processes_leave_a_log_that_verifies(database_url):
    def writer(number):
        def write(together):
            with bench(LOOK, posting_to("a"), backend=Ledger(), url=database_url, settings=keyed()) as assistant:
                together.wait()
                ids = [say(assistant, "look", conversation=name).turn_id for name in ("shared", str(number)) * 2]
                ids.append(confirm(assistant, conversation=str(number)).turn_id)
                return [*ids, assistant.log_event("shift", {"number": number})]

        return write

    look(database_url, keyed())
    written = {turn_id for ids in at_once(map(writer, range(16))) for turn_id in ids}
    with bench(LOOK, url=database_url, settings=keyed()) as assistant:
        assert assistant.audit.verify().ok
        assert len(written) == 16 * 6
        assert written < {turn.turn_id for turn in assistant.audit.search(limit=1000).items}
        assert sorted(head.length for head in assistant.audit.checkpoint().heads.values())[-2:] == [16, 32]


def test_the_log_verifies_while_sixteen_threads_write_to_it(database_url, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_ROWS", 7)
    with open_demo(database_url, settings=keyed()) as assistant, ThreadPoolExecutor(16) as threads:
        assistant.warm_up()
        # A product each, since an order placed meanwhile for the same one has the proposal shown again.
        scripts = [["D004还有多少库存", f"D{n + 1:03}补货24", "确认"] for n in range(16)]
        writers = [threads.submit(talk, assistant, *texts, conversation=texts[1]) for texts in scripts]
        while wait(writers, 0.2).not_done:
            assert assistant.audit.verify(assistant.audit.checkpoint()).problem is None
        assert {writer.result().outcome for writer in writers} == {"done"}
        assert assistant.audit.verify().ok


def test_a_key_can_be_rotated_within_a_conversation(sqlite_url):
    earlier = look(sqlite_url, keyed("first"))
    look(sqlite_url, keyed("second"))
    look(sqlite_url, keyed("third"))
    assert verdict(sqlite_url, keyed("third", old="first, second"), earlier).ok
    assert verdict(sqlite_url, keyed("third", old="first")).problem.startswith("Record 2 ")
    assert "STOREOPS_AUDIT_OLD_KEYS" in verdict(sqlite_url, keyed("third")).problem
    assert "STOREOPS_AUDIT_KEY" in verdict(sqlite_url, Settings()).problem


def test_an_old_key_can_be_retired_once_its_records_are_pruned(sqlite_url):
    with bench(LOOK, url=sqlite_url, settings=keyed("first")) as assistant:
        say(assistant, "look")
        assistant.audit.prune(datetime.now(UTC))
    with bench(LOOK, url=sqlite_url, settings=keyed("second", old="first")) as assistant:
        assistant.audit.prune(datetime.now(UTC))
    assert verdict(sqlite_url, keyed("second")).ok


def test_the_key_is_nowhere_in_the_database(demo_url):
    with open_store(demo_url, settings=keyed()) as assistant:
        work_a_day(assistant)
        assert KEY not in str(contents(assistant)) + assistant.audit.checkpoint().model_dump_json()


def test_without_a_key_verify_says_what_it_cannot_prove(sqlite_url):
    found = verdict(sqlite_url, Settings(), look(sqlite_url, Settings()))
    assert (found.ok, found.keyed) == (True, False)
    assert "recomputed" in found.caveats[0]


def test_turns_logged_without_a_key_must_be_sealed_once_there_is_one(database_url):
    with bench(posting_to("a"), backend=Ledger(), url=database_url) as assistant:
        say(assistant, "move")
        with pytest.raises(ConfigurationError, match="needs a key"):
            assistant.audit.seal()
    with bench(posting_to("a"), backend=Ledger(), url=database_url, settings=keyed()) as assistant:
        assert "audit seal" in assistant.audit.verify().problem
        assert (assistant.audit.seal(), assistant.audit.seal()) == (1, 0)
        reply = say(assistant, "yes")
        assert reply.outcome == "done"
        assert assistant.audit.verify().ok
        assert assistant.audit.replay(reply.turn_id).same


def test_an_import_from_before_the_key_only_earns_a_caveat(demo_url):
    with open_store(demo_url, settings=keyed()) as assistant:
        talk(assistant, "D004还有多少库存")
        found = assistant.audit.verify(assistant.audit.checkpoint())
        assert found.ok
        assert "audit seal" in found.caveats[0]
    with open_store(demo_url) as keyless:
        keyless.log_event("import", {})
    assert not verdict(demo_url, keyed()).ok


def test_pruning_removes_old_turns_and_the_rest_still_verifies(database_url, monkeypatch):
    monkeypatch.setattr(upkeep, "PAGE_ROWS", 2)
    with open_demo(database_url, settings=keyed()) as assistant:
        audit, day = assistant.audit, work_a_day(assistant)
        earlier, cutoff, logged = audit.checkpoint(), datetime.now(UTC), audit.verify().records
        kept = talk(assistant, "D007还有多少库存", conversation="manager's day")

        assert (audit.prune(cutoff), audit.prune(cutoff)) == (logged, 0)
        assert [turn.skill for turn in audit.search().items] == ["audit_pruned", kept.skill]
        assert audit.show(day.low.turn_id) is audit.show(day.change.turn_id) is None
        left = contents(assistant, [log, log_subjects, history])
        assert "报损" not in str(left)
        assert ([row["turn_id"] for row in left[log_subjects]], left[history]) == ([kept.turn_id], [])

        after = talk(assistant, "D007还有多少库存", user="clerk", conversation="clerk's day")
        assert audit.replay(kept.turn_id).same
        assert audit.replay(after.turn_id).same
        found = audit.verify(earlier)
        assert found.ok
        assert f"Records pruned: {logged}," in found.caveats[0]


@pytest.mark.parametrize(
    "alteration",
    [log.delete(), log.update().values(seq=log.c.seq - 1), log.update().values(memory='{"misses":2}')],
    ids=["removed", "renumbered", "edited"],
)
def test_an_altered_tombstone_is_caught(database_url, alteration):
    with bench(LOOK, url=database_url, settings=keyed()) as assistant:
        *_, last = [say(assistant, "look") for _ in range(3)]
        assert assistant.audit.prune(assistant.audit.show(last.turn_id).at) == 2
        run(assistant, alteration.where(log.c.kind == "tombstone"))
        assert not assistant.audit.verify().ok


def test_pruning_spares_a_change_under_way_and_never_parts_a_turn_from_its_journal():
    with bench(posting_to("ab"), backend=Ledger(Then.KILLED_AFTER), settings=keyed()) as assistant:
        with pytest.raises(Killed):
            confirm(assistant)
        cutoff = datetime.now(UTC)
        assert assistant.audit.prune(cutoff) == 0
        end_leases(assistant)
        (reply,) = assistant.recover()
        assert assistant.audit.prune(cutoff) == 1
        assert assistant.audit.replay(reply.turn_id).same
        assert assistant.audit.verify().ok
