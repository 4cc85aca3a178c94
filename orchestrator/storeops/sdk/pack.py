"""A pack is everything that one business domain adds to the engine."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib.resources.abc import Traversable
from typing import Any

from storeops.core.directory import Directory, Member
from storeops.sdk.documents import ClaimFinder
from storeops.sdk.importing import Importer
from storeops.sdk.resolver import Resolver
from storeops.sdk.skill import Skill
from storeops.storage.database import Database

Snapshot = Mapping[str, Mapping[Any, Mapping[str, Any]]]
"""For each table's name, its rows by their keys."""


@dataclass(frozen=True, kw_only=True)
class Pack:
    skills: Sequence[Skill]
    phrases: Traversable
    """A folder of `LANGUAGE/*.toml` (reply templates, word lists) and `LANGUAGE/examples/SKILL.txt`."""
    backend: object = None
    """What the pack's tools and resolvers receive as `call.backend`."""
    roles: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The permissions that this pack gives each role."""
    resolvers: Sequence[Resolver] = ()
    may_approve: Callable[[Member, Member], bool] | None = None
    """Given who asked and a colleague, whether the colleague decides. By default, any who may decide does."""
    subjects: Collection[str] = ()
    """The kinds of mention that the log can be searched by."""
    declined: Sequence[str] = ()
    """Requests that it knows and does not serve, each with examples and a `declined` template under its name."""
    document_checks: Sequence[ClaimFinder] = ()
    settings: object = None
    """What the pack's skills read as `reader.settings`."""
    directory: Directory | None = None
    """Used when the host gives none."""
    throwaway: Callable[[Database], object] | None = None
    """Given a copy of the database, a new backend that shares nothing with the live one. Evals need it."""
    snapshot: Callable[[Any, datetime], Snapshot] | None = None
    """Given such a backend and the time, every row that a skill may change, for an eval case's `changes`."""
    importer: Callable[[Any], Importer] | None = None
    """Given the Orchestrator, what the console's import page loads files with."""


PackFactory = Callable[[Database], Pack]
"""For a pack that keeps its data in the storeops database."""
