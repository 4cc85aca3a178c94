"""Dense search against a local OpenAI-compatible server, and against real local models."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from storeops.core.errors import ConfigurationError, ModelError
from storeops.core.settings.knowledge import EmbeddingSettings, KnowledgeSettings
from storeops.knowledge.base import KnowledgeBase
from storeops.knowledge.embedders import embedder_from
from tests.knowledge.conftest import index_for


class Endpoint(BaseHTTPRequestHandler):
    """Texts about bicycles point one way and all others another. `server.script` overrides replies."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.batches.append(request["input"])
        padding = [0] * (request.get("dimensions", 2) - 2)
        data = [
            {"index": at, "embedding": ([3, 0] if "bicycle" in text or "velo" in text else [0, 3]) + padding}
            for at, text in enumerate(request["input"])
        ]
        scripted = self.server.script.pop(0) if self.server.script else None
        status, body = scripted or (200, {"data": data[::-1]})
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.batches, server.script = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def embedder(server, model="m1", **settings):
    url = f"http://127.0.0.1:{server.server_port}/v1"
    return embedder_from(EmbeddingSettings(model=model, base_url=url, backoff_seconds=0, **settings))


def base(database, embedder=None, **settings):
    return KnowledgeBase(database, KnowledgeSettings(index=index_for(database), **settings), embedder)


def texts(knowledge, query, store_id=None):
    return [each.text for each in knowledge.search(query, store_id=store_id, today=None)]


def handbook(edition):
    return "".join(f"# Locker {n}\n\nLocker {n} has the {edition} lock.\n\n" for n in range(25)).encode()


def test_there_is_no_embedder_by_default():
    assert embedder_from(EmbeddingSettings()) is None


def test_texts_go_in_batches_once_and_come_back_in_order(server):
    encoder = embedder(server, batch_size=2)
    assert encoder.embed(["bicycle", "", "x", "bicycle"]).tolist() == [[1, 0], [0, 1], [0, 1], [1, 0]]
    encoder.embed(["x", "y"])
    assert server.batches == [["bicycle", " "], ["x"], ["y"]]


def test_a_passing_failure_is_retried(server):
    server.script = [(429, {}), (503, {})]
    assert embedder(server).embed(["x"]).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    "reply",
    [
        (401, {}),
        (429, {"error": {"type": "insufficient_quota"}}),
        (200, {"data": []}),
        (200, {"data": [{"embedding": [0, 0]}]}),
        (200, "prose"),
    ],
)
def test_a_final_failure_is_not_retried(server, reply):
    server.script = [reply]
    with pytest.raises(ModelError):
        embedder(server).embed(["x"])
    assert len(server.batches) == 1


def test_meaning_finds_what_words_miss_but_never_in_another_store(database, server):
    knowledge = base(database, embedder(server))
    knowledge.add_bytes("a.md", b"# A\n\nPut a bicycle in the rack.\n\n# B\n\nMop up.", store_id="S01")
    knowledge.add_bytes("b.md", b"Sweep.", store_id="S02")
    assert texts(knowledge, "velo", "S01") == ["Put a bicycle in the rack."]
    assert texts(knowledge, "velo", "S02") == texts(base(database), "velo", "S01") == []


def test_a_failed_second_batch_leaves_the_old_handbook_whole(database, server):
    knowledge = base(database, embedder(server))
    knowledge.add_bytes("handbook.md", handbook("brass"))
    server.script = [None, (400, {})]
    with pytest.raises(ModelError):
        knowledge.add_bytes("handbook.md", handbook("steel"))
    for number in range(25):
        assert texts(knowledge, f"locker {number}")[0] == f"Locker {number} has the brass lock."


def test_only_changed_chunks_are_embedded_again(either, server):
    base(either, embedder(server)).add_bytes("handbook.md", handbook("brass"))
    server.batches.clear()
    base(either, embedder(server)).add_bytes("handbook.md", handbook("brass") + b"# New\n\nText.")
    assert server.batches == [["New\nText."]]


def test_words_still_answer_while_the_endpoint_is_down(either, server):
    knowledge = base(either, embedder(server))
    knowledge.add_bytes("a.md", b"Mop the floor.")
    server.script = [(500, {})] * 3
    assert texts(knowledge, "mop") == ["Mop the floor."]


@pytest.mark.parametrize("other", [{"model": "m2"}, {"dimensions": 4}])
def test_another_models_index_is_refused_until_it_is_rebuilt(either, server, other):
    base(either, embedder(server)).add_bytes("a.md", b"Put a bicycle in the rack.")
    knowledge = base(either, embedder(server, **other))
    with pytest.raises(ConfigurationError, match="storeops kb reindex"):
        texts(knowledge, "velo")
    with pytest.raises(ConfigurationError, match="storeops kb reindex"):
        knowledge.add_bytes("b.md", b"Mop up.")
    assert knowledge.reindex() == 1
    assert texts(knowledge, "velo") == ["Put a bicycle in the rack."]


def test_a_local_model_finds_a_rule_in_the_other_language(either):
    pytest.importorskip("sentence_transformers")
    model = embedder_from(EmbeddingSettings(model="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"))
    knowledge = base(either, model)
    knowledge.add_bytes("a.md", "# 自行车\n\n自行车请停在后院。\n\n# 雨伞\n\n雨天可以免费借伞。".encode())
    assert texts(knowledge, "can I borrow an umbrella when it rains") == ["雨天可以免费借伞。"]
    assert texts(base(either), "can I borrow an umbrella when it rains") == []


def test_a_cross_encoder_drops_a_passage_that_only_shares_words(either):
    pytest.importorskip("sentence_transformers")
    base(either).add_bytes("a.md", b"# Special orders\n\nTake a 25% deposit on special orders.")
    filtered = base(either, min_confidence=0, cross_encoder="cross-encoder/ms-marco-MiniLM-L6-v2")
    assert texts(base(either, min_confidence=0), "order me a pizza") != []
    assert texts(filtered, "order me a pizza") == []
    assert texts(filtered, "what deposit do we take on special orders") != []
