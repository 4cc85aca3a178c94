"""The knowledge base's optional filter: a model says whether a passage answers a question."""

from storeops.core.errors import ModelError
from storeops.core.privacy import mask_phones
from storeops.core.settings import Settings
from storeops.understanding.llm.answers import read_relevance
from storeops.understanding.llm.meter import current_meter
from storeops.understanding.llm.models import Models
from storeops.understanding.llm.profiles import data_file
from storeops.understanding.llm.prompt import Prompt
from storeops.understanding.llm.schema import closed_object

RELEVANCE_PROMPT = "relevance.v1.txt"
_SCHEMA = closed_object({"relevant": {"type": "boolean"}})


class RelevanceJudge:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._system = data_file(RELEVANCE_PROMPT)

    def __call__(self, question: str, passage: str) -> bool:
        """Raises `ModelError` with no usable answer, so that the search decides as it would without the filter."""
        data = {"question": mask_phones(question), "passage": mask_phones(passage)}
        answer = self._models.ask(Prompt(self._system, data, _SCHEMA), read_relevance, current_meter())
        if answer is None:
            raise ModelError("The model gave no usable answer.")
        return answer[1]

    def close(self) -> None:
        self._models.close()


def relevance_judge(settings: Settings) -> RelevanceJudge:
    """Call it inside `meter.metering` to have its requests counted."""
    return RelevanceJudge(Models(settings))
