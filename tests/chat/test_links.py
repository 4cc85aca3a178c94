"""Linking accounts, and the commands."""

import os
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from storeops import StaticDirectory
from storeops.chat.links import Links, new_code, unlink
from storeops.chat.notes import Notes, Screen
from storeops.cli import storeops
from tests.chat.apps.server import GROUP, PATIENCE
from tests.chat.conftest import STOCK, ask, on_hand, press, propose, running, scripted
from tests.toolshed import open_shed


@pytest.fixture
def chat(start, server):
    start(same_ids=False)
    return server


@pytest.fixture
def command(demo_url):
    return lambda words: CliRunner().invoke(storeops, ["--db", demo_url, "bot", *words.split()])


def test_a_code_links_one_account_once_until_it_is_unlinked(chat, command, assistant):
    assert "not linked" in ask(chat, "clerk", STOCK)
    code = command("code --user clerk").stdout.strip()

    assert "now linked" in ask(chat, "a1", f"my code is {code.lower()}")
    assert "211" in ask(chat, "a1", STOCK)
    assert "wrong, used" in ask(chat, "a2", code)
    assert command("links").stdout == "clerk\tdingtalk\ta1\n"
    assert code not in "".join(assistant.audit.export()).upper()
    assert command("unlink --user clerk").exit_code == 0
    assert "not linked" in ask(chat, "a1", STOCK)


def test_a_code_that_is_old_replaced_or_shown_to_a_group_links_nobody(chat, assistant):
    replaced, shown = (new_code(assistant, "clerk", 1) for _ in range(2))
    chat.say("a1", shown, group=GROUP)
    assert "no longer works" in chat.next(GROUP)

    for code in (replaced, shown, new_code(assistant, "manager", 0)):
        assert "wrong, used" in ask(chat, "a1", code)


def test_a_button_is_dead_once_its_account_is_someone_elses(chat, assistant):
    ask(chat, "a1", new_code(assistant, "manager", 1))
    card = propose(chat, "a1")
    ask(chat, "a1", new_code(assistant, "manager2", 1))

    assert "not one of yours" in press(chat, "a1", card, "Confirm")
    assert on_hand(assistant) == 211


def test_the_directory_links_accounts_and_others_keep_their_channel(assistant, demo_url, server):
    class Staff(StaticDirectory):
        def chat_accounts(self, app):
            return {"dingtalk": {"d1": "clerk", "d2": "manager", "d3": "someone-who-left"}}[app]

    class Mail:
        sent = []

        def send(self, message):
            self.sent.append(message)

        def reaches(self, message):
            return True

    mail = Mail()
    with (
        scripted(demo_url, directory=Staff(assistant.members()), notifier=mail) as own,
        running(own, server, same_ids=False),
    ):
        assert "not linked" in ask(server, "d3", STOCK)
        assert "someone else's" in ask(server, "d1", new_code(own, "regional", 1))
        press(server, "d1", propose(server, "d1"), "Confirm")
        assert "Approval needed" in server.next("d2")

    assert {message.user_id for message in mail.sent} == {"manager2", "regional", "regional2"}


def test_links_and_notes_are_kept_in_each_database(database_url):
    with open_shed(database_url) as shed:
        links, notes = Links(shed, "wecom", same_ids=True), Notes(shed.database, "wecom")
        for account in ("张三", "warden"):
            assert links.redeem(new_code(shed, "keeper", 1), account)
        for store_id in ("N", "S", "S"):
            notes.put("keeper", Screen(store_id=store_id))
        notes.forget_old()

        assert (links.account_of("keeper"), links.account_of("warden")) == ("warden", None)
        assert notes.get(Screen, "keeper").store_id == "S"
        unlink(shed, "keeper")
        assert links.user_of("warden") == "warden"


@pytest.mark.parametrize(
    ("words", "says"),
    [("code --user nobody", "No user"), ("unlink --user clerk", "has no code"), ("dingtalk", "STOREOPS_BOT__SECRET")],
)
def test_a_command_says_what_is_wrong(command, words, says):
    done = command(words)

    assert done.exit_code == 1 and says in done.output


def test_the_command_serves_until_it_is_told_to_stop(server, demo_url):
    settings = server.settings | {"same_ids": "true"}
    variables = {f"STOREOPS_BOT__{name.upper()}": value for name, value in settings.items()} | {"STOREOPS_DB": demo_url}
    words = [sys.executable, "-m", "storeops", "--app", f"{scripted.__module__}:scripted", "bot", "dingtalk"]
    with subprocess.Popen(words, env=os.environ | variables, stderr=subprocess.PIPE, text=True) as bot:
        try:
            server.await_connection()
            assert "211" in ask(server, "clerk", STOCK)
        finally:
            bot.send_signal(signal.SIGTERM)
        assert bot.communicate(timeout=PATIENCE)[1] == "Connected.\n"

    assert bot.returncode == 0
