"""Markup stays text: it is put everywhere that people can write, and every page is then read."""

from urllib.parse import urlencode

from fastapi.routing import iter_route_contexts

from storeops.web import api
from storeops_skills.sql import tables
from tests.stores import talk
from tests.web.serving import ask_for_approval, open_ticket, save_report, soup

MARKUP = """"'></pre><img planted src=x onerror=alert(1)><script planted>alert(1)</script>"""


def marked(where):
    return f"{where} {MARKUP}"


def plant(site):
    assistant = site.assistant
    with assistant.database.transaction() as connection:
        products = tables.products
        connection.execute(products.update().where(products.c.sku == "D004").values(name=marked("product")))
        connection.execute(tables.staff.update().values(name=marked("person")))
        connection.execute(tables.stores.update().values(name=marked("store")))
    console = site.console("regional")
    document = f"{marked('heading')}\n\nThe awning is folded at nine. {marked('document')}\n"
    name = "file '><img planted src=x>.txt"
    assert console.post("/documents/upload", files={"file": (name, document.encode())}).status_code == 303

    turns = [ask_for_approval(assistant, "报损D004 2瓶").turn_id]
    open_ticket(assistant, f"转人工 {marked('ticket')}")
    talk(assistant, f"转人工 {marked('ticket')}", user="regional")
    question = {"question": "When is the awning folded?"}
    turns.append(talk(assistant, "", user="regional", skill="knowledge_answer", slots=question).turn_id)
    for text in ("D004还有多少", marked("message")):
        turns.append(talk(assistant, text, user="regional").turn_id)
    turns.append(assistant.feedback.mark(turns[-1], user_id="regional", good=False, comment=marked("comment")))
    return turns, save_report(assistant, marked("title"), marked("case"))


def test_markup_stays_text_on_every_page(serve):
    site = serve(demo_users=[("clerk", "S01")])
    turns, report = plant(site)
    typed = urlencode(dict.fromkeys(["by", "skill", "subject", "question", "conversation"], marked("query")))
    pages = {
        "/": ([""], ["person", "store"]),
        "/sign-in": ([""], ["person"]),
        "/chat": (["?conversation=talk", f"?{typed}"], ["product", "message", "document"]),
        "/conversations": ([""], ["person"]),
        "/requests": ([""], ["ticket"]),
        "/approvals": ([""], ["person", "product", "ticket"]),
        "/audit": (["", f"?{typed}"], ["message"]),
        "/audit/{turn_id}": (turns, ["product", "message", "document", "person"]),
        "/quality": ([""], ["message", "comment", "title"]),
        "/quality/reports/{report_id}": ([report], ["title", "case"]),
        "/import": ([""], ["person"]),
        "/documents": (["?question=When is the awning folded", f"?{typed}"], ["document"]),
    }
    assert {*pages, "/download/{turn_id}"} == {
        route.path
        for route in iter_route_contexts(site.app.routes)
        if "GET" in (getattr(route, "methods", None) or ()) and not route.path.startswith(api.PATHS)
    }

    console = site.console("regional")
    for route, (endings, expected) in pages.items():
        text = ""
        for ending in endings:
            response = console.get(route.partition("{")[0] + ending, follow_redirects=True)
            page = soup(response)
            assert page.select("[planted], script") == [], response.url
            assert response.headers["content-security-policy"].startswith("default-src 'none';")
            assert "script-src" not in response.headers["content-security-policy"]
            text += page.get_text()
        for where in expected:
            assert marked(where)[:50] in text, (route, where)


def test_markup_stays_text_in_errors(site):
    manager, markup = site.console("manager"), "<img planted src=x>"
    refusals = [
        manager.post("/documents/upload", files={"file": (f"{markup}.exe", b"words")}),
        manager.post(f"/tickets/{markup}/close"),
    ]
    for response in refusals:
        page = soup(response, 400)
        assert markup in page.get_text()
        assert page.select("[planted]") == []

    as_json = site.api(None).get("/api/tickets", params={"store_id": "S01", "user_id": markup})
    assert markup in as_json.json()["detail"]
    assert as_json.headers["content-type"] == "application/json"
    assert as_json.headers["x-content-type-options"] == "nosniff"
