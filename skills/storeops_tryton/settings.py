"""Where Tryton is and who signs in, from arguments or from STOREOPS_TRYTON__* variables."""

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class TrytonSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="STOREOPS_TRYTON__", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    url: str = Field("", repr=False, description="The server's address, such as `https://erp.example.com`.")
    database: str = Field("", description="The name of Tryton's database.")
    user: str = Field("", description="The login of a Tryton user that only storeops uses.")
    password: SecretStr = Field(SecretStr(""), description="That user's password.")
