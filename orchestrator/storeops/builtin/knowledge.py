"""Quoting the documents. No model writes a word of the answer."""

from typing import Annotated

from storeops.builtin.tools import knowledge_search
from storeops.core.reply import Citation
from storeops.sdk.reader import Reader
from storeops.sdk.say import Answer
from storeops.sdk.skill import skill
from storeops.sdk.slot_types import WholeText


@skill(knowledge_search.permission, tools=[knowledge_search])
def knowledge_answer(reader: Reader, question: Annotated[str, WholeText()]) -> Answer:
    passages = reader.read(knowledge_search(question))
    citations = dict.fromkeys(Citation(source=passage.source, title=passage.title) for passage in passages)
    return Answer(
        "quoted" if passages else "not_covered", {"found": bool(passages)}, list(citations), passages=passages
    )
