"""How often a question could be answered both by a tool and by a document."""

from collections.abc import Callable, Sequence

from storeops.core.errors import InvalidInput
from storeops.core.frozen import Frozen
from storeops.knowledge.base import KnowledgeBase

HEALTHY, COPIED = 0.1, 0.3


class Collision(Frozen):
    query: str
    skill: str
    source: str


class Overlap(Frozen):
    queries: int
    both: tuple[Collision, ...]

    @property
    def share(self) -> float:
        return len(self.both) / self.queries

    @property
    def verdict(self) -> str:
        if self.share > COPIED:
            return "the documents copy the database"
        return "healthy" if self.share < HEALTHY else "worth a look"


def overlap(
    queries: Sequence[str], knowledge: KnowledgeBase, classify: Callable[[str], str | None], store_id: str | None
) -> Overlap:
    if not queries:
        raise InvalidInput("There are no queries. Give one a line.")
    both = []
    for query in queries:
        passages = knowledge.search(query, store_id=store_id, today=None)
        if passages and (skill := classify(query)) and skill != "knowledge_answer":
            both.append(Collision(query=query, skill=skill, source=passages[0].source))
    return Overlap(queries=len(queries), both=tuple(both))
