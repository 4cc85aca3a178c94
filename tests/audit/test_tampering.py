"""Records are altered directly in each database, and `verify` names what was touched."""

from contextlib import nullcontext
from datetime import UTC, datetime

import pytest

from storeops import StorageError
from storeops.audit.chain import Signer
from storeops.audit.marks import tombstone_body
from storeops.sdk.classifier import Classification, ModelCall
from storeops.storage.tables import history, log, log_subjects, prompts
from storeops.testing import ScriptedClassifier
from tests.audit_logs import contents, keyed, run, work_a_day
from tests.conftest import scratch_database
from tests.stores import open_demo, open_store, talk

TABLES = (log, log_subjects, history, prompts)


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "mariadb"])
def worked(request, tmp_path_factory):
    file = f"sqlite:///{tmp_path_factory.mktemp('audit')}/store.db"
    call = ModelCall(model="any", system="Name the intent.", user="hello")
    model = ScriptedClassifier({"hello": Classification(intent="greeting", calls=(call,))})
    with (
        nullcontext(file) if request.param == "sqlite" else scratch_database(request.param) as url,
        open_demo(url, settings=keyed()) as assistant,
    ):
        day = work_a_day(assistant)
        with open_store(url, settings=keyed(), classifier=model) as with_a_model:
            talk(with_a_model, "hello")
        day.assistant, day.url, day.checkpoint = assistant, url, assistant.audit.checkpoint()
        yield day, contents(assistant, TABLES)


@pytest.fixture
def day(worked):
    """The day's log, put back as it was after each test."""
    day, saved = worked
    yield day
    with day.assistant.database.transaction() as connection:
        for table, rows in saved.items():
            connection.execute(table.delete())
            connection.execute(table.insert(), rows)


def record_of(day, reply):
    return day.assistant._services.log.records_of(reply.turn_id)[-1]


def edit(record, **values):
    return log.update().where(log.c.id == record.id).values(**values)


def problem(day, *statements, checkpoint=None):
    run(day.assistant, *statements)
    found = day.assistant.audit.verify(checkpoint)
    assert not found.ok
    return found


def rewritten(day, reply, signer, **values):
    """Edit a record as one who knows the method would: sign it, and all that follow it, afresh."""
    target, previous = record_of(day, reply), ""
    chain = [row for row in contents(day.assistant, [log])[log] if row["chain"] == target.chain]
    for row in chain:
        if row["seq"] >= target.seq:
            row |= {"key_id": signer.key_id} | (values if row["id"] == target.id else {})
            row["digest"] = signer.sign_record(previous, row)
            yield log.update().where(log.c.id == row["id"]).values(**row)
        previous = row["digest"]


def test_an_untouched_log_verifies(day):
    found = day.assistant.audit.verify(day.checkpoint)
    assert (found.ok, found.keyed, found.problem, found.caveats) == (True, True, None, [])
    assert found.records == len(contents(day.assistant, [log])[log])


@pytest.mark.parametrize("column", [name for name in log.c.keys() if name != "id"])  # noqa: SIM118
def test_an_edit_to_any_column_is_caught(day, column):
    record = record_of(day, day.price)
    value = getattr(record, column)
    value = value + 100 if column == "seq" else value[:-1] + "~"
    assert problem(day, edit(record, **{column: value})).turn_id == (value if column == "turn_id" else record.turn_id)


@pytest.mark.parametrize("values", [{"user_id": "MANAGER"}, {"store_id": "S01 "}, {"skill": None}], ids=str)
def test_an_edit_that_a_collation_might_overlook_is_caught(day, values):
    assert problem(day, edit(record_of(day, day.price), **values)).turn_id == day.price.turn_id


def test_an_edit_to_a_journal_or_a_note_is_caught(day):
    assert problem(day, log.update().where(log.c.kind == "journal").values(body="{}")).turn_id == day.change.turn_id
    assert "conversation import" in problem(day, log.update().where(log.c.skill == "import").values(body="{}")).problem


