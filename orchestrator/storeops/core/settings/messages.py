"""Where messages go, and how hard the outbox tries."""

from typing import Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, model_validator

from storeops.core.frozen import Frozen


class NotifySettings(Frozen):
    smtp_host: str | None = Field(None, description="Sends email through this server.")
    smtp_port: int = Field(587, ge=1, le=65535, description="Usually 587 for `starttls` and 465 for `tls`.")
    smtp_security: Literal["starttls", "tls", "none"] = Field(
        "starttls", description="How the connection is encrypted. The certificate is always checked."
    )
    smtp_user: str | None = Field(None, description="Logs in as this user.")
    smtp_password: SecretStr = Field(SecretStr(""), description="That user's password.")
    smtp_from: str | None = Field(None, description="The sender's address.")
    dingtalk_url: SecretStr | None = Field(None, description="A DingTalk group robot's webhook.")
    dingtalk_secret: SecretStr | None = Field(None, description="That robot's signing secret (SEC…).")
    wecom_url: SecretStr | None = Field(None, description="A WeCom group robot's webhook.")
    timeout_seconds: PositiveFloat = Field(10, description="How long to wait for the channel.")
    attempts: PositiveInt = Field(10, description="Attempts at a message before it is marked failed.")
    backoff_seconds: PositiveFloat = Field(5, description="The first wait between attempts; it doubles.")
    lease_seconds: PositiveFloat = Field(
        300, description="How long a silent worker keeps a message before another sends it."
    )

    @model_validator(mode="after")
    def _one_complete_channel(self) -> Self:
        if sum(map(bool, (self.smtp_host, self.dingtalk_url, self.wecom_url))) > 1:
            raise ValueError("set only one of smtp_host, dingtalk_url and wecom_url")
        if self.smtp_host and not self.smtp_from:
            raise ValueError("smtp_host needs smtp_from")
        return self
