"""A second opinion on a doubtful ranking, from what n-grams do not see: a skill's own verbs, signs and slots."""

from collections.abc import Mapping

from storeops.sdk.classifier import OUT_OF_SCOPE, Classification
from storeops.sdk.skill import Skill
from storeops.sdk.utterance import Utterance

BEYOND_DOUBT = 0.9
_CONTENDER = 0.08
_FOR_ITS_VERB, _FOR_A_THING_UNUSED, _FOR_NO_SIGN = 3.0, 0.4, 0.25


def reweighed(
    found: Classification, ranking: Mapping[str, float], said: Utterance, skills: Mapping[str, Skill]
) -> Classification:
    """`found` stands unless the evidence puts another intent first."""
    scores = {intent: p for intent, p in ranking.items() if p >= _CONTENDER} | {OUT_OF_SCOPE: ranking[OUT_OF_SCOPE]}
    mass = sum(scores.values())
    contenders = [skills[intent] for intent in scores if intent in skills]
    wanted = {kind for skill in contenders for kind in skill.kinds}
    for skill in contenders:
        if lacks_signs(said, skill.name):
            scores[OUT_OF_SCOPE] += scores[skill.name] * _FOR_NO_SIGN
            scores[skill.name] *= _FOR_NO_SIGN
        if said.words[f"{skill.name}.verbs"].occur_in(said.talk):
            scores[skill.name] *= _FOR_ITS_VERB
        if skill.kinds and not any(slot.is_free_text for slot in skill.slots.values()):
            unused = {
                m.kind for m in said.mentions if (m.label or m.kind == "period") and m.kind in wanted - skill.kinds
            }
            scores[skill.name] *= _FOR_A_THING_UNUSED ** len(unused)
    best = max(scores, key=scores.__getitem__)
    if best == (found.intent or OUT_OF_SCOPE):
        return found
    confidence = mass * scores[best] / sum(scores.values())
    intent = None if best == OUT_OF_SCOPE else best
    return found.model_copy(update={"intent": intent, "confidence": confidence, "rival": None})


def lacks_signs(said: Utterance, intent: str) -> bool:
    signs = f"{intent}.signs"
    return signs in said.words.lists and not said.words[signs, f"{intent}.verbs"].occur_in(said.text)