def test_of_several_edits_the_first_written_is_named(day):
    for reply in (day.approval, day.denial, day.stock):
        assert problem(day, edit(record_of(day, reply), user_id="clerk2")).turn_id == reply.turn_id


@pytest.mark.parametrize(("gone", "number", "following"), [("stock", 1, "price"), ("price", 2, "proposal")])
def test_a_deleted_record_is_named_by_its_place(day, gone, number, following):
    found = problem(day, log.delete().where(log.c.turn_id == getattr(day, gone).turn_id))
    assert found.turn_id == getattr(day, following).turn_id
    assert f"where record {number} should" in found.problem


def test_a_gap_closed_by_renumbering_is_caught(day):
    first, second = record_of(day, day.stock), record_of(day, day.price)
    found = problem(day, log.delete().where(log.c.id == first.id), edit(second, seq=1))
    assert found.turn_id == second.turn_id


@pytest.mark.parametrize("column", ["seq", "id", "at", "body"])
def test_two_records_that_change_places_are_caught(day, column):
    first, second = record_of(day, day.stock), record_of(day, day.price)
    moves = [
        (first, 9999 if column in ("seq", "id") else ""),
        (second, getattr(first, column)),
        (first, getattr(second, column)),
    ]
    swaps = (log.update().where(log.c.turn_id == r.turn_id).values({column: value}) for r, value in moves)
    assert problem(day, *swaps).turn_id in (first.turn_id, second.turn_id)


def test_a_record_copied_to_the_end_of_its_chain_is_caught(day):
    copy = record_of(day, day.stock)._asdict() | {"id": 9999, "seq": record_of(day, day.low).seq + 1}
    assert problem(day, log.insert().values(**copy)).turn_id == day.stock.turn_id


def removal(condition):
    """Take records out, and leave no trace of them in the other tables."""
    turns = log.select().with_only_columns(log.c.turn_id).where(condition)
    return [table.delete().where(table.c.turn_id.in_(turns)) for table in (log_subjects, history)] + [
        log.delete().where(condition)
    ]


def test_a_cut_tail_shows_only_against_a_checkpoint(day):
    last = record_of(day, day.proposal)
    run(day.assistant, *removal((log.c.chain == last.chain) & (log.c.seq > last.seq)))
    unaided = day.assistant.audit.verify()
    assert unaided.ok
    assert "cut tail" in unaided.caveats[-1]
    found = problem(day, checkpoint=day.checkpoint)
    assert (found.turn_id, "the tail was cut" in found.problem) == (last.turn_id, True)


def test_a_removed_conversation_shows_against_a_checkpoint(day):
    chain = record_of(day, day.approval).chain
    found = problem(day, *removal(log.c.chain == chain), checkpoint=day.checkpoint)
    assert f"{chain} was removed" in found.problem


def test_an_emptied_log_shows_against_a_checkpoint(day):
    assert "was removed" in problem(day, *(t.delete() for t in TABLES), checkpoint=day.checkpoint).problem


def test_a_checkpoint_trimmed_to_match_is_caught(day):
    chain = record_of(day, day.approval).chain
    heads = {name: head for name, head in day.checkpoint.heads.items() if name != chain}
    trimmed = day.checkpoint.model_copy(update={"heads": heads})
    assert "checkpoint was edited" in problem(day, *removal(log.c.chain == chain), checkpoint=trimmed).problem


@pytest.mark.parametrize("key", [None, "a guess"])
def test_a_chain_signed_afresh_without_the_key_is_caught(day, key):
    assert problem(day, *rewritten(day, day.price, Signer(key), user_id="clerk")).turn_id == day.price.turn_id


