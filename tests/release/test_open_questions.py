"""What 0.1.0 asked or proposed on the demo store is answered today, from the memories that it stored."""

import json
from pathlib import Path

import pytest

from storeops.storage.tables import log
from tests.stores import talk

SODA = {"kind": "product", "text": "lemon soda", "value": "D004", "label": "Fizzvale Lemon Soda / 泡泡谷柠檬汽水"}
COLAS = [{"value": f"D00{at}", "label": f"清屿可乐{size}"} for at, size in enumerate(["330ml", "500ml", "2L"], 1)]
COLA = {"kind": "product", "text": "可乐", "candidates": COLAS}
CASES = {"kind": "quantity", "text": "2箱", "value": {"parts": [{"amount": "2", "unit": "箱"}]}}
PROPOSALS = Path(__file__).with_name("0.1.0-proposals.jsonl").read_text("utf-8").splitlines()


def remember(assistant, memory):
    turn_id = talk(assistant, "yes").turn_id
    with assistant.database.statement() as connection:
        connection.execute(log.update().filter_by(turn_id=turn_id).values(memory=memory))


@pytest.mark.parametrize(
    ("words", "lines", "answer", "ordered"),
    [("order lemon soda", [SODA], "12", ("D004", 12)), ("订可乐2箱", [COLA, CASES], "2", ("D002", 48))],
)
def test_a_question_about_lines_that_were_stored_flat(assistant, words, lines, answer, ordered):
    frame = {"skill": "inventory_replenish", "words": words, "slots": {"lines": lines}, "confidence": 1.0}
    memory = {"frame": frame, "waiting": {"slot": "lines"}, "recent": [["inventory_replenish", ["lines"]]]}
    remember(assistant, json.dumps(memory))
    reply = talk(assistant, answer)
    assert reply.outcome == "needs_confirmation", reply.text
    assert [(line["product"], float(line["quantity"])) for line in reply.slots["lines"]] == [ordered]


@pytest.mark.parametrize("memory", PROPOSALS, ids=lambda memory: json.loads(memory)["frame"]["skill"])
def test_a_proposal_of_each_kind_is_confirmed(assistant, memory):
    with assistant.database.statement() as connection:  # As after an upgrade: goods are on the way, on no order.
        connection.exec_driver_sql("DELETE FROM storeops_retail_purchases")
    remember(assistant, memory)
    reply = talk(assistant, "yes")
    if reply.skill == "inventory_replenish":  # 0.1.0 did not say what was on order already.
        assert "Already on the way" in reply.text
        reply = talk(assistant, "yes")
    assert reply.outcome == "done", reply.text
