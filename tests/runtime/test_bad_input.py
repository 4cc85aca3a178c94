"""Bad input to the real command gets a clear error, no traceback and nothing half stored."""

import json
import socket
import subprocess
import sys

import pytest

from storeops.storage.tables import log
from tests.workbench import rows

GOOD = {"user_id": "clerk", "store_id": "S01", "text": "yes"}


def storeops(url, *arguments, stdin=b""):
    done = subprocess.run(
        [sys.executable, "-m", "storeops", "--db", url, *arguments],
        input=stdin,
        capture_output=True,
        timeout=120,
    )
    assert b"Traceback" not in done.stderr, done.stderr.decode()
    return done


def line(**changes):
    return json.dumps(GOOD | changes).encode()


UNREADABLE_TEXTS = [line(text=text) for text in ("", " \n", "x" * 6001, "a\x00b", "a\ud800b")] + [
    line().replace(b"yes", b"\xff\xfe")
]
BROKEN_LINES = [
    b"{",
    b"[]",
    b"null",
    b"\xff\xfe",
    b"[" * 100_000,
    b'{"text": "yes"}',
    b'{"text": ' + b"9" * 5000 + b"}",
    line(text="x" * 1_000_001),
    line(text=None),
    line(text=["yes"]),
    line(user_id=7),
    line(user_id=""),
    line(user_id="a\x00"),
    line(store_id="\ud800"),
    line(conversation_id="c" * 129),
    line(request_id=" r"),
    line(now="soon"),
    line(now="9999-12-31T23:59:59-23:00"),
    line(now="0001-01-01T00:00:00"),
]


def test_batch_answers_every_bad_line_and_goes_on(assistant):
    before = len(rows(assistant, log))
    lines = [*BROKEN_LINES, *UNREADABLE_TEXTS, line(user_id="nobody"), line()]
    done = storeops(str(assistant.database), "batch", stdin=b"\n".join(lines))

    *bad, stranger, good = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, stranger["outcome"], good["outcome"]) == (0, "denied", "answered")
    assert [(reply["outcome"], reply["data"]["changed"]) for reply in bad] == [("failed", "no")] * (len(lines) - 2)
    for number, reply in enumerate(bad[: len(BROKEN_LINES)], 1):
        assert reply["text"].startswith(f"Line {number}: ")
        assert reply.keys() >= good.keys()
        assert "_Line" not in reply["text"]
    assert len(rows(assistant, log)) == before + len(UNREADABLE_TEXTS) + 2


@pytest.mark.parametrize(("text", "user", "named"), [(b"\xff", "clerk", b""), ("yes", "nobody", b"nobody")])
def test_ask_fails_on_unreadable_text_and_on_an_unknown_user(assistant, text, user, named):
    done = storeops(str(assistant.database), "ask", text, "--user", user, "--store", "S01")
    assert done.returncode == 1
    assert done.stdout.strip()
    assert named in done.stderr


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("postgresql://shop:hunter2@127.0.0.1:{port}/shop", b"127.0.0.1"),
        ("sqlite:///{folder}/missing/store.db", b"missing/store.db"),
        ("sqlite:///{folder}/notes.txt", b"not a database"),
        ("postgresql+nodriver://shop:hunter2@127.0.0.1:{port}/shop", b"nodriver"),
        ("shop:hunter2", b"sqlite:///"),
    ],
)
def test_a_database_that_cannot_be_opened_is_named_without_its_password(tmp_path, closed_port, url, named):
    (tmp_path / "notes.txt").write_text("Order more bags.\n" * 100)
    done = storeops(url.format(folder=tmp_path, port=closed_port), "batch", stdin=line())
    assert (done.returncode, done.stdout) == (1, b"")
    assert named in done.stderr
    assert b"hunter2" not in done.stderr
