"""Heavy dependencies are extras, imported when used."""

from importlib import import_module
from types import ModuleType

from storeops.core.errors import ConfigurationError


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise ConfigurationError(
            f'This needs the "{extra}" extra. In a clone of storeops, run: pip install ".[{extra}]"'
        ) from error
