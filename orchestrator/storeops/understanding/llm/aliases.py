"""The ids of approvals are drawn at random. A model is shown stand-ins, so that like turns give like prompts."""

import json
import re
from dataclasses import replace

from storeops.understanding.llm.prompt import Prompt

_ID = re.compile(r"(?<![a-z\d])AP[2-9][a-z2-9]{5}(?![a-z\d])", re.IGNORECASE)
_STAND_IN = re.compile(r"AP0\d{5}", re.IGNORECASE)


class Aliases:
    """For one prompt and its answer. No real id has a 0."""

    def __init__(self, prompt: Prompt) -> None:
        self._stand_ins: dict[str, str] = {}
        self.prompt = replace(prompt, data=json.loads(_ID.sub(self._stand_in, prompt.user)))

    def restored(self, answer: str) -> str:
        real = {stand_in: id_ for id_, stand_in in self._stand_ins.items()}
        return _STAND_IN.sub(lambda found: real.get(found[0].upper(), found[0]), answer)

    def _stand_in(self, found: re.Match[str]) -> str:
        return self._stand_ins.setdefault(found[0].upper(), f"AP{len(self._stand_ins) + 1:06}")
