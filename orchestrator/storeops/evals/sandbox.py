"""An assistant like the live one, on data that is thrown away."""

from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from storeops.builtin import builtin_pack
from storeops.builtin.tools import ENGINE_TOOLS
from storeops.core.errors import ConfigurationError
from storeops.core.settings.messages import NotifySettings
from storeops.evals.copying import copy_store, make_disposable, restore
from storeops.evals.injection import Faults, FaultyInterpreter, FaultyTools
from storeops.runtime.orchestrator import Orchestrator
from storeops.sdk.pack import Pack, PackFactory, Snapshot
from storeops.sdk.registry import Registry
from storeops.storage.database import Database


class Sandbox:
    """It has no notifier, so messages stay in its outbox. A host's directory is shared, and only read."""

    def __init__(self, original: Orchestrator) -> None:
        live = original._services
        self.faults = Faults()
        self._packs: list[Pack] = []
        self._untouched: dict[datetime, Snapshot] = {}
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="storeops-eval-")))
            self._pristine, self._file = folder / "pristine.db", folder / "store.db"
            copy_store(live.database, self._pristine)
            restore(self._pristine, self._file)
            url = f"sqlite:///{self._file}"
            is_a_packs = any(pack.directory is live.directory for pack in live.registry.packs.values())
            self.assistant = stack.enter_context(
                Orchestrator(
                    packs=[partial(self._adopt, given) for given in live.packs_given],
                    directory=None if is_a_packs else live.directory,
                    settings=live.settings.model_copy(update={"db": url, "notify": NotifySettings.model_validate({})}),
                    classifier=FaultyInterpreter(live.interpreters, self.faults),
                    embedder=live.embedder,
                    clock=original.clock,
                )
            )
            self._services = self.assistant._services
            make_disposable(self.assistant.database)
            self._services.registry.phrases = live.registry.phrases  # Its templates are compiled once.
            self.close = stack.pop_all().close
        self.tool_names = {tool.name for skill in self._services.registry.skills.values() for tool in skill.tools}

    def reset(self, *, backends: bool) -> None:
        """Put back the data and the tools' breakers and caches, and with `backends`, make those anew."""
        services = self._services
        services.tools.close()
        services.tools = FaultyTools(services.settings.tools, self.faults)
        restore(self._pristine, self._file)
        if backends:
            self._packs = [_on_new_backend(pack, services.database) for pack in self._packs]
            self._untouched.clear()
            compiled = services.registry.phrases
            services.registry = Registry([builtin_pack(services, services.directory), *self._packs], ENGINE_TOOLS)
            services.registry.phrases = compiled
            services.understanding.registry = services.registry

    def untouched(self, now: datetime) -> Snapshot:
        """The snapshot just after a reset."""
        if now not in self._untouched:
            # A backend in memory may hand over the very rows that it goes on to change.
            self._untouched = {now: deepcopy(self.snapshot(now))}
        return self._untouched[now]

    def snapshot(self, now: datetime) -> Snapshot:
        return {
            table: rows
            for pack in self._packs
            if pack.snapshot
            for table, rows in pack.snapshot(pack.backend, now).items()
        }

    def _adopt(self, given: Pack | PackFactory, copy: Database) -> Pack:
        pack = given if isinstance(given, Pack) else given(copy)
        _require_hooks(pack)
        self._packs.append(_on_new_backend(pack, copy))
        return self._packs[-1]


def _require_hooks(pack: Pack) -> None:
    tools = [tool for skill in pack.skills for tool in skill.tools if tool not in ENGINE_TOOLS]
    name = f"The pack with {pack.skills[0].name}" if pack.skills else "A pack"
    if pack.throwaway is None and (tools or pack.backend is not None):
        raise ConfigurationError(
            f"{name} has a backend that cannot be copied, and cases never run on live data. "
            "Give it `throwaway=`, a function that makes a stand-in."
        )
    if pack.snapshot is None and any(tool.writes for tool in tools):
        raise ConfigurationError(f"{name} writes, so it needs `snapshot=` for a wrong write to be seen.")


def _on_new_backend(pack: Pack, copy: Database) -> Pack:
    if pack.throwaway is None:
        return pack
    backend = pack.throwaway(copy)
    if backend is not None and backend is pack.backend:
        raise ConfigurationError("`throwaway` must make a new backend each time, and never give the live one.")
    return replace(pack, backend=backend)
