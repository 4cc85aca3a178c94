import base64
import email
import email.policy
import hashlib
import hmac
import logging
import socket
import ssl
import traceback
from contextlib import contextmanager

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from pydantic import ValidationError

from storeops import ConfigurationError
from storeops.core.settings.messages import NotifySettings
from storeops.messages.notifier import Message, NotSent, Throttled, notifier_from
from tests.local_http import HANG_UP, Answer, local_server, refusing_port

TOKEN, SECRET = "tok-4f9a", "SEC-77b1"


def message(**fields):
    usual = {"user_id": "m1", "name": "店长", "email": "m1@example.com", "store_id": "S1"}
    return Message(**usual | {"subject": "待审批", "text": "雪碧 3箱"} | fields)


@pytest.fixture
def server():
    with local_server() as server:
        server.script(Answer({"errcode": 0, "errmsg": "ok"}))
        yield server


def robot(kind, server, **more):
    return notifier_from(NotifySettings(**{f"{kind}_url": f"{server.url}/send?key={TOKEN}"}, **more))


def test_no_settings_mean_no_channel():
    assert notifier_from(NotifySettings()) is None


def test_unusable_settings_are_refused():
    with pytest.raises(ValidationError, match="only one"):
        NotifySettings(wecom_url="a", dingtalk_url="b")
    with pytest.raises(ConfigurationError, match="WeCom") as caught:
        notifier_from(NotifySettings(wecom_url=TOKEN))
    assert TOKEN not in str(caught.value)


def test_dingtalk_requests_are_signed(server):
    robot("dingtalk", server, dingtalk_secret=SECRET).send(message())
    [request] = server.requests
    [timestamp] = request.query["timestamp"]
    signed = hmac.new(SECRET.encode(), f"{timestamp}\n{SECRET}".encode(), hashlib.sha256).digest()
    assert (request.query["sign"], request.query["key"]) == ([base64.b64encode(signed).decode()], [TOKEN])
    assert len(timestamp) == 13
    assert request.json == {"msgtype": "text", "text": {"content": "店长 · 待审批\n雪碧 3箱"}}


@pytest.mark.parametrize(("kind", "limit"), [("dingtalk", 5000), ("wecom", 2048)])
def test_text_mentions_nobody_and_a_long_one_keeps_both_ends(server, kind, limit):
    robot(kind, server).send(message(name="@all", text="<@all>" + "货" * 9000 + "批准 A7"))
    content = server.requests[0].json["text"]["content"]
    assert "@" not in content
    assert "待审批" in content and content.endswith("批准 A7")
    assert limit - 8 <= len(content.encode()) <= limit


@pytest.mark.parametrize(
    ("kind", "answer", "retry"),
    [
        ("dingtalk", Answer({"errcode": 410100}), True),
        ("dingtalk", Answer({"errcode": 310000, "errmsg": f"sign not match {SECRET}"}), True),
        ("dingtalk", Answer({"errcode": 400101, "errmsg": TOKEN}), False),
        ("dingtalk", Answer({"errcode": 430102}), False),
        ("wecom", Answer({"errcode": 45009}), True),
        ("wecom", Answer({"errcode": 93000}), False),
        ("wecom", Answer(b"<html>a gateway</html>"), True),
        ("wecom", Answer([], 502), True),
        ("wecom", HANG_UP, True),
    ],
)
def test_a_robots_errors_are_told_apart_and_hold_no_secret(server, caplog, kind, answer, retry):
    caplog.set_level(logging.DEBUG)
    server.script(answer)
    with pytest.raises(NotSent) as caught:
        robot(kind, server, dingtalk_secret=SECRET).send(message())
    assert caught.value.retry is retry
    shown = caplog.text + "".join(traceback.format_exception(caught.value))
    assert TOKEN not in shown and SECRET not in shown


def test_a_robot_sends_twenty_messages_a_minute(server):
    notifier = robot("wecom", server)
    with pytest.raises(Throttled):
        for _ in range(21):
            notifier.send(message())
    assert len(server.requests) == 20


class Mailbox:
    def __init__(self):
        self.envelopes, self.answer = [], "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        self.envelopes.append(envelope)
        return self.answer


def smtp(port, security="none", **more):
    usual = {"smtp_host": "127.0.0.1", "smtp_from": "ops@example.com"}
    return notifier_from(NotifySettings(smtp_port=port, smtp_security=security, **usual, **more))


@contextmanager
def mail_server(**options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(Mailbox(), "127.0.0.1", port, **options)
    controller.start()
    try:
        yield controller.handler, port
    finally:
        controller.stop()


@pytest.mark.parametrize(
    "subject", ["审批\r\nBcc: x@example.com", "=?utf-8?q?a=0D=0ABcc:_x@example.com?=", "a\u2028Bcc: x@y.z"]
)
def test_mail_arrives_whole_and_no_text_becomes_a_header(subject):
    with mail_server() as (mailbox, port):
        smtp(port).send(message(subject=subject, text="雪碧\n.\nBcc: x@example.com"))
    [envelope] = mailbox.envelopes
    mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert envelope.rcpt_tos == ["m1@example.com"]
    assert "Bcc" not in mail and "Bcc:" in mail["Subject"]
    assert mail.get_content().splitlines() == ["雪碧", ".", "Bcc: x@example.com"]


@pytest.mark.parametrize("address", [None, "", "m1", "a@example.com, b@example.com", "a@example.com\n"])
def test_mail_needs_one_valid_address(address):
    assert not smtp(25).reaches(message(email=address))


@pytest.mark.parametrize(("answer", "retry"), [("451 Later", True), ("554 Never", False)])
def test_only_a_temporary_smtp_error_is_retried(answer, retry):
    with mail_server() as (mailbox, port), pytest.raises(NotSent) as caught:
        mailbox.answer = answer
        smtp(port).send(message())
    assert caught.value.retry is retry


def test_a_mail_server_that_is_down_is_retried():
    with refusing_port() as port, pytest.raises(NotSent) as caught:
        smtp(port).send(message())
    assert caught.value.retry


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize(("security", "option"), [("starttls", "tls_context"), ("tls", "ssl_context")])
def test_a_login_goes_only_to_a_trusted_server(security, option, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def check(*arguments):
        return AuthResult(success=arguments[-1].password == SECRET.encode(), handled=False)

    options = {option: context, "authenticator": check, "auth_required": True, "auth_require_tls": False}
    with mail_server(**options) as (mailbox, port):
        notifier = smtp(port, security, smtp_user="ops", smtp_password=SECRET)
        with pytest.raises(NotSent, match="SSLCertVerificationError"):
            notifier.send(message())
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        with pytest.raises(NotSent, match="refused the login"):
            smtp(port, security, smtp_user="ops", smtp_password="wrong").send(message())
        notifier.send(message())
    assert len(mailbox.envelopes) == 1


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize("withheld", ["PLAIN", "LOGIN"])
def test_a_password_may_have_any_letters(withheld):
    def check(*arguments):
        return AuthResult(success=arguments[-1].password == "pässwört密码".encode(), handled=False)

    options = {"authenticator": check, "auth_required": True, "auth_require_tls": False}
    with mail_server(auth_exclude_mechanism=[withheld], **options) as (mailbox, port):
        with pytest.raises(NotSent, match="refused the login"):
            smtp(port, smtp_user="ops", smtp_password="fälsch").send(message())
        smtp(port, smtp_user="ops", smtp_password="pässwört密码").send(message())
    assert len(mailbox.envelopes) == 1
