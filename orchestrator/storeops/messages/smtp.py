"""Email, as plain text to one address."""

import re
import smtplib
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from storeops.core.errors import ConfigurationError
from storeops.core.settings.messages import NotifySettings
from storeops.messages.notifier import Message, Misconfigured, NotSent

_ADDRESS = re.compile(r"[\w%+'-]+(\.[\w%+'-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)
_LOGIN_OR_TLS_NEEDED = (530, 534, 535, 538)
_TOO_LARGE = 552
_CHECK_SETTINGS = "Check SMTP_USER, SMTP_PASSWORD, SMTP_SECURITY and SMTP_FROM."


class Smtp:
    def __init__(self, settings: NotifySettings) -> None:
        self._settings = settings
        self._host, self._sender = settings.smtp_host or "", settings.smtp_from or ""
        if not _ADDRESS.fullmatch(self._sender):
            raise ConfigurationError("STOREOPS_NOTIFY__SMTP_FROM must be one address, like ops@example.com.")

    def reaches(self, message: Message) -> bool:
        return bool(_ADDRESS.fullmatch(message.email or ""))

    def send(self, message: Message) -> None:
        if not self.reaches(message):
            raise NotSent(f"{message.user_id} has no valid email address.", retry=False)
        with self._session() as server:
            server.send_message(self._compose(message))

    def check(self) -> None:
        """Go as far as naming a recipient, and send nothing. Raises `NotSent` if no message would be taken."""
        with self._session() as server:
            code, words = server.mail(self._sender)
            if code >= 400:
                raise smtplib.SMTPSenderRefused(code, words, self._sender)
            code, words = server.rcpt(self._sender)
            if code in _LOGIN_OR_TLS_NEEDED:  # Any other refusal may only mean that the sender has no mailbox.
                raise smtplib.SMTPResponseException(code, words)

    @contextmanager
    def _session(self) -> Iterator[smtplib.SMTP]:
        # A server's own words may repeat the login, so only its code is kept.
        try:
            with closing(self._connect()) as server:
                self._log_in(server)
                yield server
                with suppress(OSError):  # The mail is accepted; a bad goodbye must not send it again.
                    server.quit()
        except smtplib.SMTPRecipientsRefused as error:
            [(code, _)] = error.recipients.values()
            raise self._refusal("refused the recipient with", code) from None
        except smtplib.SMTPAuthenticationError as error:
            raise self._refusal("refused the login with", error.smtp_code, of_settings=True) from None
        except smtplib.SMTPSenderRefused as error:
            code = error.smtp_code
            raise self._refusal("refused the sender with", code, of_settings=code != _TOO_LARGE) from None
        except smtplib.SMTPResponseException as error:
            raise self._refusal("answered", error.smtp_code) from None
        except smtplib.SMTPNotSupportedError:
            raise Misconfigured(f"{self._host} offers no STARTTLS or no login. {_CHECK_SETTINGS}") from None
        except OSError as error:
            raise NotSent(
                f"No mail session with {self._host} ({type(error).__name__}). Check its port and security."
            ) from None

    def _refusal(self, what: str, code: int, *, of_settings: bool = False) -> NotSent:
        if code in _LOGIN_OR_TLS_NEEDED or (of_settings and code >= 500):
            return Misconfigured(f"{self._host} {what} {code}. {_CHECK_SETTINGS}")
        return NotSent(f"{self._host} {what} {code}.", retry=code < 500)

    def _compose(self, message: Message) -> EmailMessage:
        mail = EmailMessage()
        mail["From"], mail["To"] = self._sender, message.email
        # "=?" would open an encoded word, which can hide a line break.
        mail["Subject"] = " ".join(message.subject.split()).replace("=?", "= ?")
        mail["Date"] = formatdate(usegmt=True)
        mail["Message-ID"] = make_msgid(domain=self._sender.partition("@")[2])
        mail.set_content(message.text, cte="base64")
        return mail

    def _log_in(self, server: smtplib.SMTP) -> None:
        if self._settings.smtp_security == "starttls":
            server.starttls(context=ssl.create_default_context())
        server.ehlo_or_helo_if_needed()
        if user := self._settings.smtp_user:
            password = self._settings.smtp_password.get_secret_value()
            if (user + password).isascii():
                server.login(user, password)
            else:
                _log_in_with_utf8(server, user, password)

    def _connect(self) -> smtplib.SMTP:
        port, timeout = self._settings.smtp_port, self._settings.timeout_seconds
        if self._settings.smtp_security == "tls":
            return smtplib.SMTP_SSL(self._host, port, timeout=timeout, context=ssl.create_default_context())
        return smtplib.SMTP(self._host, port, timeout=timeout)


def _log_in_with_utf8(server: smtplib.SMTP, user: str, password: str) -> None:
    """RFC 4616 asks for UTF-8, but smtplib encodes a login as ASCII."""
    offered = server.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in offered:
        mechanism, answers = "PLAIN", [f"\0{user}\0{password}"]
    elif "LOGIN" in offered:
        mechanism, answers = "LOGIN", [user, password]
    else:
        raise smtplib.SMTPNotSupportedError
    code, words = server.docmd("AUTH", mechanism)
    for answer in answers:
        if code == 334:
            code, words = server.docmd(b64encode(answer.encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, words)
