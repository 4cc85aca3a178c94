"""A secret reaches the log in commands, records, waiting frames and a request's slots. Its readers see it in none."""

import pytest

from tests.toolshed import do

SECRET = "7391"
LOCK = {"room": "attic", "combination": SECRET}
TEXT, CHECK = f"does {SECRET} open the attic", do("start", "locker_check", locks=[LOCK])
DRILLS = do("start", "tool_count", tools=["drills"])
CONVERSATIONS = {
    "a record": lambda shed: shed(TEXT, CHECK),
    "a follow-up": lambda shed: (
        shed(TEXT, CHECK),
        shed("and the cellar?", do("set", "locker_check", locks=[{"room": "cellar"}])),
    ),
    "behind a question": lambda shed: (
        shed(f"count the drills. {TEXT}", DRILLS, CHECK),
        shed("Pillar drill"),
        shed("yes"),
    ),
    "dropped": lambda shed: (
        shed(f"count the drills. {TEXT}", DRILLS, CHECK),
        shed("scrap the rake", do("start", "tool_scrap", tools=["rake"])),
    ),
    "without words": lambda shed: shed(
        "", skill="locker_check", slots={"locks": [LOCK | {"combination": int(SECRET)}]}
    ),
    "turned away": lambda shed: shed("", skill="locker_check", slots={"locks": [LOCK], "colour": "red"}),
}


@pytest.mark.parametrize("converse", CONVERSATIONS.values(), ids=CONVERSATIONS)
def test_no_reader_of_the_log_sees_it(shed, converse):
    converse(shed)
    audit = shed.assistant.audit
    turns = audit.search().items
    assert "****" in turns[-1].text
    for turn in turns:
        shown = audit.show(turn.turn_id).model_dump_json(include={"text", "reply", "reading", "change", "tool_calls"})
        ids_aside = shown.replace(turn.turn_id, "")
        assert SECRET not in turn.text + ids_aside
        assert audit.replay(turn.turn_id).same
