"""`storeops intents`: measuring the embedded classifier. It needs no database."""

from pathlib import Path

import click

from storeops.core.settings import Settings, from_environment
from storeops.knowledge.embedders import embedder_from
from storeops.sdk.classifier import OUT_OF_SCOPE
from storeops.understanding.embedded.classifier import EmbeddedClassifier
from storeops.understanding.embedded.evaluation import by_intent, predict, read_utterances, summary

_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group()
def intents() -> None:
    """Measure the embedded classifier."""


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
