"""Faults in a pack that would otherwise show only in use, found by reading its source.

Only a certain fault is refused. Code that cannot be read, or that works out its keys as it runs, passes.
"""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from storeops.core.errors import ConfigurationError
from storeops.sdk.pack import Pack
from storeops.sdk.phrasebook import Phrasebook
from storeops.sdk.skill import Skill


def require_last_word(skill: Skill, phrases: Phrasebook) -> None:
    """Without a template for its answer, a change would be made and then undone every time."""
    if skill.change is None:
        return
    commit = skill.change.commit
    constants = getattr(getattr(commit, "__code__", None), "co_consts", ())
    if any(isinstance(key, str) and phrases.has(key, skill.name) for key in constants):
        return  # The usual case, which needs no source.
    keys = [_answer_key(node.value) for node in ast.walk(_tree(commit)) if isinstance(node, ast.Return)]
    if keys and all(key and not phrases.has(key, skill.name) for key in keys):
        raise ConfigurationError(
            f"{skill.change.__name__}.commit answers with the template {keys[0]}, "
            f"which is under neither [{skill.name}] nor [common] in the pack's phrases."
        )


def require_awaited(pack: Pack) -> None:
    """A synchronous tool may return a backend's coroutine, which the engine awaits. It cannot use the result."""
    methods = {name for name, _ in inspect.getmembers_static(type(pack.backend), inspect.iscoroutinefunction)}
    if not methods:
        return
    tools = {tool for skill in pack.skills for tool in skill.tools}
    users = [(function, True) for tool in tools for function in (tool.function, tool.verify) if function]
    for function, may_return in [*users, *((resolver.find, False) for resolver in pack.resolvers)]:
        for name in methods.intersection(_used_at_once(function, may_return)):
            raise ConfigurationError(
                f"{type(pack.backend).__name__}.{name} is async, but {function.__qualname__} does not await it. "
                "Make that method synchronous, or await it in an `async def` tool."
            )


def _answer_key(node: ast.expr | None) -> str | None:
    match node:
        case ast.Call(func=ast.Name("Answer") | ast.Attribute(attr="Answer"), args=[ast.Constant(str(key)), *_]):
            return key
    return None


def _used_at_once(function: Callable[..., Any], may_return: bool) -> Iterator[str]:
    """The methods of `….backend` whose results a synchronous function treats as values."""
    nodes = list(ast.walk(_tree(function)))
    if any(isinstance(node, ast.AsyncFunctionDef) for node in nodes):
        return
    held = {t.id: n.value for n in nodes if isinstance(n, ast.Assign) for t in n.targets if isinstance(t, ast.Name)}
    for node in nodes:
        for operand in _operands(node, may_return):
            match held.get(operand.id) if isinstance(operand, ast.Name) else operand:
                case ast.Call(func=ast.Attribute(value=ast.Attribute(attr="backend"), attr=name)):
                    yield name


def _operands(node: ast.AST, may_return: bool) -> list[ast.AST | None]:
    """Not the arguments of any function but a built-in, since it may be one that runs a coroutine."""
    match node:
        case ast.Subscript() | ast.Attribute() | ast.BinOp() | ast.Compare() | ast.UnaryOp() | ast.Dict():
            return list(ast.iter_child_nodes(node))
        case ast.For(iter=looped) | ast.comprehension(iter=looped):
            return [looped]
        case ast.If(test=test) | ast.IfExp(test=test):
            return [test]
        case ast.Call(func=ast.Name(name), args=arguments) if hasattr(builtins, name):
            return list(arguments)
        case ast.Return(value) if not may_return:
            return [value]
    return []


def _tree(function: Callable[..., Any]) -> ast.AST:
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return ast.Module([], [])
