"""Settings of the HTTP API and the console, from STOREOPS_WEB__* variables."""

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class WebSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="STOREOPS_WEB__", env_ignore_empty=True, frozen=True)

    service_token: SecretStr | None = Field(
        None, min_length=32, description="A service token kept outside the database."
    )
    max_body_bytes: PositiveInt = Field(65_536, description="The size of a request, uploads aside.")
    max_import_bytes: PositiveInt = Field(5_000_000, description="The size of a file on the import page.")
    requests_per_minute: PositiveInt = Field(300, description="For each user, in each process.")
    session_hours: PositiveFloat = Field(12, description="How long a console sign-in lasts.")
    opening_skill: str = Field("daily_brief", description="Opens each chat. A name that no skill has turns that off.")
    recover_seconds: PositiveFloat = Field(30, description="The wait between runs of `recover`.")
