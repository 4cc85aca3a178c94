"""Where each state and each step of the machine is drawn. The steps themselves come from its table."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from storeops.core.machine import EDGES, State, Transition

_INIT, _CLARIFY, _TOOL, _VERIFY, _ANSWER, _FAIL = State
_CENTRES = {
    _INIT: (210, 26),
    _TOOL: (210, 126),
    _VERIFY: (210, 226),
    _ANSWER: (210, 326),
    _CLARIFY: (68, 176),
    _FAIL: (352, 176),
}
_CURVES = {
    (_INIT, _TOOL): "M210 42V108",
    (_INIT, _CLARIFY): "M150 32Q84 40 76 158",
    (_INIT, _ANSWER): "M270 18C472 0 472 344 272 330",
    (_INIT, _FAIL): "M270 32Q352 40 360 158",
    (_CLARIFY, _TOOL): "M100 160Q110 128 148 126",
    (_CLARIFY, _CLARIFY): "M22 192C10 232 56 232 46 194",
    (_CLARIFY, _ANSWER): "M72 192Q76 322 148 326",
    (_CLARIFY, _INIT): "M54 160Q56 22 148 18",
    (_CLARIFY, _FAIL): "M128 176H290",
    (_TOOL, _VERIFY): "M196 142V208",
    (_TOOL, _FAIL): "M270 118Q328 118 338 158",
    (_VERIFY, _TOOL): "M224 210V144",
    (_VERIFY, _CLARIFY): "M150 226Q110 224 100 194",
    (_VERIFY, _ANSWER): "M210 242V308",
    (_VERIFY, _FAIL): "M270 226Q330 224 338 194",
    (_FAIL, _TOOL): "M314 160Q304 134 272 134",
}


class Node(NamedTuple):
    state: State
    x: int
    y: int
    lit: bool
    last: bool


class Edge(NamedTuple):
    name: str
    curve: str
    lit: bool


def diagram(path: Sequence[Transition]) -> tuple[list[Node], list[Edge]]:
    """Lit edges come last, so that they are drawn on top."""
    steps = [(step["source"], step["dest"]) for step in path]
    visited = list(chain.from_iterable(steps))
    nodes = [Node(state, *centre, state in visited, [state] == visited[-1:]) for state, centre in _CENTRES.items()]
    edges = [
        Edge(f"{source} → {dest}: {trigger}", _CURVES[source, dest], (source, dest) in steps)
        for source, trigger, dest in EDGES
    ]
    return nodes, sorted(edges, key=lambda edge: edge.lit)
