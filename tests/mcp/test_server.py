"""The official client, in the protocol that asks in rounds and in the one that asks mid-call."""

import asyncio
import signal
import subprocess
import sys
from contextlib import asynccontextmanager

import httpx
import httpx2
import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError

from storeops.cli import storeops
from storeops.mcp.server import Caller, build_server
from storeops.mcp.transports import http_app
from storeops.web import Tokens
from tests.chat.conftest import on_hand, scripted
from tests.web.serving import running

STOCK = ("inventory_query_stock", {"products": ["D001"]})
LOSS = ("inventory_adjust_stock", {"lines": [{"product": "D001", "quantity": "loss:2"}]})
PRICE = ("product_change_price", {"lines": [{"product": "D001", "price": "3.60"}]})
YES = types.ElicitResult(action="accept", content={"confirm": True})
both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@pytest.fixture
def assistant(demo_url):
    with scripted(demo_url) as opened:
        yield opened


class Person:
    def __init__(self, answer=YES, meanwhile=lambda: None):
        self.answer, self.meanwhile, self.shown = answer, meanwhile, []

    async def __call__(self, _context, form):
        self.shown.append(form.message)
        self.meanwhile()
        return self.answer


def local(assistant, user="manager", *, changes=True, **options):
    return Client(build_server(assistant, lambda _: Caller(user, "S01"), changes=changes), **options)


@asynccontextmanager
async def remote(url, token, **options):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


def using(connecting, use):
    async def run():
        async with connecting as client:
            return await use(client)

    return asyncio.run(run())


def call(connecting, request):
    return using(connecting, lambda client: client.call_tool(*request))


def tools_of(connecting):
    return {tool.name: tool for tool in using(connecting, lambda client: client.list_tools()).tools}


def outcome(result):
    return result.structured_content["outcome"]


def test_each_skill_that_the_user_may_use_is_a_tool(assistant):
    everything, clerks = tools_of(local(assistant, "regional")), tools_of(local(assistant, "clerk"))

    assert everything.keys() == assistant._services.registry.skills.keys()
    assert LOSS[0] in clerks and PRICE[0] not in clerks
    for tool in everything.values():
        Draft202012Validator.check_schema(tool.input_schema)
    for name, arguments in (STOCK, LOSS, PRICE):
        Draft202012Validator(everything[name].input_schema).validate(arguments)
    assert "`loss:`" in str(everything[LOSS[0]].input_schema)


def test_changes_and_tickets_are_off_unless_turned_on(assistant):
    tools, person = tools_of(local(assistant, changes=False)), Person()

    assert STOCK[0] in tools and all(tool.annotations.read_only_hint for tool in tools.values())
    for request in (LOSS, ("handoff", {"matter": "the till"})):
        result = call(local(assistant, changes=False, elicitation_callback=person), request)
        assert request[0] not in tools and result.is_error and "--allow-changes" in result.content[0].text
    assert (person.shown, on_hand(assistant)) == ([], 211)


def test_a_question_is_answered_and_logged(assistant):
    result = call(local(assistant, "clerk", changes=False), STOCK)

    assert "211" in result.content[0].text and not result.is_error
    assert assistant.audit.show(result.structured_content["turn_id"]).user_id == "clerk"


def test_the_documents_are_searched(assistant):
    result = call(local(assistant), ("knowledge_answer", {"question": "how long is the return period?"}))

    assert result.structured_content["citations"]


def test_an_unclear_name_gets_options_whose_ids_can_be_sent(assistant):
    def loss_of(product):
        request = (LOSS[0], {"lines": [{"product": product, "quantity": "loss:2"}]})
        return call(local(assistant, elicitation_callback=Person()), request)

    asked = loss_of("cola")

    assert outcome(asked) == "needs_input"
    assert outcome(loss_of(asked.structured_content["options"][0]["id"])) == "done"


@both_protocols
@pytest.mark.parametrize(("user", "ends", "left"), [("manager", "done", 209), ("clerk", "awaiting_approval", 211)])
def test_a_change_is_shown_and_confirmed_and_may_still_need_approval(assistant, mode, user, ends, left):
    person = Person()

    assert outcome(call(local(assistant, user, mode=mode, elicitation_callback=person), LOSS)) == ends
    assert ["Cola 330ml" in text for text in person.shown] == [True]
    assert on_hand(assistant) == left


@both_protocols
@pytest.mark.parametrize(
    "answer",
    [
        None,
        types.ElicitResult(action="decline", content={"confirm": True}),
        types.ElicitResult(action="cancel"),
        types.ElicitResult(action="accept"),
        types.ElicitResult(action="accept", content={"confirm": False}),
        types.ElicitResult(action="accept", content={"confirm": "false"}),
    ],
)
def test_nothing_but_a_yes_makes_a_change(assistant, mode, answer):
    result = call(local(assistant, mode=mode, elicitation_callback=answer and Person(answer)), LOSS)

    assert result.is_error and result.content[0].text.startswith("Nothing changed")
    assert on_hand(assistant) == 211


