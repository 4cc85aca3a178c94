import json
import time
import traceback
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from storeops import Call, ConfigurationError, Frozen, Member, Rejected, Store, ToolError, ToolTimeout
from storeops.core.settings import ToolSettings
from storeops.execution.attempt import Fault
from storeops.execution.runner import ToolRunner
from storeops.net.service import HttpService
from tests.local_http import HANG_UP, Answer, local_server, refusing_port

SECRET = "Bearer s3cret-9d1"
PRICED = {
    "type": "object",
    "properties": {"price": {"type": "number", "minimum": 0.1, "multipleOf": 0.01}, "n": {"type": "integer"}},
    "required": ["price"],
}


class Line(Frozen):
    sku: str
    quantity: Decimal


@pytest.fixture
def server():
    with local_server() as server:
        server.script(Answer(b'{"price": 19.90, "n": 3.0}'))
        yield server


@pytest.fixture
def service(server):
    with closing(HttpService(f"{server.url}/api/", headers={"Authorization": SECRET})) as service:
        yield service


@pytest.fixture
def call():
    member = Member(user_id="m1", name="M", store=Store(id="S 1", name="One"), role="manager")
    return Call(None, member, datetime.now(UTC), time.monotonic() + 60, key="key-1")


@pytest.fixture
def runner():
    with closing(ToolRunner(ToolSettings())) as runner:
        yield runner


def price_tool(service, **options):
    usual = {"permission": "read", "input_schema": {"required": ["sku"]}, "output_schema": PRICED}
    return service.read("price_get", "/prices/{sku}", **usual | options)


@pytest.mark.parametrize(
    ("sku", "segment"),
    [
        ("../a?b=1#c", "..%2Fa%3Fb%3D1%23c"),
        ("..", "%2E%2E"),
        (".", "%2E"),
        ("%2F {sku}\r\n", "%252F%20%7Bsku%7D%0D%0A"),
        ("雪", "%E9%9B%AA"),
        (0, "0"),
    ],
)
def test_a_value_stays_inside_its_path_segment(server, service, call, sku, segment):
    service.request(call, "GET", "/stores/{call.store_id}/{sku}/stock", {"sku": sku, "call.store_id": "S2"})
    assert server.requests[0].target == f"/api/stores/S%201/{segment}/stock"


@pytest.mark.parametrize("values", [{}, {"sku": ""}, {"sku": None}, {"sku": "\ud800"}, {"sku": Decimal("NaN")}])
def test_a_value_that_cannot_be_sent_is_refused_first(server, service, call, values):
    with pytest.raises(ToolError) as caught:
        service.request(call, "DELETE", "/stock/{sku}", values)
    assert (type(caught.value), caught.value.retry, server.requests) == (ToolError, False, [])


def test_reads_put_other_values_in_the_query_and_share_one_connection(server, service, call):
    values = {"skus": ["a&b", "c"], "since": date(2026, 3, 1), "all": True, "category": None}
    for _ in range(2):
        service.request(call, "GET", "/stock?by={call.user_id}", values)
    first, second = server.requests
    assert first.query == {"by": ["m1"], "skus": ["a&b", "c"], "since": ["2026-03-01"], "all": ["true"]}
    assert (first.headers["authorization"], first.headers["idempotency-key"]) == (SECRET, None)
    assert first.client_port == second.client_port


@pytest.mark.parametrize(("decimals", "mark"), [("string", '"'), ("number", "")])
def test_a_write_carries_its_key_and_exact_values(server, call, decimals, mark):
    values = {
        "price": Decimal("12345678901234567.10"),
        "lines": [Line(sku="007", quantity=Decimal("1E+2"))],
        "at": datetime.fromisoformat("2026-03-18T10:00:00+08:00"),
    }
    options = {"decimals": decimals, "headers": lambda call: {"X-User": call.member.user_id}}
    with closing(HttpService(server.url, **options)) as service:
        service.request(call, "post", "/moves", values)
    [request] = server.requests
    assert (request.headers["idempotency-key"], request.headers["x-user"]) == ("key-1", "m1")
    assert request.body.decode() == (
        f'{{"price":{mark}12345678901234567.10{mark},"lines":[{{"sku":"007","quantity":{mark}100{mark}}}],'
        '"at":"2026-03-18T10:00:00+08:00"}'
    )


