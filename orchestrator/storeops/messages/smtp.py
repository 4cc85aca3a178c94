"""Email, as plain text to one address."""

import re
import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from storeops.core.errors import ConfigurationError
from storeops.core.settings.messages import NotifySettings
from storeops.messages.notifier import Message, NotSent

_ADDRESS = re.compile(r"[\w%+'-]+(\.[\w%+'-]+)*@[\w-]+(\.[\w-]+)*", re.ASCII)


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
        # A server's own words may repeat the login, so only its code is kept.
        try:
            self._submit(self._compose(message))
        except smtplib.SMTPRecipientsRefused as error:
            [(code, _)] = error.recipients.values()
            raise NotSent(f"{self._host} refused the recipient with {code}.", retry=code < 500) from None
        except smtplib.SMTPAuthenticationError as error:
            raise NotSent(f"{self._host} refused the login with {error.smtp_code}.") from None
        except smtplib.SMTPResponseException as error:
            raise NotSent(f"{self._host} answered {error.smtp_code}.", retry=error.smtp_code < 500) from None
        except OSError as error:
            raise NotSent(
                f"No mail session with {self._host} ({type(error).__name__}). Check its port and security."
            ) from None

    def _compose(self, message: Message) -> EmailMessage:
        mail = EmailMessage()
        mail["From"], mail["To"] = self._sender, message.email
        # "=?" would open an encoded word, which can hide a line break.
        mail["Subject"] = " ".join(message.subject.split()).replace("=?", "= ?")
        mail["Date"] = formatdate(usegmt=True)
        mail["Message-ID"] = make_msgid(domain=self._sender.partition("@")[2])
        mail.set_content(message.text, cte="base64")
        return mail

    def _submit(self, mail: EmailMessage) -> None:
        settings = self._settings
        with closing(self._connect()) as server:
            if settings.smtp_security == "starttls":
                server.starttls(context=ssl.create_default_context())
            if settings.smtp_user:
                server.login(settings.smtp_user, settings.smtp_password.get_secret_value())
            server.send_message(mail)
            with suppress(OSError):  # The mail is accepted; a bad goodbye must not send it again.
                server.quit()

    def _connect(self) -> smtplib.SMTP:
        port, timeout = self._settings.smtp_port, self._settings.timeout_seconds
        if self._settings.smtp_security == "tls":
            return smtplib.SMTP_SSL(self._host, port, timeout=timeout, context=ssl.create_default_context())
        return smtplib.SMTP(self._host, port, timeout=timeout)
