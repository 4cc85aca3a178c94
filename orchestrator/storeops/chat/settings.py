"""Settings of the chat bots, from STOREOPS_BOT__* variables."""

from pydantic import Field, PositiveFloat, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class BotSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STOREOPS_BOT__", env_ignore_empty=True, frozen=True)

    id: str | None = Field(None, description="DingTalk's Client ID, WeCom's Bot ID or Feishu's App ID.")
    secret: SecretStr | None = Field(None, description="The secret that goes with it.")
    url: str | None = Field(None, description="The app's address, if not its usual one, as for Lark.")
    card_template: str | None = Field(None, description="DingTalk's card template. Without one it has no buttons.")
    same_ids: bool = Field(False, description="Takes an account for the user who has the same id.")
    group_permissions: str = Field(
        "stock.read,product.read,promotion.read",
        description="An answer that needed no other permission may be posted in a group. `none` keeps all private.",
    )
    code_hours: PositiveFloat = Field(24, description="How long a code for linking an account lasts.")
    timeout_seconds: PositiveFloat = Field(10, description="How long to wait for the app.")
    retry_seconds: PositiveFloat = Field(1, description="The first wait to connect or send again; it doubles.")
    poll_seconds: PositiveFloat = Field(2, description="The wait between looks for other processes' messages.")
