"""Running the resolvers over a text, and the context in which each dialogue move reads the result."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from storeops.core.directory import Member, Store
from storeops.dialogue.memory import Memory
from storeops.language.expressions import find_numbers
from storeops.language.mention import Mention, Strength
from storeops.language.text import fold, normalise
from storeops.sdk.classifier import Classification, Query
from storeops.sdk.resolver import Scene
from storeops.sdk.skill import Skill
from storeops.sdk.tool import Call
from storeops.sdk.utterance import Utterance, choose_among
from storeops.understanding import evidence, strangers

if TYPE_CHECKING:
    from storeops.runtime.services import Services


def hear(services: "Services", member: Member, now: datetime, text: str) -> Utterance:
    original = normalise(text)
    lowered, words = fold(original), services.registry.phrases.words
    numbers, vocabulary = find_numbers(lowered), services.classifiers.vocabulary
    max_options = services.settings.dialogue.max_options
    scenes = [
        (
            resolver,
            Scene(lowered, original, numbers, words, vocabulary, call_to(services, backend, member, now), max_options),
        )
        for resolver, backend in services.registry.resolvers
    ]

    def guess(kind: str, start: int, end: int) -> Mention | None:
        guesses = (resolver.guess(scene, start, end) for resolver, scene in scenes if kind == resolver.kinds[0])
        return next(filter(None, guesses), None)

    readings = _part_by_part(mention for resolver, scene in scenes for mention in resolver.find(scene))
    said = Utterance(lowered, original, choose_among(readings), readings, words, vocabulary, guess)
    unknown = strangers.called(said, "store")
    return replace(said, mentions=choose_among([*said.mentions, *unknown])) if unknown else said


def _part_by_part(found: Iterable[Mention]) -> list[Mention]:
    """An `Utterance` has each part of a quantity as `{"amount", "unit"}`, and no figure without a value."""
    readings = []
    for mention in found:
        if mention.kind == "quantity" and mention.value and len(mention.value["parts"]) == 1:
            readings.append(mention.changed(value=mention.value["parts"][0], strength=Strength.EXACT))
        elif mention.kind != "quantity" and (mention.value or mention.kind not in ("number", "money", "percent")):
            readings.append(mention)
    return readings


def call_to(services: "Services", backend: object, member: Member, now: datetime) -> Call:
    return Call(backend, member, now, time.monotonic() + services.settings.tools.deadline_seconds)


def nobody_in(services: "Services", store_id: str | None) -> Member:
    """A stand-in for reading text outside any turn, in that store or else the first."""
    stores = (store for store in services.directory.stores() if store_id in (None, store.id))
    return Member(user_id="", name="", role="", store=next(stores, Store(id="", name="")))


@dataclass
class Hearing:
    services: "Services"
    member: Member
    memory: Memory
    said: Utterance
    hear: Callable[[str], Utterance]
    """For reading other words in the same setting."""
    classifications: list[Classification] = field(default_factory=list)

    @property
    def skills(self) -> dict[str, Skill]:
        return self.services.registry.skills

    @property
    def sure(self) -> float:
        return self.services.settings.dialogue.sure_confidence

    def about(self, said: Utterance) -> "Hearing":
        return replace(self, said=said)

    def classify(self) -> Classification:
        """Ask the main classifier, which may call a model. An intent that it was not offered is no intent."""
        registry, memory = self.services.registry, self.memory
        spent = memory.tokens + sum(
            c.prompt_tokens + c.completion_tokens for f in self.classifications for c in f.calls
        )
        query = Query(" ".join(self.said.original.split()), self.said.pattern, registry.intents, memory.recent, spent)
        found = self.services.classifiers.main.classify(query)
        if found.source == "embedded" and found.intent and found.confidence < evidence.BEYOND_DOUBT:
            found = evidence.reweighed(found, self.weigh(self.said), self.said, self.skills)
        keep_prompt = self.services.log.keep_prompt
        calls = tuple(call.model_copy(update={"system": keep_prompt(call.system)}) for call in found.calls)
        self.classifications.append(found.model_copy(update={"calls": calls}) if calls else found)
        return found.model_copy(
            update={
                "intent": found.intent if found.intent in registry.intent_names else None,
                "rival": found.rival if found.rival in registry.skills and found.intent in registry.skills else None,
                "confidence": round(found.confidence, 3),
            }
        )

    def surely_asks_for(self, said: Utterance) -> Skill | None:
        """The skill that these words would be a request for on their own, if that is beyond doubt."""
        intent, probability = self.likeliest(said)
        return self.skills.get(intent) if probability >= self.sure else None

    def likeliest(self, said: Utterance) -> tuple[str, float]:
        return next(iter(self.weigh(said).items()))

    def weigh(self, said: Utterance) -> dict[str, float]:
        """How likely each intent is, best first, by the embedded classifier alone."""
        return dict(self.services.classifiers.embedded.rank(said.pattern))
