"""A slot says what may fill one parameter of a skill. Which words do is for an interpreter to say."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from storeops.core.errors import ConfigurationError
from storeops.language.mention import Mention
from storeops.sdk.classifier import SlotSpec
from storeops.sdk.utterance import Utterance

EARLIER, ALL = "earlier", "all"
"""The senses that any name may have: words that point back ("those"), and every match of it ("all the milk")."""


class Slot:
    """Annotate a skill's parameter with one: `Annotated[Decimal, Slot("money")]`. A list takes several values.

    With `carries`, the thing is remembered, so that "it" fills the slot later.
    `instead_of` names the slots, split by spaces, that a follow-up to this one empties.
    """

    senses: tuple[str, ...] = ()
    """The ways in which a value may be meant, such as "up" and "down". A mention has one, or none."""
    is_named = False
    """Whether unknown words may be an attempt at one."""
    takes_all = False
    """Whether a name that fits several things means all of them, so that nobody is asked which."""
    needs_rights = True
    """Whether the user needs the skill's permission in a store that fills it."""
    is_replaced = False
    """Whether a follow-up that names other records means just those, and does not add to the list."""
    secret = False
    fields: Mapping[str, "Slot"] = {}

    name = ""
    required = False
    many = False
    choices: tuple[str, ...] = ()

    def __init__(self, *kinds: str, description: str = "", carries: bool = False, instead_of: str = "") -> None:
        self.kinds, self.kind = kinds, kinds[0] if kinds else ""
        self.description, self.carries, self.instead_of = description, carries, instead_of

    def value(self, held: list[Mention]) -> Any:
        """The parameter's value, from resolved mentions, for pydantic to validate. None if a part is missing."""
        return [mention.value for mention in held] if self.many else held[0].value

    def corrected(self, old: Mention, new: Mention) -> Mention:
        """What replaces a value. A correction is meant as the old value was, unless it says otherwise."""
        return new if new.sense or not old.sense else new.changed(sense=old.sense)

    def combined(self, old: Mention, new: Mention, sign: int) -> Mention | None:
        """A value with so much more (1) or less (-1) of it, if it is of a kind that adds up."""
        return None

    def about(self, held: list[Mention]) -> dict[str, Any]:
        """Values for the template that asks for this slot."""
        return {"kind": self.kind}

    def take(self, said: Utterance) -> list[Mention]:
        """Override this to choose the slot's mentions by code, in place of what the examples teach."""
        return said.of(*self.kinds)

    @property
    def parts(self) -> list["Slot"]:
        """A record's fields, or else itself."""
        return list(self.fields.values()) or [self]

    @property
    def spec(self) -> SlotSpec:
        fields = tuple(field.spec for field in self.fields.values())
        description = self.description or ("" if fields else " or ".join(self.kinds))
        return SlotSpec(self.name, description, self.many, self.choices, self.senses, fields)

    @staticmethod
    def declared(skill: str, name: str, annotation: Any, *, required: bool) -> "Slot":
        parts = list(_parts(annotation))
        slot = copy(next((part for part in parts if isinstance(part, Slot)), None))
        if slot is None:
            raise ConfigurationError(f"{skill}.{name} needs a slot type, such as Annotated[int, Slot('number')].")
        slot.name, slot.required = name, required
        slot.many = any(get_origin(part) in (list, tuple, Sequence) for part in parts)
        literals = [value for part in parts if get_origin(part) is Literal for value in get_args(part)]
        members = [m.value for part in parts if isinstance(part, type) and issubclass(part, Enum) for m in part]
        slot.choices = () if slot.kinds else ("true",) if bool in parts else tuple(map(str, (*literals, *members)))
        return slot


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in get_args(annotation):
        yield from _parts(part)
