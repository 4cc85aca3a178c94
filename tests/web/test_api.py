"""The JSON routes, over real HTTP."""

import json

import pytest
from prometheus_client.parser import text_string_to_metric_families

from storeops_migrations import VERSION_TABLE
from tests.web.serving import LOSS, STOCK, ask_for_approval, logged, on_hand, open_ticket, say, soup

HERE = {"store_id": "S01"}


def press(client, reply, button="confirm"):
    label = next(option["label"] for option in reply["options"] if option["id"] == button)
    ids = {"conversation_id": reply["conversation_id"], "confirmation_id": reply["data"]["confirmation_id"]}
    return say(client, label, **ids)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(("decision", "outcome", "lost"), [("approve", "done", 2), ("reject", "cancelled", 0)])
def test_a_request_is_confirmed_decided_and_logged(site, language, decision, outcome, lost):
    clerk, manager, before = site.api("clerk"), site.api("manager"), on_hand(site.assistant)
    approval_id = press(clerk, say(clerk, LOSS))["data"]["approval_id"]
    (own,), (waiting,) = (client.get("/api/approvals", params=HERE).json() for client in (clerk, manager))
    assert (own["may_decide"], waiting["may_decide"]) == (False, True)
    assert (waiting["id"], waiting["user_id"], waiting["words"]) == (approval_id, "clerk", LOSS)
    assert str(before - 2) in waiting["shown"][language]

    path, body = (
        f"/api/approvals/{approval_id}/decision",
        {**HERE, "decision": decision, "language": language},
    )
    assert clerk.post(path, json=body).json()["outcome"] == "denied"
    shown = manager.post(path, json=body).json()
    assert (shown["outcome"], on_hand(site.assistant)) == ("needs_confirmation", before)
    assert shown["options"][0]["label"].isascii() == (language == "en")
    decided = press(manager, shown)
    assert (decided["outcome"], on_hand(site.assistant)) == (outcome, before - lost)
    assert manager.get(f"/api/turns/{decided['turn_id']}").json()["reply"] == decided
    assert manager.post(path, json=body).status_code == 404


def test_the_cancel_button_cancels_though_it_names_the_proposal(site):
    clerk = site.api("clerk")
    assert press(clerk, say(clerk, LOSS), "cancel")["outcome"] == "cancelled"


def test_no_other_request_rides_on_an_approvals_id(site):
    approval_id, manager = ask_for_approval(site.assistant).data["approval_id"], site.api("manager")
    path = f"/api/approvals/{approval_id} and delist lemon soda/decision"
    assert manager.post(path, json={**HERE, "decision": "approve"}).status_code == 404
    assert logged(site.assistant, user_id="manager") == []


def test_a_repeated_request_id_gets_the_first_reply(site):
    clerk = site.api("clerk")
    assert say(clerk, STOCK, request_id="r1") == say(clerk, STOCK, request_id="r1")
    assert len(logged(site.assistant, user_id="clerk")) == 1


def test_search_filters_and_pages(site):
    clerk, auditor = site.api("clerk"), site.api("auditor")
    replies = [say(clerk, STOCK) for _ in range(3)]
    say(clerk, "hello")
    query = {"by": "clerk", "subject": replies[0]["data"]["items"][0]["sku"], "limit": 2}
    first = auditor.get("/api/turns", params=query).json()
    second = auditor.get("/api/turns", params=query | {"cursor": first["cursor"]}).json()
    assert [t["turn_id"] for t in first["items"] + second["items"]] == [r["turn_id"] for r in replies[::-1]]
    assert second["cursor"] is None
    assert auditor.get("/api/turns", params={"until": "2001-01-01T00:00:00Z"}).json()["items"] == []
    assert auditor.get("/api/turns", params={"cursor": "x"}).status_code == 400


def test_a_thumbs_down_joins_the_bad_cases(site):
    clerk = site.api("clerk")
    turn_id = say(clerk, STOCK)["turn_id"]
    response = clerk.post(f"/api/turns/{turn_id}/feedback", json={"good": False, "comment": "Wrong drink"})
    assert response.status_code == 204
    assert [(c.turn_id, c.comment) for c in site.assistant.feedback.bad_cases()] == [(turn_id, "Wrong drink")]


