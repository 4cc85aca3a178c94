"""Replies of a simulated chat server, and a few skills to classify among."""

import json

from storeops.sdk.classifier import Classification, Intent, Query, SlotSpec
from tests.local_http import Answer

PRODUCTS = SlotSpec("products", "The products named.", many=True)
INTENTS = (
    Intent("restock", "Orders more.", "Asks what is left.", (PRODUCTS, SlotSpec("quantity", "How many."))),
    Intent("query_stock", "Asks what is left.", slots=(PRODUCTS, SlotSpec("on_date", "The day."))),
    Intent("decide", "Rules on a request.", slots=(SlotSpec("decision", "Which way.", choices=("yes", "no")),)),
)
STOCK = {"intent": "query_stock", "slots": {"products": ["rice"]}}


def query(text="how much rice is left?", intents=INTENTS, **more):
    return Query(text, text.lower(), intents, **more)


def says(content=STOCK, finish_reason="stop", usage=None, **message):
    text = json.dumps(content) if isinstance(content, dict) else content
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return Answer({"choices": [choice], "usage": usage})


def fails(status, headers=None, **error):
    return Answer({"error": error}, status, headers or {})


def data_of(request):
    return json.loads(request.json["messages"][1]["content"])


class Embedded:
    def __init__(self, intent="restock", confidence=0.3, rival=None, ranking=()):
        self.guess = Classification(intent=intent, confidence=confidence, rival=rival, source="embedded")
        self.ranking = ranking

    def classify(self, _query):
        return self.guess

    def rank(self, _pattern):
        return [(name, 1 / len(self.ranking)) for name in self.ranking]
