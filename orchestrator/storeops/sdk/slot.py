"""A slot says which mentions fill one parameter of a skill, and what a later message does to them."""

from collections.abc import Iterator, Sequence
from copy import copy
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from storeops.core.errors import ConfigurationError
from storeops.language.mention import Mention
from storeops.sdk.classifier import SlotSpec
from storeops.sdk.utterance import Utterance


class Slot:
    """Annotate a skill's parameter with one: `Annotated[Decimal, Slot("money")]`. A list takes every mention.

    With `carries`, the thing is remembered: "it" fills the slot later, as does silence if the slot is required.
    `instead_of` names a slot that a follow-up to this one empties.
    """

    is_named = False
    """Whether unknown words may be an attempt at one."""
    is_free_text = False
    needs_rights = True
    """Whether the user needs the skill's permission in a store that fills it."""
    secret = False
    mentions_per_value = 1

    name: str
    required: bool
    many: bool
    choices: tuple[str, ...]

    def __init__(self, *kinds: str, description: str = "", carries: bool = False, instead_of: str = "") -> None:
        self.kinds, self.kind = kinds, kinds[0] if kinds else ""
        self.description, self.carries, self.instead_of = description, carries, instead_of

    def take(self, said: Utterance) -> list[Mention]:
        """The mentions in a message that are this slot's."""
        return said.of(*self.kinds)

    def take_pointed_at(self, said: Utterance, taken: list[Mention], given: Sequence[str]) -> list[Mention]:
        """Add what a classifier pointed at, if the user really typed it."""
        return taken

    def merge(self, held: list[Mention], taken: list[Mention], said: Utterance) -> list[Mention]:
        """What the slot holds after a correction or a follow-up."""
        if not self.many:
            return taken or held
        wrong = [m.value for m in said.ruled_out if m.is_resolved]
        doubtful = next((m for m in held if not m.is_resolved or m.value in wrong), None)
        if doubtful:
            at = held.index(doubtful)
            return [*held[:at], *taken, *held[at + 1 :]]
        is_added = said.words["adding"].occur_in(said.talk) and not said.words["what_about"].occur_in(said.talk)
        return held + taken if is_added else taken or held

    def tidy(self, held: list[Mention]) -> list[Mention]:
        """Drop repeats, and turn several where one is wanted into a question."""
        distinct = [
            m
            for at, m in enumerate(held)
            if not m.meanings or m.value is None or m.value not in [e.value for e in held[:at]]
        ]
        return [one_of(distinct)] if len(distinct) > 1 and not self.many else distinct

    def value(self, held: list[Mention]) -> Any:
        """The parameter's value, from resolved mentions, for pydantic to validate. None if a part is missing."""
        return [mention.value for mention in held] if self.many else held[0].value

    def about(self, held: list[Mention]) -> dict[str, Any]:
        """Values for the template that asks for this slot."""
        return {"kind": self.kind}

    @property
    def spec(self) -> SlotSpec:
        return SlotSpec(self.name, self.description or " or ".join(self.kinds), self.many, self.choices)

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
        slot.choices = ("true",) if bool in parts else (*literals, *members)
        return slot


def one_of(several: Sequence[Mention]) -> Mention:
    candidates = tuple(candidate for mention in several for candidate in mention.meanings)
    text = ", ".join(mention.text for mention in several)
    return Mention(kind=several[0].kind, text=text, candidates=candidates, is_several=True)


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in get_args(annotation):
        yield from _parts(part)
