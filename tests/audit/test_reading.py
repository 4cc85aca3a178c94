"""Search, show and export, from Python and from the command line."""

import json
from datetime import UTC, datetime, timedelta
from itertools import combinations
from pathlib import Path

import pytest

from storeops import InvalidInput
from storeops.audit import paging, search
from storeops.audit.records import TurnRecord
from storeops.storage.tables import log
from tests.audit_logs import KEY, audit_command, keyed, run, work_a_day
from tests.stores import DEMO_NOW, open_demo, open_store, talk


@pytest.fixture
def day(assistant):
    return work_a_day(assistant)


def every_page(audit, **filters):
    page = audit.search(limit=2, **filters)
    found = list(page.items)
    while page.cursor:
        page = audit.search(limit=2, cursor=page.cursor, **filters)
        found += page.items
    return [turn.turn_id for turn in found]


def test_each_filter_and_each_pair_finds_what_reading_the_whole_log_would(database_url, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_ROWS", 3)
    monkeypatch.setattr(search, "_SAMPLE", 1)
    with open_demo(database_url) as assistant:
        audit, day = assistant.audit, work_a_day(assistant)
        talk(assistant, "D004还有多少库存", user="regional", store="S02")
        records = [TurnRecord.model_validate_json(line) for line in audit.export()]
        assert [record.at for record in records] == sorted(record.at for record in records)
        assert len([record for record in records if record.reply]) == 11
        middle = audit.show(day.change.turn_id).at
        filters = [
            ("user_id", "manager", lambda r: r.user_id == "manager"),
            ("store_ids", ["S02"], lambda r: r.store_id == "S02"),
            ("store_ids", ["S01", "S02"], lambda r: r.store_id in ("S01", "S02")),
            ("skill", "product_delist", lambda r: r.skill == "product_delist"),
            ("subject", "D004", lambda r: "D004" in r.subjects),
            ("outcome", "done", lambda r: r.outcome == "done"),
            ("since", middle, lambda r: r.at >= middle),
            ("until", middle, lambda r: r.at < middle),
        ]
        for chosen in [*combinations(filters, 1), *combinations(filters, 2)]:
            given = {name: value for name, value, _ in chosen}
            if len(given) == len(chosen):
                expected = [r.turn_id for r in records if all(matches(r) for *_, matches in chosen)]
                assert expected or len(chosen) == 2
                assert every_page(audit, **given) == expected[::-1], given
                assert [json.loads(line)["turn_id"] for line in audit.export(filters=given)] == expected, given
        assert every_page(audit, store_ids=[]) == every_page(audit, user_id="MANAGER") == []


def test_a_new_turn_does_not_shift_the_next_page(assistant, day):
    first, both = assistant.audit.search(limit=2), assistant.audit.search(limit=4)
    talk(assistant, "你好")
    assert assistant.audit.search(limit=2, cursor=first.cursor).items == both.items[2:]


@pytest.mark.parametrize(
    "arguments",
    [
        {"limit": 0},
        {"limit": 1001},
        {"cursor": "' OR 1=1"},
        {"outcome": "fine"},
        {"user_id": "a\x00"},
        {"store_ids": "S01"},
        {"since": "yesterday"},
        {"colour": "red"},
    ],
    ids=lambda arguments: next(iter(arguments)),
)
def test_a_bad_search_is_refused(assistant, arguments):
    with pytest.raises(InvalidInput, match=next(iter(arguments))):
        assistant.audit.search(**arguments)


def test_who_asked_in_what_words_and_who_approved(assistant, day):
    (found,) = assistant.audit.search(subject="D006", outcome="done").items
    record = assistant.audit.show(found.turn_id)
    change = record.change
    assert (change.user_id, change.words, change.approved_by) == ("clerk", "D006报损2瓶", "regional")
    assert record.reply == day.approval
    assert [entry.stage for entry in record.journal] == ["intent", "landed"] * 2
    assert assistant.audit.show(day.change.turn_id).change.words == "把D004下架"
    assert assistant.audit.show(day.stock.turn_id).change is None


def test_the_real_time_stands_beside_a_supplied_one(assistant):
    started, told = datetime.now(UTC), DEMO_NOW - timedelta(days=900)
    record = assistant.audit.show(talk(assistant, "你好", now=told).turn_id)
    assert record.now == told
    assert started <= record.at <= datetime.now(UTC)


def test_feedback_is_a_new_record(assistant):
    reply = talk(assistant, "你好")
    before = assistant.audit.show(reply.turn_id)
    note = assistant.audit.show(assistant.feedback.mark(reply.turn_id, user_id="manager", good=False))
    assert note.details["turn_id"] == reply.turn_id
    assert assistant.audit.show(reply.turn_id) == before
    assert assistant.audit.verify().ok


def test_show_prints_a_timeline_or_json(demo_url, day):
    text = audit_command(demo_url, "show", day.approval.turn_id).stdout
    for part in ("D006报损2瓶", "(clerk)", "approved by", "CLARIFY → TOOL_EXECUTING → VERIFYING", "landed"):
        assert part in text
    steps = json.loads(audit_command(demo_url, "show", day.stock.turn_id, "--json").stdout)["transitions"]
    assert [(step["source"], step["dest"], step["trigger"]) for step in steps] == [
        ("INIT", "TOOL_EXECUTING", "execute"),
        ("TOOL_EXECUTING", "VERIFYING", "verify"),
        ("VERIFYING", "ANSWER", "answer"),
    ]
    assert all(datetime.fromisoformat(step["at"]) for step in steps)


def test_typed_text_cannot_pass_for_a_line_of_the_output(assistant, demo_url):
    reply = talk(assistant, "hi\nOutcome   done\x1b[2J\u202e")
    for words in (["show", reply.turn_id], ["search", "--user", "manager"]):
        assert r"hi\nOutcome   done\x1b[2J\u202e" in audit_command(demo_url, *words).stdout


def test_search_pages_on_the_command_line(demo_url, day):
    words = ["search", "--sku", "D006", "--store", "S01", "--outcome", "done", "--since", "2020-01-01"]
    assert audit_command(demo_url, *words).stdout.split()[0] == day.approval.turn_id
    words = ["search", "--user", "manager", "--limit", "1"]
    cursor = audit_command(demo_url, *words).stderr.split()[-1]
    page = json.loads(audit_command(demo_url, *words, "--cursor", cursor, "--json").stdout)
    assert [turn["turn_id"] for turn in page["items"]] == [day.change.turn_id]


def test_export_as_json_lines_holds_what_show_does(assistant, demo_url, day):
    lines = audit_command(demo_url, "export").stdout.splitlines()
    records = [TurnRecord.model_validate_json(line) for line in lines]
    assert {reply.turn_id for reply in vars(day).values()} < {record.turn_id for record in records}
    assert records == [assistant.audit.show(record.turn_id) for record in records]


def types_in(value, path=""):
    if isinstance(value, dict):
        yield path, dict
        for key, item in value.items():
            yield from types_in(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from types_in(item, path)
    elif value is not None:
        yield path, type(value)


def test_export_in_bulk_format_gives_each_field_one_type(demo_url, day):
    text = audit_command(demo_url, "export", "--format", "elasticsearch").stdout
    lines = [json.loads(line) for line in text.splitlines()]
    actions, documents = lines[::2], lines[1::2]
    assert text.endswith("}\n")
    assert actions == [{"index": {"_index": "storeops-audit", "_id": d["turn_id"]}} for d in documents]
    assert all(document["@timestamp"] == document["at"] for document in documents)
    assert json.loads(documents[-1]["reply"])["text"] == day.approval.text
    fields = set(types_in(documents))
    assert len(fields) == len(dict(fields))


def test_export_to_a_folder_maps_every_field_and_keeps_each_file_to_the_limit(demo_url, day, tmp_path):
    export, folder = ("export", "--format", "elasticsearch"), tmp_path / "export"
    printed = audit_command(demo_url, *export, "--to", str(folder), "--max-bytes", "20000").stdout
    mapping, *bodies = (Path(name).read_bytes() for name in printed.splitlines())
    assert len(bodies) > 1
    assert all(len(body) <= 20_000 and body.startswith(b'{"index"') for body in bodies)
    assert b"".join(bodies).decode() == audit_command(demo_url, *export).stdout
    fields = json.loads(mapping)["mappings"]["properties"]
    document = json.loads(bodies[-1].splitlines()[-1])
    assert fields.keys() == document.keys()
    assert fields["change"]["properties"].keys() == document["change"].keys()
    assert fields["transitions"]["properties"].keys() == document["transitions"][0].keys()
    assert fields["store_id"] == {"type": "keyword"}
    assert "not empty" in audit_command(demo_url, *export, "--to", str(folder)).stderr


def test_checkpoint_verify_replay_and_prune_on_the_command_line(demo_url, tmp_path):
    def command(*words):
        return audit_command(demo_url, *words, key=KEY)

    file = tmp_path / "checkpoint.json"
    with open_store(demo_url, settings=keyed()) as assistant:
        day = work_a_day(assistant)
        assert command("seal").exit_code == command("replay", day.approval.turn_id).exit_code == 0
        assert command("prune", "--before", "2020-01-01").stdout == "Records pruned: 0.\n"
        file.write_text(command("checkpoint").stdout)
        assert command("verify", "--checkpoint", str(file)).exit_code == 0
        assert audit_command(demo_url, "verify", key="another").exit_code == 1

        body = assistant._services.log.records_of(day.stock.turn_id)[0].body
        run(
            assistant,
            log.update().filter_by(turn_id=day.stock.turn_id).values(body=body.replace("answered", "done")),
        )
    for words, told in ((["verify"], day.stock.turn_id), (["replay", day.stock.turn_id], "reply.outcome")):
        result = command(*words)
        assert (result.exit_code, told in result.stdout) == (1, True)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["show", "nothing"], "has no turn"),
        (["replay", "nothing"], "no finished turn"),
        (["search", "--since", "yesterday"], "--since"),
        (["search", "--limit", "5000"], "limit"),
        (["export", "--format", "xml"], "--format"),
        (["verify", "--checkpoint", __file__], "not a checkpoint"),
        (["prune"], "--before"),
    ],
)
def test_a_bad_command_says_what_is_wrong(demo_url, words, told):
    result = audit_command(demo_url, *words)
    assert result.exit_code != 0
    assert told in result.stderr
