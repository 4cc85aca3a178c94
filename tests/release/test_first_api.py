"""The pinned API has only grown since 0.1.0. 0.1.0-api.txt is that release's list, with its settings added."""

import ast
import re
from importlib import import_module
from pathlib import Path

import click
import pytest
from pydantic import BaseModel

from storeops.cli import storeops as command_line
from storeops.web import create_app
from tests.test_public_api import PINNED

FIRST = Path(__file__).with_name("0.1.0-api.txt").read_text("utf-8")
NAME = re.compile(r"\$(?: [a-z][a-z-]*)+|(?:[A-Z]+|env|returned) [^?: ]+|\s*[\w.]+")


def entries(pinned):
    """What follows each name. A member's name includes its class's."""
    found, owner = {}, ""
    for line in pinned.splitlines():
        name = NAME.match(line)[0]
        owner = owner if name[0] == " " else name
        found[f"{owner}.{name.strip()}" if name[0] == " " else name] = line[len(name) :]
    return found


def parameters(signature):
    """The names that may be passed by place, and every name with its default, if any."""
    taken = ast.parse(f"def f{signature.replace('…', '...')}: ...").body[0].args
    placed = [each.arg for each in (*taken.posonlyargs, *taken.args)]
    defaults = [None] * (len(placed) - len(taken.defaults)) + taken.defaults + taken.kw_defaults
    names = [*placed, *(each.arg for each in taken.kwonlyargs)]
    rest = {mark: "()" for mark, each in (("*", taken.vararg), ("**", taken.kwarg)) if each}
    return placed, {
        name: default and ast.unparse(default) for name, default in zip(names, defaults, strict=True)
    } | rest


def still_serves(old, new):
    if not (old.startswith("(") and new.startswith("(")):
        return set(re.findall(r"[\w=/-]+", old)) <= set(re.findall(r"[\w=/-]+", new)) and "(" not in (old[:1], new[:1])
    (old_placed, old_all), (new_placed, new_all) = parameters(old), parameters(new)
    are_kept = all(name in new_all and default in (None, new_all[name]) for name, default in old_all.items())
    are_optional = all(default for name, default in new_all.items() if name not in old_all)
    return new_placed[: len(old_placed)] == old_placed and are_kept and are_optional


def broken(old, new):
    now = entries(new)
    return [name for name, rest in entries(old).items() if name not in now or not still_serves(rest, now[name])]


def test_nothing_has_gone_or_changed():
    assert len(entries(FIRST)) == len(FIRST.splitlines())
    assert broken(FIRST, PINNED.read_text("utf-8")) == []


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("    approvals_for(user_id, store_id", "    approvals_for(store_id, user_id", "approvals_for"),
        ("    approvals_for(user_id, store_id", "    approvals_for(user_id, store_id, more", "approvals_for"),
        ("encoding='utf-8'", "encoding='gbk'", "import_tables"),
        ("    seconds_left\n", "", "seconds_left"),
        ("WEAK=0", "WEAK=5", "Strength"),
        (" --skip-invalid", " --skip", "$ storeops import"),
        ("GET /ready", "GET /readiness", "GET /ready"),
        ("{good, comment}", "{good}", "/feedback"),
        ("returned Replay: turn_id, same", "returned Replay: turn_id", "Replay"),
        ("CONFIRMATION_MINUTES", "CONFIRMATION_SECONDS", "STOREOPS_CHANGES__"),
    ],
)
def test_a_break_is_noticed(old, new, name):
    [noticed] = broken(FIRST, FIRST.replace(old, new, 1))
    assert noticed.endswith(name)


def test_no_record_needs_a_new_field_and_no_interface_a_new_method():
    first, today, added = entries(FIRST), entries(PINNED.read_text("utf-8")), []
    for name in (name for name in today if name not in first and name.rpartition(".")[0] in first):
        owner, _, member = name.rpartition(".")
        module, _, exported = owner.rpartition(".")
        kind = object if module == "assistant" else getattr(import_module(module), exported)
        field = kind.model_fields.get(member) if issubclass(kind, BaseModel) else None
        added += [name] if getattr(kind, "_is_protocol", False) or (field and field.is_required()) else []

    assert added == []


def test_no_command_or_route_needs_anything_new(assistant):
    document, first = create_app(assistant).openapi(), entries(FIRST)
    needed = {name: needs(name, document) for name in first if re.match(r"\$ |[A-Z]+ /", name)}

    assert {"--user", "--store"} <= needed["$ storeops ask"] and "store_id" in needed["POST /api/turns"]
    assert [(name, each) for name, all_ in needed.items() for each in all_ if each not in name + first[name]] == []


def needs(name, document):
    kind, *words = name.split()
    if kind == "$":
        command = command_line
        for word in words[1:]:
            command = command.get_command(click.Context(command), word)
        return {p.opts[0] if isinstance(p, click.Option) else p.name.upper() for p in command.params if p.required}
    operation = document["paths"][words[0]][kind.lower()]
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    schema = document["components"]["schemas"].get(body.get("$ref", "").rpartition("/")[2], {})
    return {
        *schema.get("required", ()),
        *(each["name"] for each in operation.get("parameters", ()) if each["required"]),
    }
