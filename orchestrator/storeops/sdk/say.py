"""What a skill returns. Each names a reply template, so no skill builds a sentence."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

from storeops.core.reply import Citation, Option


class Say:
    """A template's key and its values. The key is looked up under the skill, then under `common`."""

    def __init__(self, key: str, /, **values: Any) -> None:
        self.key, self.values = key, values
        self.skill: str | None = None

    def of_skill(self, skill: str) -> Self:
        """The same words, from a skill other than the one that is replying. The first one named is kept."""
        borrowed = copy(self)
        borrowed.skill = self.skill or skill
        return borrowed


class Answer(Say):
    """A read's result, or word that a change is made. `data` goes to both the reply and the template."""

    def __init__(
        self, key: str, /, data: Mapping[str, Any] = {}, citations: Sequence[Citation] = (), **values: Any
    ) -> None:
        super().__init__(key, **{**data, **values})
        self.data, self.citations = data, citations


class Question(Say):
    """Asks for a slot, or for a better value of it. The skill runs again with the answer."""

    def __init__(self, key: str, /, slot: str, options: Sequence[Option] = (), **values: Any) -> None:
        super().__init__(key, **values)
        self.slot, self.options = slot, options


class Refusal(Say):
    """A business rule forbids it. The template names the rule and what to do next."""


class Denial(Say):
    """This user may not see this."""


class Handoff(Say):
    """A person must take over. The engine opens a ticket, whose id the template gets as `ticket_id`."""


class Proposal(Say):
    """A change as it is shown, before → after. `approval` says why a second person must agree, if one must.

    `caution` is something to weigh first. If it arises only at the yes, the same change is shown again with it.
    With `approver_store`, the approval is for anyone who may decide in that store, in place of the asker's own.
    `also_in` names other stores that it writes in. Its approver must be one for the asker in each of them too.
    """

    def __init__(
        self,
        key: str,
        /,
        approval: Say | None = None,
        caution: Say | None = None,
        *,
        approver_store: str | None = None,
        also_in: Sequence[str] = (),
        **values: Any,
    ) -> None:
        super().__init__(key, **values)
        self.approval, self.caution, self.approver_store = approval, caution, approver_store
        self.also_in = also_in


class Moved:
    """A value that a change relies on is no longer what it was."""
