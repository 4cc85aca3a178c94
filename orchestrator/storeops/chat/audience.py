"""Which replies a whole group may read."""

from collections.abc import Iterable

from storeops.core.reply import Outcome, Reply
from storeops.sdk.registry import Registry


class Audience:
    """It goes by what a turn was allowed to read, not by its words, so a host's own skills are private too."""

    def __init__(self, registry: Registry, permissions: Iterable[str]) -> None:
        shared = {each.strip() for each in permissions}
        self._skills = {name for name, each in registry.skills.items() if each.permission in shared and not each.change}
        private = {tool.name for tool in registry.backends if tool.permission not in shared}
        self._tools = {tool.name for tool in registry.backends} - private

    def is_anyone(self, reply: Reply) -> bool:
        """Buttons are for one person, and may quote what that person asked for in private."""
        skills = [reply.skill, *(each["skill"] for each in reply.data.get("earlier", ()))]
        return (
            reply.outcome is Outcome.ANSWERED
            and not reply.options
            and self._skills.issuperset(skills)
            and self._tools.issuperset(use.name for use in reply.tools)
        )
