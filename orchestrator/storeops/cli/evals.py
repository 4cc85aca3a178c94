"""`storeops eval`: running cases on a throwaway copy of the store."""

import math
from collections.abc import Sequence
from pathlib import Path

import click

from storeops.cli.opening import Opener
from storeops.core.errors import InvalidInput
from storeops.evals import Report, evaluate, read_cases
from storeops.evals.page import as_html
from storeops.evals.report import checked_metric
from storeops.evals.terminal import as_text, totals

_INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
_OUTPUT = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)
_STDOUT = Path("-")


def _limits(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> dict[str, float]:
    limits = {}
    for text in given:
        name, _, figure = text.rpartition("=")
        try:
            limit = float(figure)
        except ValueError:
            limit = math.nan
        if not math.isfinite(limit):
            raise click.BadParameter(f"{text} is not like 0.95 or intent_accuracy=0.95.")
        limits[checked_metric(name or "pass_rate")] = limit
    return limits


@click.command("eval")
@click.argument("files", metavar="FILE...", type=_INPUT, nargs=-1, required=True)
@click.option("--only", metavar="TEXT", default="", help="Only the cases that hold this text.")
@click.option(
    "--at-least", metavar="[METRIC=]N", multiple=True, callback=_limits, help="A floor, by default on pass_rate."
)
@click.option("--at-most", metavar="METRIC=N", multiple=True, callback=_limits, help="A ceiling.")
@click.option("--baseline", type=_INPUT, help="An earlier --json report. A case that passed there must pass.")
@click.option("--json", "json_path", type=_OUTPUT, help="Write the report as JSON; - is standard output.")
@click.option("--html", "html_path", type=_OUTPUT, help="Write the report as one page.")
@click.option("--language", type=click.Choice(["en", "zh"]), default="en", help="Of that page.")
@click.option("--save", is_flag=True, help="Keep that page in the database, in both languages, for the console.")
@click.option("--replay", is_flag=True, help="Also require every turn to replay identically.")
@click.option("--quiet", is_flag=True, help="Print the totals alone.")
@click.pass_obj
def eval_(
    assistant: Opener,
    files: tuple[Path, ...],
    only: str,
    at_least: dict[str, float],
    at_most: dict[str, float],
    baseline: Path | None,
    json_path: Path | None,
    html_path: Path | None,
    language: str,
    save: bool,
    replay: bool,
    quiet: bool,
) -> None:
    """Run cases, each on a throwaway copy of the store, and report.

    Exits with 1 on a wrong write, a missed limit or a regression. With no limit and no baseline,
    every case must pass.
    """
    for output in filter(None, (json_path, html_path)):
        _check_output(output, files)
    cases = [case for case in read_cases(*files) if only in case.model_dump_json(exclude_unset=True)]
    earlier = Report.read(baseline) if baseline else None
    report = evaluate(assistant(), cases, title=", ".join(file.name for file in files), replay=replay)
    if earlier:
        report = report.against(earlier)

    click.echo(totals(report) if quiet else as_text(report), err=_STDOUT in (json_path, html_path))
    if json_path:
        _write(json_path, report.model_dump_json(indent=1))
    if html_path:
        _write(html_path, as_html(report, language))
    if save:
        assistant().feedback.save_report(report)
    is_limited = at_least or at_most or baseline
    if shortfalls := report.shortfalls(at_least if is_limited else {"pass_rate": 1}, at_most):
        raise click.ClickException(" ".join(shortfalls))


def _check_output(path: Path, inputs: Sequence[Path]) -> None:
    """Before the run, which may be long and may cost tokens."""
    if not path.parent.is_dir():
        raise InvalidInput(f"There is no folder {path.parent} to write {path.name} in.")
    if path.exists() and any(map(path.samefile, inputs)):
        raise InvalidInput(f"The report would overwrite the cases in {path}. Name another file.")


def _write(path: Path, text: str) -> None:
    with click.open_file(path, "w", encoding="utf-8") as file:
        file.write(f"{text}\n")
