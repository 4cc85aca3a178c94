import shutil
from uuid import uuid4

import pytest

from tests.conversations.script import Script
from tests.stores import open_store, talk


@pytest.fixture(scope="module")
def say(demo_file, tmp_path_factory):
    """Hold a new conversation, its turns split by " / ", and return the last reply. The module shares one store."""
    path = shutil.copy(demo_file, tmp_path_factory.mktemp("talk") / "demo.db")
    with open_store(f"sqlite:///{path}", classifier=Script()) as assistant:
        yield lambda turns, **more: talk(assistant, *turns.split(" / "), conversation=uuid4().hex, **more)


@pytest.fixture
def assistant(demo_url):
    with open_store(demo_url, classifier=Script()) as opened:
        yield opened
