"""`storeops intents eval`."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from storeops.cli import storeops

FRAMES = ["{} a book", "please {} this", "{} it", "can you {} one", "{} that now", "{}"]
TRAIN = [(frame.format(verb), verb) for verb in ("borrow", "renew", "reserve") for frame in FRAMES]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STOREOPS_EMBEDDED__CACHE_DIR", "cache")
    write("train", TRAIN)


def write(name, rows):
    Path(name).write_text("".join(json.dumps({"text": t, "intent": i}) + "\n" for t, i in rows))


def run(*arguments):
    return CliRunner().invoke(storeops, ["intents", "eval", *map(str, arguments)])


def test_it_prints_scores_and_writes_predictions_without_a_database():
    cases = [("Renew my book", "renew"), ("borrow it", "reserve"), ("魑魅魍魉", "oos")]
    write("test", cases)
    result = run("--train", "train", "--test", "test", "--predictions", "out")
    assert result.stdout.splitlines() == [
        "in-scope accuracy before rejection: 50.0% (1 of 2)",
        "in-scope accuracy after rejection: 50.0% (1 of 2)",
        "out-of-scope recall: 100.0% (1 of 1)",
    ]
    first, second, third = map(json.loads, Path("out").read_text(encoding="utf-8").splitlines())
    assert first == {"text": "Renew my book", "top": "renew", "intent": "renew"}
    assert second["intent"] == "borrow"
    assert (third["intent"], third["top"] in {"borrow", "renew", "reserve"}) == ("oos", True)
    assert {path.name for path in Path().iterdir()} == {"train", "test", "out", "cache"}


def test_dev_utterances_move_the_rejection_threshold():
    doubtful = "borrow renew reserve zzz qqq xxx www"
    write("test", [(doubtful, "oos")])
    write("strict", TRAIN + [(doubtful, "oos")] * 60)
    write("lenient", [(doubtful, verb) for _, verb in TRAIN])
    assert "recall: 100.0%" in run("--train", "train", "--test", "test", "--dev", "strict").stdout
    assert "recall: 0.0%" in run("--train", "train", "--test", "test", "--dev", "lenient").stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n", "bad is empty"),
        (b'{"text": "a", "intent": "b"}\n{"text"', "bad, line 2: Invalid JSON"),
        (b'{"text": "a"}', "bad, line 1: intent: Field required"),
        (b'{"text": 1, "intent": "b"}', "bad, line 1: text:"),
        (b"[]", "bad, line 1"),
        ("库存".encode("gbk"), "bad is not UTF-8"),
        (b'{"text": "a", "intent": "oos"}', "needs examples"),
    ],
)
def test_a_bad_file_gets_a_clear_error(content, message):
    Path("bad").write_bytes(content)
    result = run("--train", "bad", "--test", "train")
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_label_is_trimmed_and_one_that_was_never_taught_is_named():
    write("test", [("renew it", " renew "), ("renew it", "Renew")])
    result = run("--train", "train", "--test", "test")
    assert "(1 of 2)" in result.stdout
    assert "train has no example of Renew." in result.stderr


def test_predictions_never_overwrite_an_input():
    before = Path("train").read_bytes()
    assert run("--train", "train", "--test", "train", "--predictions", "train").exit_code == 2
    assert Path("train").read_bytes() == before


@pytest.mark.parametrize(("name", "least"), [("clinc150", [92, 92, 55]), ("massive_zh", [83, 82])])
def test_public_sets_reach_their_targets(shared_data, name, least):
    data = shared_data / "intents" / name
    result = run("--train", data / "train.jsonl", "--test", data / "dev.jsonl")
    scores = map(float, re.findall(r"([\d.]+)%", result.stdout))
    assert all(score >= target for score, target in zip(scores, least, strict=True)), result.stdout