@both_protocols
def test_a_price_that_moves_before_the_yes_is_shown_again(assistant, mode):
    def colleague_changes_it():
        if len(person.shown) == 1:
            who = {"user_id": "manager2", "store_id": "S01", "conversation_id": "c"}
            assistant.handle(skill=PRICE[0], slots={"lines": [{"product": "D001", "price": "3.40"}]}, **who)
            assert assistant.handle("yes", **who).outcome == "done"

    person = Person(meanwhile=colleague_changes_it)

    assert outcome(call(local(assistant, mode=mode, elicitation_callback=person), PRICE)) == "done"
    assert ["3.40" in text for text in person.shown] == [False, True]


def test_a_yes_counts_once_and_only_for_the_call_that_was_shown(assistant):
    async def use(client):
        def round_(arguments, **more):
            return client.session.call_tool(LOSS[0], arguments, allow_input_required=True, **more)

        yes = {"input_responses": {"confirmation": YES}}
        asked = await round_(LOSS[1], **yes)
        more = {"lines": [{"product": "D001", "quantity": "loss:9"}]}
        for arguments, state in ((more, asked.request_state), (LOSS[1], '["manager", "S01", "c", "p", "t"]')):
            with pytest.raises(MCPError, match="requestState"):
                await round_(arguments, request_state=state, **yes)
        assert on_hand(assistant) == 211
        return [await round_(LOSS[1], request_state=asked.request_state, **yes) for _ in range(2)]

    first, again = using(local(assistant, elicitation_callback=Person()), use)

    assert first.structured_content == again.structured_content and on_hand(assistant) == 209


@pytest.mark.parametrize(
    "request_", [PRICE, (STOCK[0], STOCK[1] | {"stores": ["S02"]}), ("sales_query", {"stores": ["S02"]})]
)
def test_what_the_user_may_not_do_is_denied_and_logged(assistant, request_):
    result = call(local(assistant, "clerk", elicitation_callback=Person()), request_)

    assert result.is_error
    assert assistant.audit.show(result.structured_content["turn_id"]).outcome == "denied"


@pytest.mark.parametrize("arguments", [{"confirm": True}, {"user_id": "regional"}, {"reason": "x" * 100_000}])
def test_arguments_that_a_skill_does_not_take_are_an_error(assistant, arguments):
    assert call(local(assistant, elicitation_callback=Person()), (LOSS[0], LOSS[1] | arguments)).is_error
    assert on_hand(assistant) == 211


@both_protocols
def test_over_http_the_token_says_who_calls(assistant, mode):
    tokens = Tokens(assistant)
    (made, manager), (_, clerk), (_, service) = map(tokens.create, ("manager", "clerk", None))
    with running(http_app(assistant, changes=True)) as site:

        def as_(token, query, request):
            return call(remote(f"{site}/mcp{query}", token, mode=mode, elicitation_callback=Person()), request)

        assert outcome(as_(manager, "", LOSS)) == "done"
        assert outcome(as_(clerk, "", PRICE)) == outcome(as_(clerk, "?store_id=S02", STOCK)) == "denied"
        assert "209" in as_(service, "?user_id=regional&store_id=S01", STOCK).content[0].text
        for token, query, says in (
            (clerk, "?user_id=manager", "Only a service token"),
            (service, "", "name the user"),
            (service, "?user_id=regional", "3 stores"),
        ):
            assert says in as_(token, query, STOCK).content[0].text
        tokens.revoke(made.id)
        for headers in ({}, {"Authorization": f"Bearer {manager}"}):
            assert httpx.post(f"{site}/mcp", json={}, headers=headers, trust_env=False).status_code == 401


def test_the_command_serves_questions_over_http(assistant, demo_url):
    words = [sys.executable, "-m", "storeops", "--db", demo_url, "mcp", "--http", "--port", "0"]
    token = Tokens(assistant).create("manager")[1]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[2]
            assert "211" in call(remote(url, token), STOCK).content[0].text
            assert LOSS[0] not in tools_of(remote(url, token))
        finally:
            process.send_signal(signal.SIGINT)

    assert process.returncode == 0


def test_the_command_serves_over_stdio(assistant, demo_url):
    words = f"-m storeops --app {scripted.__module__}:scripted mcp --user manager --store S01 --allow-changes".split()
    process = StdioServerParameters(command=sys.executable, args=words, env={"STOREOPS_DB": demo_url})

    assert outcome(call(Client(process, elicitation_callback=Person()), LOSS)) == "done"
    assert on_hand(assistant) == 209


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("", "either"),
        ("--user clerk", "either"),
        ("--http --user clerk", "either"),
        ("--user clerk --store S02", "S02"),
    ],
)
def test_the_command_says_what_is_wrong(demo_url, words, says):
    done = CliRunner().invoke(storeops, ["--db", demo_url, "mcp", *words.split()])

    assert done.exit_code and says in done.output
