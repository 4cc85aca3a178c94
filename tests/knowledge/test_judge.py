"""The model's yes or no on each passage, as part of a whole turn."""

import pytest

from storeops.core.settings import Settings
from storeops.core.settings.knowledge import EmbeddingSettings, KnowledgeSettings
from storeops.core.settings.models import ModelSettings
from storeops.net.http_pool import Pool
from tests.chat_server import says
from tests.local_http import local_server
from tests.stores import open_store, talk

QUESTION = "退货政策是什么"


@pytest.fixture
def server():
    with local_server() as server:
        server.script(says({"relevant": False}, usage={"prompt_tokens": 5000, "completion_tokens": 5}))
        yield server


def judged(server, **llm):
    model = ModelSettings(base_url=server.url, model="m", **llm)
    return Settings(classifier="embedded", llm=model, knowledge=KnowledgeSettings(model_filter=True))


def test_each_request_is_counted_logged_and_replayed_without_the_model(demo_url, server):
    with open_store(demo_url, settings=judged(server, turn_tokens=100_000)) as assistant:
        reply = talk(assistant, QUESTION)
        assert reply.data["found"] is False
        assert len(assistant.audit.show(reply.turn_id).model_calls) == reply.model_calls > 0
        assert assistant.audit.replay(reply.turn_id).same
        assert len(server.requests) == reply.model_calls


def test_once_the_conversations_budget_is_spent_passages_go_unjudged(demo_url, server):
    with open_store(demo_url, settings=judged(server, conversation_tokens=4000)) as assistant:
        first, second = talk(assistant, QUESTION), talk(assistant, QUESTION)
    assert (first.model_calls, second.model_calls, second.data["found"]) == (1, 0, True)


def test_closing_the_assistant_closes_the_judges_and_the_embedders_connections(sqlite_url, server, monkeypatch):
    closed = []
    monkeypatch.setattr(Pool, "close", lambda pool: closed.append(pool))
    embedding = EmbeddingSettings(model="m", base_url=server.url)
    with open_store(sqlite_url, settings=judged(server).model_copy(update={"embedding": embedding})) as assistant:
        assert assistant.knowledge.documents() == closed == []
    assert len(closed) == 2