def test_a_ticket_is_listed_and_closed_once(site):
    ticket_id, manager = open_ticket(site.assistant).data["ticket_id"], site.api("manager")
    assert [ticket["id"] for ticket in manager.get("/api/tickets", params=HERE).json()] == [ticket_id]
    closings = [manager.post(f"/api/tickets/{ticket_id}/close", params=HERE).status_code for _ in range(2)]
    assert closings == [204, 400]
    assert manager.get("/api/tickets", params=HERE).json() == []


def test_bad_input_gets_a_clear_error(site):
    clerk, as_json = site.api("clerk"), {"Content-Type": "application/json"}
    bodies = {
        "now": json.dumps({"text": STOCK, "now": "2026-01-01T00:00:00Z", **HERE}),
        "store_id": json.dumps({"text": STOCK, "store_id": "S\x0001"}),
        "text": json.dumps({"text": 5, **HERE}),
        "JSON": "{",
        "body": json.dumps({"\ud800": 1}),
    }
    for named, body in bodies.items():
        response = clerk.post("/api/turns", content=body, headers=as_json)
        assert response.status_code in (400, 422)
        assert named in response.json()["detail"]
    assert logged(site.assistant, user_id="clerk") == []
    unreadable = clerk.post("/api/turns", content=json.dumps({"text": "\ud800", **HERE}), headers=as_json)
    assert unreadable.json()["outcome"] == "failed"


def test_a_large_body_is_refused_whether_or_not_its_length_is_declared(serve):
    site = serve(max_body_bytes=1000)
    clerk, body = site.api("clerk"), json.dumps({"text": "x" * 1000, **HERE}).encode()
    for content in (body, iter([body[:600], body[600:]])):
        response = clerk.post("/api/turns", content=content, headers={"Content-Type": "application/json"})
        assert response.status_code == 413
        assert "1,000 bytes" in response.json()["detail"]
    manager = site.console("manager")
    assert soup(manager.post("/chat", data={"text": "x" * 1000}), 413).h1
    assert manager.post("/documents/upload", files={"file": ("a.md", b"word " * 1000)}).status_code == 303


def test_each_user_has_a_rate_of_their_own(serve):
    site = serve(requests_per_minute=2)
    clerk, service = site.api("clerk"), site.api(None)
    responses = [clerk.get("/api/approvals", params=HERE) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert responses[-1].headers["retry-after"] == "30"
    assert site.console("clerk").get("/chat").status_code == 429
    for user, status in (("clerk", 429), ("clerk2", 200)):
        assert service.get("/api/approvals", params={**HERE, "user_id": user}).status_code == status


def test_metrics_count_turns_and_name_nobody(site):
    clerk = site.api("clerk")
    turn_id = say(clerk, STOCK)["turn_id"]
    clerk.get(f"/api/turns/{turn_id}")
    assert clerk.get("/metrics").status_code == 403
    text = site.api(None).get("/metrics").text
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert samples["storeops_turns_total", "answered", "inventory_query_stock"] == 1
    assert samples["storeops_turn_seconds_count",] == 1
    assert samples["storeops_http_requests_total", "show_turn", "200"] == 1
    assert "clerk" not in text
    assert turn_id not in text


def test_readiness_follows_the_database_and_health_does_not(site):
    service = site.api(None)
    assert service.get("/ready").json() == {"status": "ok"}
    with site.assistant.database.statement() as connection:
        connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = 'other'")
    assert service.get("/ready").status_code == 503
    assert service.get("/health").status_code == 200


def test_a_broken_log_is_a_503_that_does_not_name_the_database(site):
    clerk = site.api("clerk")
    with site.assistant.database.statement() as connection:
        connection.exec_driver_sql("DROP TABLE storeops_log")
    response = clerk.post("/api/turns", json={"text": STOCK, **HERE})
    assert response.status_code == 503
    assert "demo.db" not in response.text
    assert "quote turn" in response.text


def test_a_typed_yes_counts_only_for_the_proposal_last_shown(site):
    manager = site.api("manager")
    shown = say(manager, "报损柠檬汽水2瓶", conversation_id="talk")["data"]["confirmation_id"]
    say(manager, "报损柠檬汽水1瓶", conversation_id="talk")
    assert say(manager, "确认", conversation_id="talk", last_shown=shown)["outcome"] == "needs_confirmation"
