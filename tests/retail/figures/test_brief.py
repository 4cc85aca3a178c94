"""The day's brief, asked for and sent."""

from concurrent.futures import ThreadPoolExecutor
from datetime import time

from storeops_skills.brief.sending import send_briefs
from tests.retail.figures.conftest import TABLES, Asker, load, value


class Mailbox:
    def __init__(self):
        self.messages = []

    def reaches(self, message):
        return bool(message.email)

    def send(self, message):
        self.messages.append(message)


def fates(assistant, **options):
    return {member.user_id: fate for member, fate in send_briefs(assistant, **options)}


def test_the_brief_counts_each_part_and_each_is_a_button_that_lists_as_many(ask):
    ask("inventory_adjust_stock", "clerk", product="Soap", quantity="loss:1")
    assert ask.say("yes", user="clerk").outcome == "awaiting_approval"
    brief = ask("daily_brief")
    counts = {name: count for name, count in brief.data["parts"].items() if count}
    assert counts == {
        "out": 2, "low": 2, "expired": 1, "expiring": 2, "late": 1, "due": 1, "to_ship": 1, "cases": 1,
        "to_approve": 1, "promotions_end": 1,
    }  # fmt: skip
    assert value(brief) == 38 and "against £15.00 a week before" in brief.text
    assert len({option.id for option in brief.options}) == len(counts) + 1
    for option, (name, count) in zip(brief.options, counts.items(), strict=False):
        ask("daily_brief")
        assert ask.say(option.label).data["total"] == (2 if name == "promotions_end" else count), name
    ask("daily_brief")
    assert value(ask.say(brief.options[-1].label)) == 38
    assert ask("daily_brief", "clerk").data["parts"]["awaited"] == 1


def test_the_brief_is_only_for_today(ask):
    assert ask("daily_brief", day="today").outcome == "answered"
    assert ask("daily_brief", day="tomorrow").outcome == "refused"


def test_each_manager_is_sent_one_a_day(shop_url):
    mailbox = Mailbox()
    with Asker(shop_url, notifier=mailbox).assistant as assistant:
        assert fates(assistant, after=time(10, 1))["manager"] == "too early"
        assert fates(assistant) == {"manager": "queued", "other": "no address"}
        assert fates(assistant)["manager"] == "sent already"
        assistant.clock.advance(hours=16)
        assert fates(assistant)["manager"] == "too early"
        assistant.clock.advance(hours=1)
        assert fates(assistant)["manager"] == "queued"
        assistant.outbox.flush()
    assert [(each.email, "2026-05-20" in each.subject) for each in mailbox.messages] == [
        ("a@example.com", True),
        ("a@example.com", False),
    ]
    assert "£38.00" in mailbox.messages[0].text


def test_runs_at_once_send_it_once(database_url, tmp_path):
    with Asker(database_url).assistant as assistant, ThreadPoolExecutor(4) as threads:
        load(assistant, tmp_path / "tables", TABLES)
        results = list(threads.map(lambda _: fates(assistant, stores=["A"])["manager"], range(4)))
        assert sorted(results) == ["queued", *["sent already"] * 3]
        assert assistant.outbox.counts().waiting == 1


def test_the_command(run, shop_url):
    command = ["--db", shop_url, "brief", "--store", "B"]
    assert "Briefs: 1 queued. Messages waiting in the outbox: 1." in run(*command).output
    assert "Briefs: 1 sent already. Messages waiting in the outbox: 1." in run(*command).output
    assert "no member of staff has 'Z'" in run(*command, "--store", "Z", status=2).output
