"""Who gets in. The routes are read from the app, so a new one is tested without being listed."""

import re
from datetime import UTC, datetime

import pytest
from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from storeops.storage.columns import stamp
from storeops.web import api, tables
from tests.stores import open_demo
from tests.web.serving import FROM_OWN_PAGE, LOSS, STOCK, logged, open_ticket, say, soup

OPEN = {("GET", "/health"), ("GET", "/openapi.json"), ("GET", "/sign-in"), ("POST", "/sign-in")}
OPEN |= {("POST", "/sign-in/again")}
SIGN_OUT = ("POST", "/sign-out")
ELSEWHERE = "https://elsewhere.example"
FORGED = [
    {"Sec-Fetch-Site": "cross-site", "Origin": ELSEWHERE},
    {"Sec-Fetch-Site": "same-site"},
    {"Origin": ELSEWHERE},
    {"Origin": "null"},
]


def routes(site):
    found = {
        (method, re.sub(r"{\w+}", "x", route.path))
        for route in iter_route_contexts(site.app.routes)
        for method in getattr(route, "methods", None) or ()
        if method != "HEAD"
    }
    assert found > OPEN | {("POST", "/api/turns"), ("POST", "/documents/upload")}
    return [*sorted(found - {SIGN_OUT}), SIGN_OUT]


def let_in(site, client):
    """The guarded routes that do not turn this client away."""

    def refuses(method, path):
        response = client.request(method, path)
        if path.startswith(api.PATHS):
            return response.status_code == 401 and response.headers["www-authenticate"] == "Bearer"
        return response.is_redirect and response.headers["location"].startswith("/sign-in")

    return [route for route in routes(site) if route not in OPEN and not refuses(*route)]


def test_every_route_refuses_a_missing_or_wrong_identity(serve):
    site = serve(service_token="s" * 32)
    revoked, secret = site.tokens.create("regional")
    site.tokens.revoke(revoked.id)
    strangers = [
        {},
        {"Authorization": "Bearer"},
        {"Authorization": "Bearer " + "s" * 31},
        {"Authorization": f"Bearer {secret}"},
        {"Authorization": f"Basic {site.token('regional')}"},
        {"Authorization": "Bearer 令牌".encode()},
        {"Cookie": "storeops_session=made-up"},
        {"Cookie": f"storeops_session={site.token('regional')}"},
    ]
    before = logged(site.assistant)
    for headers in strangers:
        assert let_in(site, site.client(**FROM_OWN_PAGE, **headers)) == [], headers
    assert logged(site.assistant) == before


def test_a_token_opens_the_api_and_a_session_the_console_and_neither_the_other(site):
    guarded = [route for route in routes(site) if route not in OPEN]
    of_api = [route for route in guarded if route[1].startswith(api.PATHS)]
    by_token = site.api("regional")
    by_token.headers.update(FROM_OWN_PAGE)
    assert let_in(site, by_token) == of_api
    pages = [route for route in guarded if route not in [*of_api, SIGN_OUT]]
    assert let_in(site, site.console("regional")) == pages


def test_the_open_routes_need_nothing(site):
    for path in ("/health", "/openapi.json", "/sign-in", "/static/console.css"):
        assert site.client().get(path).status_code == 200


def test_only_a_service_token_speaks_for_others(serve):
    site = serve(service_token="s" * 32)
    for service in (site.api(None), site.client(Authorization="Bearer " + "s" * 32)):
        turn_id = say(service, STOCK, user_id="clerk")["turn_id"]
        assert site.assistant.audit.show(turn_id).user_id == "clerk"
        assert service.post("/api/turns", json={"text": STOCK, "store_id": "S01"}).status_code == 400
        assert service.get("/api/turns", params={"user_id": "clerk"}).status_code == 403
        assert service.get("/api/turns", params={"user_id": "auditor"}).status_code == 200
    clerk, as_manager = site.api("clerk"), {"store_id": "S01", "user_id": "manager"}
    assert clerk.post("/api/turns", json={"text": STOCK, **as_manager}).status_code == 403
    assert clerk.get("/api/turns", params=as_manager).status_code == 403


def test_a_service_token_does_not_sign_in(site):
    response = site.client(**FROM_OWN_PAGE).post("/sign-in", data={"token": site.token(None)})
    assert soup(response, 401).select("[role=alert]")
    assert not response.cookies


def test_secrets_are_stored_as_digests_and_revoking_ends_sessions(serve, database_url):
    with open_demo(database_url) as assistant:
        site = serve(assistant)
        token, secret = site.tokens.create("manager")
        console = site.console("manager", secret)
        assert console.get("/chat").status_code == 200
        with assistant.database.connect() as connection:
            stored = str([connection.execute(select(t)).all() for t in (tables.tokens, tables.sessions)])
        stored += "".join(assistant.audit.export())
        assert token.id in stored
        assert secret not in stored
        assert console.cookies["storeops_session"] not in stored

        site.tokens.revoke(token.id)
        assert console.get("/chat").headers["location"] == "/sign-in?next=%2Fchat"
        site.close()


