"""The apps, each of which is an extra of its own name."""

from importlib import import_module

from storeops.chat.app import App
from storeops.chat.settings import BotSettings
from storeops.core.errors import ConfigurationError
from storeops.core.extras import require

_SDKS = {"dingtalk": "dingtalk_stream", "wecom": "aibot", "feishu": "lark_oapi"}


def adapter_for(name: str, settings: BotSettings) -> App:
    require(_SDKS[name], name)
    if not (settings.id and settings.secret):
        raise ConfigurationError("Set STOREOPS_BOT__ID and STOREOPS_BOT__SECRET. docs/bots.md says where to get them.")
    app: App = import_module(f"storeops.chat.{name}").Adapter(settings.id, settings.secret.get_secret_value(), settings)
    return app
