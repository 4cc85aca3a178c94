"""The shelves, and a way to work at them. Each user has one conversation."""

import pytest

from tests.changes.shelves import Shelves, open_shelves


def command(do, skill=None, **slots):
    return {"commands": [{"do": do, "skill": skill, "slots": slots} if skill else {"do": do}]}


SCRIPT = {
    "cancel that": command("cancel"),
    **{f"no, it was {n}": command("set", "book", amount=str(n)) for n in (3, 4, 5, 90, 150, 160)},
    "no, it was washers": command("set", "book", item="washers"),
    "no, label it 7": command("set", "label", amount="7"),
    "approve the second": command("start", "approval_decide", decision="approve", approval_id="earlier:the second"),
}


class Work:
    def __init__(self, url):
        self.shelves = Shelves()
        self.assistant = open_shelves(url, self.shelves, SCRIPT)

    def say(self, text, user="manager", store="N", conversation="talk"):
        return self.assistant.handle(text, user_id=user, store_id=store, conversation_id=conversation)

    def ask(self, skill, user="manager", store="N", /, conversation="talk", **slots):
        slots = {name: value if value is True else str(value) for name, value in slots.items()}
        who = {"user_id": user, "store_id": store, "conversation_id": conversation}
        return self.assistant.handle(skill=skill, slots=slots, **who)

    def do(self, skill, user="manager", store="N", conversation="talk", **slots):
        """Ask, and say yes."""
        proposal = self.ask(skill, user, store, conversation, **slots)
        assert proposal.outcome == "needs_confirmation", proposal.text
        return self.say("yes", user, store, conversation)

    def approve(self, request, user, store="N"):
        return self.do("approval_decide", user, store, approval_id=request.data["approval_id"], decision="approve")

    def waiting(self, user, store="N", /, **slots):
        return [item["approval_id"] for item in self.ask("approval_list", user, store, **slots).data["items"]]

    def held(self, item="I1", store="N"):
        return self.shelves.held[store, item]


@pytest.fixture
def work(sqlite_url):
    work = Work(sqlite_url)
    with work.assistant as assistant:
        yield work
        assert assistant.audit.verify().problem is None
        for turn in assistant.audit.search(limit=1000).items:
            assert assistant.audit.replay(turn.turn_id).differences == []
