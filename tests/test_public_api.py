"""What users may rely on is pinned in public_api.txt: names, signatures, commands, routes and settings.

After a deliberate change, run `python -m tests.test_public_api` and review the diff.
It may only grow, which tests/release/test_first_api.py checks.
"""

import dataclasses
import inspect
import re
from enum import Enum
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import get_args

import click
import pytest
from pydantic import BaseModel
from pydantic_settings import BaseSettings

from storeops import Orchestrator
from storeops.cli import storeops as command_line
from storeops.web import create_app
from storeops_skills import retail
from tests.public_names import PUBLIC_MODULES, private_imports
from tests.test_settings_page import groups

ROOT = Path(__file__).parents[1]
PINNED = Path(__file__).with_name("public_api.txt")

# Classes that also have members for the engine's own use. Only these are public.
PARTLY_PUBLIC = {
    "Checkpoint": "at",
    "Choice": "__init__",
    "Database": "__init__ close connect engine statement transaction url",
    "Dates": "__init__",
    "ImportReport": "dry_run invalid notes problems rows",
    "Mention": "candidates changed end is_resolved kind label start strength text value",
    "Named": "__init__",
    "Names": "__init__ find",
    "Outbox": "counts errors flush",
    "Problem": "column file reason row",
    "Reader": "find_person gather may member now own_stores passages read settings settle store store_name today",
    "Scene": "call choice mention original text words",
    "Slot": "__init__ secret take value",
    "SqlBackend": "__init__",
    "Step": "",
    "Text": "",
    "Tickets": "close open_in",
    "Tool": "name",
    "Utterance": "after before mention mentions of original text words",
    "WholeText": "",
    "Writer": "can_reach send write",
}
PARTS = ("audit", "feedback", "knowledge", "outbox", "tickets")
"""Attributes of an Orchestrator whose classes are not exported."""
OPAQUE = ("Origin", "Reading")
"""Records inside returned ones, whose fields follow the engine's workings."""


def describe(assistant):
    """Every line of the pinned file."""
    things = {
        f"{name}.{exported}": getattr(module, exported)
        for name, module in ((name, import_module(name)) for name in PUBLIC_MODULES)
        for exported in sorted(module.__all__)
    } | {f"assistant.{part}": type(getattr(assistant, part)) for part in PARTS}
    lines = [line for name, thing in things.items() for line in _describe(name, thing)]
    lines += [f"assistant.{name}" for name in sorted(vars(assistant)) if name[0] != "_" and name not in PARTS]
    for model in sorted(_returned_models(things.values()), key=lambda model: (model.__name__, model.__module__)):
        lines.append(f"returned {model.__name__}: {', '.join(model.model_fields)}")
    return [*lines, *_commands("storeops", command_line), *_routes(assistant), *_variables()]


def _describe(name, thing):
    if inspect.isfunction(thing):
        yield name + _signature(thing)
    elif not _is_ours(thing):
        yield name
    elif issubclass(thing, Enum):
        yield f"{name}: {', '.join(f'{member.name}={member.value}' for member in thing)}"
    else:
        bases = [base.__name__ for base in thing.__bases__ if base.__name__ in _exported()]
        yield f"{name} < {', '.join(bases)}" if bases else name
        for member, value in _members(thing).items():
            yield f"    {member}{_signature(value) if inspect.isfunction(value) else value}"


def _members(cls):
    """Each public member's function, or else the text that follows its name."""
    found = {}
    if issubclass(cls, BaseSettings):
        return found  # Their fields are pinned as variables.
    if issubclass(cls, BaseModel):
        found = {name: "" if field.is_required() else " (optional)" for name, field in cls.model_fields.items()}
    elif dataclasses.is_dataclass(cls):
        found = dict.fromkeys((field.name for field in dataclasses.fields(cls)), "")
    for name, value in vars(cls).items():
        if inspect.isfunction(value) and value.__module__.startswith("storeops"):
            found[name] = value
        elif isinstance(value, property | cached_property | bool):
            found.setdefault(name, "")
    if cls.__name__ in PARTLY_PUBLIC:
        set_by_init = cls.__init__.__code__.co_names
        found = dict.fromkeys(set_by_init, "") | found | {"__init__": cls.__init__}
        return {name: found[name] for name in PARTLY_PUBLIC[cls.__name__].split()}
    is_made_by_users = cls.__name__ in _exported()
    return {n: found[n] for n in sorted(found) if n[0] != "_" or (n == "__init__" and is_made_by_users)}


