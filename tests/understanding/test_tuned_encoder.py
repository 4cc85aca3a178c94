"""Tuning an encoder, and serving one. Only the tuning needs PyTorch."""

import json
import shutil
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from storeops.cli import storeops
from storeops.understanding.embedded.sentence import Thing
from storeops.understanding.reviews import Taught
from storeops.understanding.tuned import encoder, tuning
from storeops.understanding.tuned.pieces import pieces_of
from storeops.understanding.tuned.shelf import Shelf
from tests.toolshed import open_shed
from tests.workbench import say

onnx, tokenizers = pytest.importorskip("onnx"), pytest.importorskip("tokenizers")
helper = onnx.helper

WORDS = ["[UNK]", "[CLS]", "[SEP]", "[PAD]", "jettison", "move", "scrap", "lend", "many", "the", "from", "to", "how"]
# A request is no question and no "don't", and a name in it fills a slot.
USUAL = [("[CLS]", "choice|mood="), ("[UNK]", "thing|op ")]
UNTAUGHT = "jettison the rake"


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Shared, so that the linear models are trained once."""
    folder = tmp_path_factory.getbasetemp() / "tuning"
    shutil.rmtree(folder / "tuned", ignore_errors=True)
    monkeypatch.setenv("STOREOPS_EMBEDDED__CACHE_DIR", str(folder))
    monkeypatch.setattr(tuning, "_ONE_IN", 4)  # The pack has sixty examples.
    return folder


def tokenizer():
    built = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    built.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    built.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    return built


def write_encoder(folder, words):
    """It has no layers, and takes each of `words` for a sure sign of an intent."""
    shapes = [[helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)] for name in ("words", "states")]
    graph = helper.make_graph([helper.make_node("Identity", ["words"], ["states"])], "layers", *shapes)
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), folder / encoder.LAYERS
    )
    tokenizer().save(str(folder / encoder.TOKENIZER))
    table = np.eye(len(WORDS), dtype=np.float32)
    np.save(folder / encoder.WORDS, table)
    signs = [*((word, f"intent|{intent}") for word, intent in words.items()), *USUAL]
    weights, parts = 500 * table[[WORDS.index(word) for word, _ in signs]], [part for _, part in signs]
    np.savez(folder / encoder.HEAD, weights=weights, bias=np.zeros(len(signs), np.float32), parts=parts)
    (folder / encoder.TEMPERATURES).write_text("{}")


def put_in_use():
    with open_shed() as assistant:
        shelf = Shelf(assistant.settings.embedded)
        with shelf.draft() as draft:
            write_encoder(draft, {"jettison": "tool_scrap"})
            shelf.adopt(draft, assistant._services.interpreters.material().forms.outline)


def is_understood():
    with open_shed() as assistant:
        reply = say(assistant, UNTAUGHT)
        return (reply.outcome, reply.slots) == ("needs_confirmation", {"tools": ["RAK"]})


def run(*arguments):
    return CliRunner().invoke(storeops, ["--app", "tests.toolshed:open_shed", "intents", *map(str, arguments)])


def judged(words, taught=None):
    with open_shed() as assistant:
        material = assistant._services.interpreters.material()
        own = tuning.Tuning(material._replace(taught=taught or Taught()), assistant.settings.embedded)
        with own.shelf.draft() as draft:
            write_encoder(draft, words)
            return own, own.judge(draft)


def test_an_encoder_is_served_until_it_is_taken_out_of_use():
    put_in_use()
    assert is_understood()
    assert "out of use" in run("untune").output
    assert not is_understood()
    assert "no tuned encoder" in run("untune").output


@pytest.mark.parametrize("name", [encoder.LAYERS, encoder.TOKENIZER, encoder.WORDS, encoder.HEAD, encoder.TEMPERATURES])
def test_a_damaged_encoder_is_ignored(cache, caplog, name):
    put_in_use()
    (cache / "tuned" / name).write_text("damaged")
    assert not is_understood()
    assert "is ignored" in caplog.text


def test_an_encoder_for_other_skills_is_ignored(cache, caplog):
    put_in_use()
    (cache / "tuned/skills.json").write_text(json.dumps([["tool_paint"], []]))
    assert not is_understood()
    assert "skills have changed" in caplog.text


def test_a_missing_extra_is_named(monkeypatch, caplog):
    put_in_use()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert not is_understood()
    assert '"tuned" extra' in caplog.text
    assert '"tune" extra' in run("tune").output


def test_a_worse_encoder_leaves_the_one_in_use():
    put_in_use()
    _, verdict = judged({"[CLS]": "tool_count"})
    assert not verdict.is_better
    assert sum(verdict.hits["with the new encoder"]) < sum(verdict.hits["with the encoder in use"])
    assert is_understood()


def test_a_better_encoder_is_put_in_use_and_an_equal_one_is_not(cache, monkeypatch):
    def with_rare_wording(files, *, held_out):
        return {"tool_scrap": ["jettison"]} if held_out else {intent: list(own) for intent, own in files.items()}

    monkeypatch.setattr(tuning, "_drawn", with_rare_wording)
    assert judged({"jettison": "tool_scrap"})[1].is_better
    assert is_understood()
    assert not judged({"jettison": "tool_scrap"})[1].is_better


def test_reviews_are_among_what_is_taught():
    own, _ = judged({"scrap": "tool_scrap"}, Taught({"bin it": "tool_scrap"}, {"tool_scrap": ["bin {tools:rake}"]}))
    kinds = {drill.sentence.text: {subject.kind for subject, _ in drill.lessons} for drill in own.drills}
    assert kinds["bin it"] == {"intent"}
    assert {"intent", "thing"} <= kinds["bin rake"]


def test_a_thing_is_one_piece_in_its_own_place():
    own = tokenizer()
    own.add_special_tokens(["{tool}"])
    pieces = pieces_of(own, "move garden rake to", [Thing(5, 16, ("tool",))])
    assert pieces.ids == (1, WORDS.index("move"), len(WORDS), WORDS.index("to"), 2)
    assert (pieces.within((5, 16)), pieces.within((17, 19))) == ([2], [3])


@pytest.fixture
def tiny(tmp_path):
    pytest.importorskip("torch").manual_seed(0)
    transformers = pytest.importorskip("transformers")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(WORDS), **sizes)).save_pretrained(tmp_path / "tiny")
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer(), unk_token="[UNK]").save_pretrained(
        tmp_path / "tiny"
    )
    return tmp_path / "tiny"


def test_what_is_fitted_is_what_is_served(tiny, tmp_path):
    from storeops.understanding.tuned.fitting import Fitting

    fitting, own = Fitting(str(tiny)), judged({"scrap": "tool_scrap"})[0]
    drills = [drill for drill in own.drills if drill.sentence.text.startswith(("move the", "scrap the"))]
    batches = fitting.prepare(drills, 200)
    fitting.fit(batches, len(batches))
    fitting.save(tmp_path)
    served = encoder.Encoder(tmp_path)
    asked = [each for drill in drills for each in drill.lessons if each[0].kind == "intent"]
    assert len({lesson.right[0] for _, lesson in asked}) == 2
    for subject, lesson in asked:
        assert served.scores(subject, lesson.labels).argmax() == lesson.right[0]


def test_the_command_does_as_its_figures_say(tiny, cache):
    result = run("tune", "--encoder", tiny, "--epochs", 1)
    without, with_it = (int(line.split("(")[1].split()[0]) for line in result.stdout.splitlines()[:2])
    assert "Tuning" in result.stderr
    assert (cache / "tuned").exists() == (with_it > without) == ("It is in use" in result.stdout)


def test_an_encoder_that_is_not_there_is_named(tiny):
    (tiny / "config.json").unlink()
    assert "cannot be loaded" in run("tune", "--encoder", tiny).output
