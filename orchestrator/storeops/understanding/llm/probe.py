"""One real request, to show that a model is reachable and can answer in the right form."""

import time
from contextlib import closing
from functools import partial
from typing import Annotated

from storeops.core.errors import ModelError
from storeops.core.settings import Settings
from storeops.sdk.classifier import Intent
from storeops.sdk.reader import Reader
from storeops.sdk.say import Answer
from storeops.sdk.skill import skill
from storeops.sdk.slot_types import Words
from storeops.understanding.llm.answers import read_commands
from storeops.understanding.llm.meter import Meter
from storeops.understanding.llm.model import ChatModel
from storeops.understanding.llm.prompt import Offered, prompt_for


@skill("none")
def weather(reader: Reader, city: Annotated[str, Words(description="the city")]) -> Answer:
    return Answer("never_run")


_OFFERED = Offered((Intent(weather.name, "asks about the weather", slots=(weather.slots["city"].spec,)),))


def probe(role: str, settings: Settings) -> str | None:
    """Describe the model in the settings group `role`, or raise `ModelError`. None if there is none."""
    group = getattr(settings, role)
    if not group.base_url:
        return None
    meter, read = Meter(), partial(read_commands, skills={weather.name: weather})
    with closing(ChatModel(role, group, settings.llm)) as model:
        try:
            deadline = time.monotonic() + settings.llm.deadline_seconds
            model.ask(prompt_for({"message": "What is the weather in Paris?"}, _OFFERED), read, meter, deadline)
        except ModelError as error:
            said = meter.calls[-1].output[:300] if meter.calls else ""
            detail = f" It said {said!r}." if said else ""
            raise ModelError(f"{error}{detail} Its settings are STOREOPS_{role.upper()}__*.") from None
    call, profile = meter.calls[-1], model.profile
    return f"{call.model} answered in {call.seconds:.1f} s ({profile.name} profile, {profile.json_mode} mode)."
