"""Labelled questions as the judgement sees them."""

from typing import NamedTuple

import numpy as np

from storeops.core.settings.knowledge import KnowledgeSettings
from storeops.knowledge.chunking import TITLE_SEPARATOR
from storeops.knowledge.collection import Scope
from storeops.knowledge.index import EmbeddedIndex
from storeops.knowledge.meeting import Meeting
from storeops.knowledge.ranking import meet, read
from tests.benchmarks.question_sets import Case, QuestionSet, knowledge_of


class Example(NamedTuple):
    case: Case
    meeting: Meeting | None
    """None if nothing was recalled."""
    right: np.ndarray
    """Which of the recalled chunks answer."""


def examples(question_set):
    with knowledge_of(question_set.files) as knowledge:
        shelf = knowledge._shelf
        index = EmbeddedIndex(shelf, KnowledgeSettings(), None)
        collection = index.collection(shelf.edition(), Scope(None, None, None))
    return [_example(case, collection) for case in question_set.cases]


def _example(case, collection):
    question = read(case.query, collection)
    recalled, meeting = meet(question, collection, None) if question.has_topic else ([], None)
    right = np.array([(each.source, each.chunk.title or each.source) in case.sections for each in recalled], bool)
    return Example(case, meeting, right)


def without_sections(question_set, offset):
    """A handbook that lacks every third rule, whose questions must then go unanswered."""
    files, gone, count = {}, set(), 0
    for source, text in question_set.files.items():
        files[source], *sections = text.split("\n## ")
        for section in sections:
            if (count := count + 1) % 3 == offset:
                gone.add((source, section.partition("\n")[0]))
            else:
                files[source] += f"\n## {section}"

    def kept(case):
        return frozenset(each for each in case.sections if (each[0], _heading(each)) not in gone)

    return QuestionSet(files, [case._replace(sections=kept(case)) for case in question_set.cases if case.sections])


def among(question_set, other_files):
    """The same rules in a large base."""
    return QuestionSet(question_set.files | other_files, question_set.cases)


def only_one_file(question_set, number):
    """The first two sections of one file, and nothing else."""
    source = sorted(question_set.files)[number % len(question_set.files)]
    head, *sections = question_set.files[source].split("\n## ")
    headings = {section.partition("\n")[0] for section in sections[:2]}

    def kept(case):
        return frozenset(each for each in case.sections if each[0] == source and _heading(each) in headings)

    files = {source: "\n## ".join([head, *sections[:2]])}
    return QuestionSet(files, [case._replace(sections=kept(case)) for case in question_set.cases])


def _heading(section):
    return section[1].rpartition(TITLE_SEPARATOR)[2]
