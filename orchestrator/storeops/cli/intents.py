"""`storeops intents`: measuring the embedded classifier, and tuning an encoder for it."""

import sys
from pathlib import Path

import click

from storeops.cli.opening import Opener
from storeops.core.extras import require
from storeops.core.settings import Settings, from_environment
from storeops.knowledge.embedders import embedder_from
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from storeops.understanding.embedded.evaluation import by_intent, predict, read_utterances, share, summary
from storeops.understanding.tuned.shelf import Shelf

_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def intents() -> None:
    """Measure the embedded classifier, or tune an encoder for it."""


@intents.command("eval")
@click.option("--train", type=_INPUT, required=True, help="Utterances to learn from.")
@click.option("--test", type=_INPUT, required=True, help="Utterances to score.")
@click.option("--dev", type=_INPUT, help="Utterances that set confidence and rejection, and are not learnt.")
@click.option(
    "--predictions",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Write a {text, top, intent} line here for each test utterance.",
)
def eval_(train: Path, test: Path, dev: Path | None, predictions: Path | None) -> None:
    """Train on one file, and print accuracy and out-of-scope recall on another.

    Each line of a file is a JSON object with "text" and "intent". The intent "oos" means none.
    """
    if predictions and predictions.exists() and any(map(predictions.samefile, (train, test, dev or test))):
        raise click.BadParameter("this would overwrite an input. Name another file.", param_hint="--predictions")
    settings = from_environment(Settings)
    cases, examples = read_utterances(test), by_intent(read_utterances(train))
    if untaught := sorted({case.intent for case in cases} - {*examples, OUT_OF_SCOPE}):
        click.echo(f"Warning: {train} has no example of {', '.join(untaught)}. Their cases count as wrong.", err=True)
    classifier = EmbeddedClassifier(
        examples,
        settings.embedded,
        embedder_from(settings.embedding),
        held_out=by_intent(read_utterances(dev)) if dev else None,
    )
    guesses = [predict(classifier, case.text) for case in cases]
    click.echo(summary(cases, guesses))
    if predictions:
        predictions.write_text("".join(f"{guess.model_dump_json()}\n" for guess in guesses), encoding="utf-8")


@intents.command()
@click.option("--encoder", default=_ENCODER, show_default=True, help="A model's name on Hugging Face, or its folder.")
@click.option("--epochs", type=click.IntRange(1), default=3, show_default=True, help="Passes over the examples.")
@click.pass_obj
def tune(assistant: Opener, encoder: str, epochs: int) -> None:
    """Tune an encoder on the examples and the reviews, and put it in use if it reads held-out examples better."""
    for module in ("torch", "transformers", "onnx", "onnxruntime"):
        require(module, "tune")
    from storeops.understanding.tuned.fitting import Fitting
    from storeops.understanding.tuned.tuning import Tuning

    fitting = Fitting(encoder)
    click.echo("Reading the examples", err=True)
    tuning = Tuning(assistant()._services.interpreters.material(), assistant().settings.embedded)
    with tuning.shelf.draft() as draft:
        batches = fitting.prepare(tuning.drills, epochs)
        with click.progressbar(batches, label="Tuning", file=sys.stderr) as shown:
            fitting.fit(shown, len(batches))
        fitting.save(draft)
        click.echo("Scoring it on held-out examples", err=True)
        verdict = tuning.judge(draft)
    for name, hits in verdict.hits.items():
        click.echo(f"wholly right {name}: {share(hits)}")
    click.echo("It is in use from the next start." if verdict.is_better else "It is no better, so nothing has changed.")


@intents.command()
@click.pass_obj
def untune(assistant: Opener) -> None:
    """Delete the tuned encoder."""
    was_there = Shelf(assistant().settings.embedded).clear()
    click.echo("It is out of use from the next start." if was_there else "There is no tuned encoder.")
