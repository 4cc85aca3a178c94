"""The bundled examples, run as messages: nearly all must give the commands that their marks describe."""

from tests.marked import Trials
from tests.stores import open_store

EVERY = 5


def test_examples_give_their_own_commands():
    with open_store("sqlite://") as assistant:
        examples = assistant._services.registry.phrases.examples
        some = {name: ["\n".join(file.splitlines()[::EVERY]) for file in files] for name, files in examples.items()}
        trials = list(Trials(assistant).of(some))
    wrong = [trial[:3] for trial in trials if not trial.is_right]
    assert len(trials) > 2000
    assert len(wrong) < 0.09 * len(trials), wrong[:20]