def _signature(function):
    """Without annotations, and with only literal defaults: the rest print differently between versions."""

    def plain(parameter):
        is_literal = isinstance(parameter.default, str | int | float | tuple | None)
        default = parameter.default if is_literal or parameter.default is parameter.empty else ...
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = [plain(each) for each in inspect.signature(function).parameters.values() if each.name != "self"]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "…")


def _returned_models(things):
    """The records that public calls return, and those inside them, where they are not exported themselves."""
    functions = [f for thing in things for f in (_members(thing).values() if _is_ours(thing) else [thing])]
    waiting = [*things, *(f.__annotations__.get("return") for f in functions if inspect.isfunction(f))]
    seen = set()
    while waiting:
        kind = waiting.pop()
        waiting += get_args(kind)
        if _is_record(kind) and kind not in seen:
            seen.add(kind)
            waiting += [field.annotation for field in kind.model_fields.values()]
    return seen.difference(filter(_is_ours, things))


def _is_record(kind):
    is_model = _is_ours(kind) and issubclass(kind, BaseModel) and not issubclass(kind, BaseSettings)
    return is_model and kind.__name__.isidentifier() and kind.__name__ not in OPAQUE  # Page[Cover] is only a Page.


def _is_ours(thing):
    return inspect.isclass(thing) and thing.__module__.startswith("storeops")


def _exported():
    return {name for module in PUBLIC_MODULES for name in import_module(module).__all__}


def _commands(path, command):
    words = ["/".join(p.opts) if isinstance(p, click.Option) else p.name.upper() for p in command.params]
    yield " ".join(["$", path, *words])
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _commands(f"{path} {name}", command.get_command(context, name))


def _routes(assistant):
    document = create_app(assistant).openapi()
    for path, methods in sorted(document["paths"].items()):
        for method, operation in sorted(methods.items()):
            query = [each["name"] for each in operation.get("parameters", ()) if each["in"] == "query"]
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            schema = document["components"]["schemas"].get(body.get("schema", {}).get("$ref", "").rpartition("/")[2])
            fields = f" {{{', '.join(schema['properties'])}}}" if schema else ""
            yield f"{method.upper()} {path}{'?' * bool(query)}{'&'.join(query)}{fields}"


def _variables():
    for prefix, fields in sorted(groups().items()):
        yield f"env {prefix}: {', '.join(name.upper() for name in fields)}"


def test_the_public_api_is_the_pinned_one(assistant):
    assert describe(assistant) == PINNED.read_text("utf-8").splitlines()


def test_the_manual_lists_every_public_name_and_no_other():
    section = (ROOT / "docs" / "embedding.md").read_text("utf-8").partition("## Public names")[2]
    listed = {module: set() for module in PUBLIC_MODULES}
    for module, names in re.findall(r"^\| `([\w.]+)` \|.*\| (.*) \|$", section, re.MULTILINE):
        listed[module].update(re.findall(r"`(\w+)`", names))

    assert listed == {module: set(import_module(module).__all__) for module in PUBLIC_MODULES}


@pytest.mark.parametrize("host", ["fastapi_host", "django_host"])
def test_an_example_host_uses_public_names_only(host):
    sources = [file.read_text("utf-8") for file in (ROOT / "docs" / "examples" / host).rglob("*.py")]

    assert any("from storeops import" in source for source in sources)
    assert [name for source in sources for name in private_imports(source)] == []


def test_a_private_import_is_noticed():
    source = "import storeops.runtime.turn\nfrom storeops import Reply, registry, web\nfrom storeops.sql import nothing"

    assert private_imports(source) == ["storeops.runtime.turn", "storeops.registry", "storeops.sql.nothing"]


if __name__ == "__main__":
    with Orchestrator("sqlite://", packs=[retail()]) as temporary:
        PINNED.write_text("\n".join([*describe(temporary), ""]), "utf-8")