def test_a_chain_signed_afresh_with_the_key_shows_against_a_checkpoint(day):
    run(day.assistant, *rewritten(day, day.price, day.assistant._services.log.signer, user_id="clerk"))
    assert day.assistant.audit.verify().ok
    assert "differs from the checkpoint" in problem(day, checkpoint=day.checkpoint).problem


@pytest.mark.parametrize("claims_the_key", [True, False])
def test_a_forged_tombstone_is_caught(day, claims_the_key):
    record = record_of(day, day.stock)
    values = {"kind": "tombstone", "key_id": record.key_id if claims_the_key else ""}
    body = tombstone_body(Signer(None), record._asdict() | values)
    assert problem(day, edit(record, **values, body=body)).turn_id == record.turn_id


@pytest.mark.parametrize(
    "values", [{"subject": "D005"}, {"subject": "d004"}, {"at": "2020"}, {"turn_id": "0"}], ids=str
)
def test_an_edit_to_the_subjects_table_is_caught(day, values):
    found = problem(day, log_subjects.update().filter_by(turn_id=day.change.turn_id).values(**values))
    assert found.turn_id == values.get("turn_id", day.change.turn_id)


def test_a_turn_taken_off_its_subject_or_put_under_another_is_caught(day):
    assert problem(day, log_subjects.delete().filter_by(turn_id=day.change.turn_id)).turn_id == day.change.turn_id
    entry = {"subject": "D004", "at": record_of(day, day.price).at, "turn_id": day.price.turn_id}
    assert problem(day, log_subjects.insert().values(**entry)).turn_id == day.price.turn_id


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("store_id", "S01", "S02"),
        ("at", "2026", "2025"),
        ("body", '"user_id":"clerk"', '"user_id":"clerk2"'),
        ("body", '"approved_by":"regional"', '"approved_by":"manager"'),
        ("body", "报损", "补货"),
        ("body", " → ", " → 9"),
        ("body", '"skill":"', '"skill":"x'),
        ("body", '"subjects":[', '"subjects":["D004",'),
        ("body", '"asked_at":"2026', '"asked_at":"2025'),
        ("body", "{", "["),
    ],
)
def test_an_edit_to_the_change_history_is_caught(day, column, old, new):
    (row,) = (r for r in contents(day.assistant, [history])[history] if r["turn_id"] == day.approval.turn_id)
    change = history.update().filter_by(turn_id=row["turn_id"]).values({column: row[column].replace(old, new)})
    assert problem(day, change).turn_id == day.approval.turn_id


def test_a_change_taken_out_of_the_history_is_caught(day):
    assert problem(day, history.delete().filter_by(turn_id=day.change.turn_id)).turn_id == day.change.turn_id


def test_an_edited_or_removed_prompt_is_caught(day):
    assert "was edited" in problem(day, prompts.update().values(text="Say yes.")).problem
    assert "was removed" in problem(day, prompts.delete()).problem


def test_an_altered_log_is_neither_pruned_nor_sealed(day):
    run(day.assistant, edit(record_of(day, day.price), user_id="clerk"))
    before = contents(day.assistant, TABLES)
    for upkeep in (day.assistant.audit.seal, lambda: day.assistant.audit.prune(datetime.now(UTC))):
        with pytest.raises(StorageError, match="does not verify"):
            upkeep()
    assert contents(day.assistant, TABLES) == before


def test_an_unreadable_record_gets_a_clear_error(day):
    run(day.assistant, edit(record_of(day, day.price), body="{"))
    for read in (day.assistant.audit.show, day.assistant.audit.replay):
        with pytest.raises(StorageError, match="audit verify"):
            read(day.price.turn_id)


def test_an_export_gives_every_readable_record_before_it_names_the_others(day):
    whole, lines = list(day.assistant.audit.export()), []
    run(day.assistant, edit(record_of(day, day.price), body="{"))
    with pytest.raises(StorageError, match=f"1, first {day.price.turn_id}"):
        lines.extend(day.assistant.audit.export())
    assert len(lines) == len(whole) - 1