def test_a_session_ends_at_sign_out_and_at_its_expiry(site):
    leaving, staying = site.console("clerk"), site.console("clerk")
    copy = site.client(Cookie=f"storeops_session={leaving.cookies['storeops_session']}")
    assert copy.get("/chat").status_code == 200
    leaving.post("/sign-out")
    assert copy.get("/chat").status_code == 303

    assert staying.get("/chat").status_code == 200
    with site.assistant.database.statement() as connection:
        connection.execute(tables.sessions.update().values(expires_at=stamp(datetime.now(UTC))))
    assert staying.get("/chat").status_code == 303


def test_the_session_cookie_is_kept_from_scripts_and_other_sites(site):
    behind_tls = site.client(**FROM_OWN_PAGE, **{"X-Forwarded-Proto": "https"})
    cookie = behind_tls.post("/sign-in", data={"token": site.token("clerk")}).headers["set-cookie"]
    assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(cookie.split("; "))


def test_the_choice_of_users_exists_only_in_the_demo(serve):
    demo, real = serve(demo_users=[("manager", "S01")]), serve()
    visitor = demo.client(**FROM_OWN_PAGE)
    assert [b["value"] for b in soup(visitor.get("/sign-in")).select("[name=demo_user]")] == ["manager"]
    assert visitor.post("/sign-in", data={"demo_user": "regional"}).status_code == 401
    assert visitor.post("/sign-in", data={"demo_user": "manager"}).status_code == 303
    assert visitor.get("/chat").status_code == 200

    # The two share a database, so the demo's session is there to be found.
    stranger = real.client(**FROM_OWN_PAGE, Cookie=f"storeops_session={visitor.cookies['storeops_session']}")
    assert not soup(stranger.get("/sign-in")).select("[name=demo_user]")
    assert stranger.post("/sign-in", data={"demo_user": "manager"}).status_code == 401
    assert let_in(real, stranger) == []


def test_a_forged_post_fails_on_every_console_route(site):
    ticket_id = open_ticket(site.assistant).data["ticket_id"]
    manager, close = site.console("manager"), f"/tickets/{ticket_id}/close"
    del manager.headers["Sec-Fetch-Site"]
    posts = [path for method, path in routes(site) if method == "POST" and not path.startswith(api.PATHS)]
    for headers in [*FORGED, {}]:
        statuses = {path: manager.post(path, headers=headers).status_code for path in [*posts, close]}
        assert statuses == dict.fromkeys(statuses, 403), headers
    assert len(site.assistant.tickets.open_in("S01")) == 1

    assert manager.post(close, headers={"Origin": site.url}).status_code == 303
    assert site.assistant.tickets.open_in("S01") == []


def by_cookie(request):
    return request.cookies.get("who")


async def by_cookie_later(request):
    return by_cookie(request)


@pytest.mark.parametrize("authenticator", [by_cookie, by_cookie_later])
def test_a_hosts_authenticator_names_the_user(serve, authenticator):
    site = serve(authenticator=authenticator)
    assert let_in(site, site.client(**FROM_OWN_PAGE)) == []
    clerk = site.client(Cookie="who=clerk")
    assert site.assistant.audit.show(say(clerk, STOCK)["turn_id"]).user_id == "clerk"
    assert clerk.get("/chat").status_code == 200
    assert clerk.get("/audit").status_code == 403
    assert site.client(Cookie="who=nobody").get("/chat").status_code == 403


def test_a_hosts_cookie_does_not_carry_a_forged_post_into_the_api(serve):
    site = serve(authenticator=by_cookie)
    manager, before = site.client(Cookie="who=manager"), logged(site.assistant)
    posts = [path for method, path in routes(site) if method == "POST" and path.startswith(api.PATHS)]
    for headers in FORGED:
        for path in posts:
            response = manager.post(path, json={"text": LOSS, "store_id": "S01"}, headers=headers)
            assert response.status_code == 403, (path, headers)
    assert logged(site.assistant) == before


def test_it_works_mounted_under_a_prefix(serve):
    site = serve(host=FastAPI())
    assert site.client().get("/chat").headers["location"] == "/assistant/sign-in?next=%2Fchat"
    assert site.client().get("/api/turns").json()["detail"]
    assert site.client().get("/openapi.json").json()["servers"] == [{"url": "/assistant"}]
    assert say(site.api("clerk"), STOCK)["outcome"] == "answered"
    console = site.console("regional")
    for path in ("/chat", "/approvals", "/audit", "/quality", "/documents"):
        tags = soup(console.get(path)).select("[href], [action], [src]")
        links = {tag.get("href") or tag.get("action") or tag["src"] for tag in tags}
        assert all(link.startswith(("/assistant/", "?")) for link in links), links
