"""docs/settings.md agrees with the settings classes. `python -m tests.test_settings_page` rewrites its tables."""

import json
import re
from functools import reduce
from pathlib import Path

from pydantic import BaseModel, SecretStr

from storeops import Settings
from storeops.chat.settings import BotSettings
from storeops.web import WebSettings
from storeops_skills import RetailSettings
from storeops_tryton import TrytonSettings

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"
ROOTS = (RetailSettings, WebSettings, BotSettings, TrytonSettings, Settings)
ROWS = re.compile(r"^\| `(STOREOPS_(?:\w+__)?)\w+` .*\n(?:\|.*\n)*", re.MULTILINE)


def groups():
    """The fields under each prefix of a variable."""
    found = {}
    for root in ROOTS:
        prefix = root.model_config["env_prefix"]
        for name, field in root.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
                found[f"{prefix}{name.upper()}__"] = field.annotation.model_fields
            else:
                found.setdefault(prefix, {})[name] = field
    # The page says so in words.
    assert found.pop("STOREOPS_BACKUP_LLM__") == found["STOREOPS_LLM__"]
    return found


def shown(default):
    value = default.get_secret_value() if isinstance(default, SecretStr) else default
    if value in (None, ""):
        return ""
    return f"`{json.dumps(value) if isinstance(value, bool | dict) else value}`"


def rewritten(page):
    def rows(table):
        fields = groups()[table[1]].items()
        return "".join(f"| `{table[1]}{name.upper()}` | {shown(f.default)} | {f.description} |\n" for name, f in fields)

    return ROWS.sub(rows, page)


def test_the_page_has_every_setting_with_its_default_and_meaning():
    page = PAGE.read_text("utf-8")

    assert sorted(ROWS.findall(page)) == sorted(groups())
    assert page == rewritten(page)


def test_the_variables_on_the_page_are_the_ones_that_are_read(monkeypatch):
    whole_numbers = re.findall(r"^\| `(STOREOPS_\w+)` \| `([1-9]\d*)` ", PAGE.read_text("utf-8"), re.MULTILINE)
    for variable, default in whole_numbers:
        monkeypatch.setenv(variable, str(int(default) + 1))

    assert len(whole_numbers) > 50
    for variable, default in whole_numbers:
        root = next(root for root in ROOTS if variable.startswith(root.model_config["env_prefix"]))
        path = variable.removeprefix(root.model_config["env_prefix"]).lower().split("__")
        assert reduce(getattr, path, root()) == int(default) + 1, variable


if __name__ == "__main__":
    PAGE.write_text(rewritten(PAGE.read_text("utf-8")), "utf-8")
