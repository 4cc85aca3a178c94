"""The packs, merged and checked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from storeops.core.directory import Member
from storeops.core.errors import ConfigurationError
from storeops.sdk.classifier import Intent
from storeops.sdk.inspection import require_awaited, require_last_word
from storeops.sdk.pack import Pack
from storeops.sdk.phrasebook import Phrasebook
from storeops.sdk.skill import Skill
from storeops.sdk.slot_types import IN_STORE, WholeText
from storeops.sdk.tool import Tool

SMALL_TALK = ("greeting", "thanks", "help")


class Registry:
    def __init__(self, packs: Sequence[Pack], engine_tools: Sequence[Tool[..., Any]]) -> None:
        """The first pack is the engine's own, and its backend is that of `engine_tools`."""
        self.phrases = Phrasebook([pack.phrases for pack in packs])
        self.resolvers = [(resolver, pack.backend) for pack in packs for resolver in pack.resolvers]
        self.resolvers_backends = [pack.backend for pack in packs if pack.resolvers]
        self.subjects = {kind for pack in packs for kind in pack.subjects}
        self.importer = next((pack.importer for pack in packs if pack.importer), None)
        self.document_checks = [(check, pack.backend) for pack in packs for check in pack.document_checks]
        self.skills: dict[str, Skill] = {}
        self.packs: dict[str, Pack] = {}
        self._roles: dict[str, set[str]] = defaultdict(set)
        for pack in packs:
            for role, permissions in pack.roles.items():
                self._roles[role].update(permissions)
            for skill in pack.skills:
                if self.skills.setdefault(skill.name, skill) is not skill:
                    raise ConfigurationError(f"Two skills are named {skill.name}.")
                self.packs[skill.name] = pack
        # A tool that several packs list belongs to the first.
        self.backends = {
            tool: pack.backend for pack in reversed(packs) for skill in pack.skills for tool in skill.tools
        } | dict.fromkeys(engine_tools, packs[0].backend)
        self.permissions = {skill.permission for skill in self.skills.values()}
        """Whoever holds none of these can use no skill."""
        self.declined = [topic for pack in packs for topic in pack.declined if topic not in self.skills]
        self._check_slots()
        for pack in packs:
            require_awaited(pack)
        for skill in self.skills.values():
            require_last_word(skill, self.phrases)

    def with_rights(self, member: Member) -> Member:
        """The member, with the role's permissions spelled out."""
        permissions = self._roles.get(member.role, set()).union(member.permissions)
        return member.model_copy(update={"permissions": tuple(sorted(permissions))})

    def skills_of(self, member: Member) -> list[Skill]:
        return [skill for skill in self.skills.values() if skill.permission in member.permissions]

    def may_approve(self, skill: str, requester: Member | None, colleague: Member) -> bool:
        """`colleague` is a member of the store that decides. A pack ranks people only within one store."""
        route = self.packs[skill].may_approve if skill in self.packs else None  # A removed skill's can be rejected.
        return (
            requester is not None
            and colleague.user_id != requester.user_id
            and self.skills["approval_decide"].permission in colleague.permissions
            and (route is None or colleague.store.id != requester.store.id or route(requester, colleague))
        )

    def intent(self, name: str) -> Intent:
        """What a model is told of a skill, or of a topic that is declined."""
        skill = self.skills.get(name)
        when, when_not = (self.phrases.text(name, key) for key in ("when", "when_not"))
        specs = tuple(slot.spec for slot in skill.slots.values() if not isinstance(slot, WholeText)) if skill else ()
        return Intent(name, when or name, when_not or "", specs, changes=bool(skill and skill.change))

    @cached_property
    def intents(self) -> tuple[Intent, ...]:
        """What a `Classifier` chooses among."""
        intents = map(self.intent, [*self.skills, *SMALL_TALK])
        return tuple(replace(each, slots=tuple(s for s in each.slots if s.name != IN_STORE)) for each in intents)

    def _check_slots(self) -> None:
        found = {kind for resolver, _ in self.resolvers for kind in resolver.kinds}
        for skill in self.skills.values():
            for slot in (part for declared in skill.slots.values() for part in declared.parts):
                if slot.kinds and found.isdisjoint(slot.kinds):
                    raise ConfigurationError(
                        f"{skill.name}.{slot.name} takes a {slot.kind}, which no pack's resolver finds."
                    )
