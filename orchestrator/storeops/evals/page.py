"""A report as one HTML page, which needs no script and no other file."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from storeops.evals.metrics import HEADINGS
from storeops.evals.report import Report
from storeops.evals.terminal import totals
from storeops.language.translation import Translation


def as_html(report: Report, language: str = "en") -> str:
    jinja = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = jinja.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    skills = sorted({*report.confusion, *(skill for taken in report.confusion.values() for skill in taken)})
    say = Translation.read(files(__package__) / "page.zh.toml").of if language == "zh" else str
    return template.render(
        report=report, language=language, t=say, totals=totals(report), headings=HEADINGS, skills=skills
    )
