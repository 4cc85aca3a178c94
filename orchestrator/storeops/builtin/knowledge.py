"""Quoting the documents. No model writes a word of the answer."""

from typing import Annotated

from storeops.builtin.tools import knowledge_nearest, knowledge_search
from storeops.core.reply import Citation
from storeops.sdk.reader import Reader
from storeops.sdk.say import Answer, Say
from storeops.sdk.skill import skill
from storeops.sdk.slot_types import WholeText


@skill(knowledge_search.permission, tools=[knowledge_search, knowledge_nearest])
def knowledge_answer(reader: Reader, question: Annotated[str, WholeText()]) -> Answer:
    asked = (question, reader.asked_before) if reader.asked_before else (question,)
    passages = reader.read(knowledge_search(*asked))
    headings = [] if passages else reader.read(knowledge_nearest(*asked))
    for heading in headings:
        reader.offer(Say("heading", heading=heading), "knowledge_answer", question=heading)
    citations = dict.fromkeys(Citation(source=passage.source, title=passage.title) for passage in passages)
    key = "quoted" if passages else "unsure" if headings else "not_covered"
    return Answer(key, {"found": bool(passages)}, list(citations), passages=passages)