def test_a_backend_gets_its_own_types(server, service, call):
    server.script(Answer(b'[{"sku": "007", "quantity": 0.10}]'), Answer([{"sku": SECRET}]))
    [line] = service.request(call, "GET", "/lines", returns=list[Line])
    assert (line.sku, str(line.quantity)) == ("007", "0.10")
    with pytest.raises(ToolError, match="JSON expected"):
        service.request(call, "GET", "/lines", returns=list[Line])


@pytest.mark.parametrize(
    ("answer", "on_read", "on_write", "retry"),
    [
        *[(Answer(SECRET, status), Rejected, Rejected, False) for status in (409, 412, 422)],
        *[(Answer(SECRET, status), ToolError, ToolError, False) for status in (400, 401, 404)],
        (Answer(SECRET, 429), ToolError, ToolError, True),
        (Answer(SECRET, 503), ToolError, ToolTimeout, True),
        (Answer(SECRET, 303, {"Location": "/api/elsewhere"}), ToolError, ToolTimeout, False),
        (Answer(SECRET.encode()), ToolError, ToolTimeout, False),
        (Answer(b"NaN"), ToolError, ToolTimeout, False),
        (HANG_UP, ToolError, ToolTimeout, True),
    ],
)
def test_a_failure_says_whether_a_write_may_land_and_holds_no_secret(
    server, service, call, answer, on_read, on_write, retry
):
    server.script(answer)
    for method, kind in (("GET", on_read), ("POST", on_write)):
        with pytest.raises(ToolError) as caught:
            service.request(call, method, "/things")
        assert (type(caught.value), caught.value.retry) == (kind, retry)
        assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert len(server.requests) == 2


def test_a_write_that_gets_no_answer_may_land_and_a_refused_one_cannot(server, call):
    server.respond = server.stall
    with refusing_port() as port:
        for url, kind in ((server.url, ToolTimeout), (f"http://127.0.0.1:{port}", ToolError)):
            with closing(HttpService(url, read_seconds=0.1)) as service, pytest.raises(ToolError) as caught:
                service.request(call, "POST", "/moves")
            assert type(caught.value) is kind


def test_a_results_decimals_survive_being_stored(service, call, runner):
    tool = price_tool(service)
    attempt = runner.run(tool(sku="A1"), call, 1, None)
    result = tool.output.validate_python(json.loads(json.dumps(attempt.result)))
    assert repr(result["price"]) == "Decimal('19.90')"


@pytest.mark.parametrize("body", [b'{"price": "19.90"}', b'{"price": 0.105}', b'{"price": 1e99}', b"{}", b""])
def test_a_result_that_breaks_its_schema_is_invalid(server, service, call, runner, body):
    server.script(Answer(body))
    assert runner.run(price_tool(service)(sku="A1"), call, 1, None).fault is Fault.INVALID


def test_arguments_that_break_their_schema_are_never_sent(server, service, call, runner):
    attempt = runner.run(price_tool(service)(code="A1"), call, 1, None)
    assert "required" in attempt.error and (attempt.retry, server.requests) == (False, [])


def test_a_schema_is_never_fetched(server, service, call, runner):
    tool = price_tool(service, input_schema={"$ref": f"{server.url}/schema"})
    assert runner.run(tool(sku="A1"), call, 1, None).fault and server.requests == []


def test_a_404_can_mean_none(server, service, call, runner):
    server.script(Answer(status=404))
    attempt = runner.run(price_tool(service, missing_ok=True)(sku="A1"), call, 1, None)
    assert (attempt.fault, attempt.result) == (None, None)


def test_a_write_is_read_back_by_its_key(server, service, call, runner):
    tool = service.write(
        "price_set",
        "PUT",
        "/prices/{sku}",
        permission="write",
        input_schema={},
        output_schema=PRICED,
        verify="/prices/{sku}/changes/{call.key}",
        undo=None,
    )
    step = tool(sku="A1", price=2)
    call = replace(call, arguments=step.arguments)
    server.script(Answer(status=404), Answer(status=504), Answer({"price": 2}))
    assert runner.read_back(tool, call, None).result is None
    assert runner.run(step, call, 1, None).fault is Fault.TIMEOUT
    assert runner.read_back(tool, call, None).result == {"price": 2}
    assert server.requests[1].json == {"price": 2}
    assert server.requests[2].target == "/api/prices/A1/changes/key-1"


def test_a_wrong_declaration_is_refused_at_once(service):
    with pytest.raises(ConfigurationError, match="price_get"):
        price_tool(service, output_schema={"type": "money"})
    with pytest.raises(ConfigurationError, match="slash"):
        service.read("t", "{sku}", permission="read", input_schema={}, output_schema={})
