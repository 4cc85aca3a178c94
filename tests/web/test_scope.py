"""A user's role and stores limit what they see and do, in the API and in the console alike."""

from storeops_skills.sql.tables import staff
from tests.stores import talk
from tests.web.serving import NONSENSE, STOCK, ask_for_approval, logged, open_ticket, soup

HERE = {"store_id": "S01"}


def test_one_stores_manager_cannot_read_or_touch_anothers(site):
    assistant = site.assistant
    turn = talk(assistant, NONSENSE, user="clerk").turn_id
    approval = ask_for_approval(assistant).data["approval_id"]
    ticket = open_ticket(assistant).data["ticket_id"]
    assistant.knowledge.add_bytes("own.md", b"The safe is behind the flour.", store_id="S01")
    api, console = site.api("manager3"), site.console("manager3")
    before = logged(assistant)

    refusals = [
        (404, api.get(f"/api/turns/{turn}")),
        (404, api.post(f"/api/turns/{turn}/feedback", json={"good": False})),
        (403, api.get("/api/turns", params=HERE)),
        (403, api.get("/api/approvals", params=HERE)),
        (403, api.post(f"/api/approvals/{approval}/decision", json={**HERE, "decision": "approve"})),
        (
            404,
            api.post(f"/api/approvals/{approval}/decision", json={"store_id": "S02", "decision": "reject"}),
        ),
        (403, api.get("/api/tickets", params=HERE)),
        (403, api.post(f"/api/tickets/{ticket}/close", params=HERE)),
        (400, api.post(f"/api/tickets/{ticket}/close", params={"store_id": "S02"})),
        (404, console.get(f"/audit/{turn}")),
        (404, console.post(f"/chat/{turn}/feedback", data={"good": False})),
        (404, console.post(f"/quality/{turn}/review", data={"intent": "help"})),
        (404, console.post(f"/quality/{turn}/dismiss")),
        (404, console.post(f"/approvals/{approval}", data={"decision": "approve"})),
        (400, console.post(f"/tickets/{ticket}/close")),
        (404, console.post("/documents/remove", data={"source": "own.md"})),
        *(
            (403, console.get(path, params={"store": "S01"}))
            for path in ("/chat", "/approvals", "/audit", "/quality", "/documents")
        ),
    ]
    for status, response in refusals:
        assert response.status_code == status, response.url
    assert api.get(f"/api/turns/{turn}").json() == api.get("/api/turns/0").json()
    assert api.get("/api/turns", params={"by": "clerk"}).json()["items"] == []

    assert logged(assistant) == before
    pages = [
        "/chat?conversation=talk",
        "/conversations",
        "/requests",
        "/approvals",
        "/audit?everywhere=1",
        "/quality",
        "/documents",
    ]
    theirs = "".join(str(soup(console.get(path))) for path in pages)
    ours = "".join(site.console("manager").get(path).text for path in pages)
    for private in (turn, NONSENSE, approval, ticket, "own.md"):
        assert private in ours
        assert private not in theirs


def test_a_turn_that_read_other_stores_is_closed_to_this_stores_manager(site):
    reply = talk(site.assistant, "S02 昨天的销售额", user="regional")
    assert reply.outcome == "answered"
    for user, status in (("manager", 403), ("manager3", 404), ("regional2", 200), ("auditor", 200)):
        assert site.api(user).get(f"/api/turns/{reply.turn_id}").status_code == status, user
        assert site.console(user).get(f"/audit/{reply.turn_id}").status_code == status, user


def test_records_of_no_store_are_for_those_who_audit_every_store(site):
    auditor, manager = site.api("auditor"), site.api("manager")
    note = auditor.get("/api/turns", params={"skill": "token_created"}).json()["items"][0]["turn_id"]
    assert "manager" in soup(site.console("auditor").get(f"/audit/{note}")).pre.text
    assert manager.get("/api/turns", params={"skill": "token_created"}).json()["items"] == []
    assert manager.get(f"/api/turns/{note}").status_code == 404


def test_a_clerk_sees_only_their_own_trace_and_none_of_its_data(site):
    turn = talk(site.assistant, "How much does lemon soda cost?", STOCK, user="clerk").turn_id
    whole = site.api("auditor").get(f"/api/turns/{turn}").json()
    own = site.api("clerk").get(f"/api/turns/{turn}").json()
    assert own["transitions"] == whole["transitions"]
    assert all(call["result"] for call in whole["tool_calls"])
    assert {call["result"] for call in own["tool_calls"]} == {None}
    assert "on_hand" in site.console("auditor").get(f"/audit/{turn}").text
    assert "on_hand" not in str(soup(site.console("clerk").get(f"/audit/{turn}")))
    assert site.api("clerk2").get(f"/api/turns/{turn}").status_code == 404
    assert not soup(site.console("clerk2").get("/chat?conversation=talk")).select(".said")


def test_each_role_is_offered_just_the_pages_that_it_may_open(site):
    everything = ["/chat", "/requests", "/approvals", "/audit", "/quality", "/documents"]
    allowed = {"clerk": everything[:2], "auditor": ["/chat", "/audit"], "manager": everything}
    for user, paths in allowed.items():
        console = site.console(user)
        assert [a["href"].partition("?")[0] for a in soup(console.get("/chat")).select("nav a")] == paths
        unlisted = ["/approvals"] if user == "clerk" else []  # It shows a clerk only what they wait for.
        assert [path for path in everything if console.get(path).status_code == 200] == paths + unlisted


def test_a_role_without_the_right_cannot_post_by_hand(site):
    turn = talk(site.assistant, NONSENSE, user="clerk").turn_id
    ticket = open_ticket(site.assistant).data["ticket_id"]
    for user in ("clerk", "auditor"):
        console = site.console(user)
        refused = [
            console.post(f"/quality/{turn}/review", data={"intent": "help"}),
            console.post(f"/quality/{turn}/dismiss"),
            console.post(f"/tickets/{ticket}/close"),
            console.post("/documents/upload", files={"file": ("a.md", b"Some words.")}),
            console.post("/documents/remove", data={"source": "returns.md"}),
            console.get("/quality/reports/x"),
        ]
        assert {response.status_code for response in refused} == {403}
    assert site.console("clerk").post("/audit/verify").status_code == 403
    assert site.api("auditor").post(f"/api/turns/{turn}/feedback", json={"good": True}).status_code == 403


def test_a_shared_document_needs_the_right_in_every_store(site):
    def upload_and_remove(user):
        console, shared = site.console(user), {"shared": "true"}
        return {
            console.post("/documents/upload", data=shared, files={"file": ("a.md", b"Words.")}).status_code,
            console.post("/documents/remove", data={**shared, "source": "returns.md"}).status_code,
        }

    assert upload_and_remove("manager") == {403}
    assert upload_and_remove("regional") == {303}
    names = [document.source for document in site.assistant.knowledge.documents("S03")]
    assert "a.md" in names
    assert "returns.md" not in names


def test_a_right_that_is_taken_away_ends_at_once(site):
    turn = talk(site.assistant, STOCK).turn_id
    api, console = site.api("manager"), site.console("manager")
    assert console.get("/audit").status_code == 200
    with site.assistant.database.statement() as connection:
        connection.execute(staff.delete().where(staff.c.user_id == "manager"))
    assert console.get("/audit").status_code == 403
    assert api.get(f"/api/turns/{turn}").status_code == 404
