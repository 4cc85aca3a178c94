"""With no extra installed the core runs, and whatever needs one names the command that installs it."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import docx
import pytest

MODULES = {
    "postgres": ["psycopg"],
    "mysql": ["pymysql"],
    "documents": ["pypdf", "docx", "bs4"],
    "encoder": ["sentence_transformers", "torch"],
    "dingtalk": ["dingtalk_stream", "websockets"],
    "wecom": ["aibot"],
    "feishu": ["lark_oapi"],
    "mcp": ["mcp"],
    "tryton": [],
    "web": ["fastapi", "starlette", "uvicorn", "python_multipart", "prometheus_client"],
}
# A finder, because libraries take a name in `sys.modules` for a module that is loaded.
WITHOUT_EXTRAS = f"""
import sys

class Absent:
    def find_spec(self, name, *_):
        if name in {[module for modules in MODULES.values() for module in modules]}:
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, Absent())
from storeops.cli import main
main()
"""


@pytest.fixture
def run(demo_url, tmp_path):
    for name in ("rules.pdf", "rules.html"):
        (tmp_path / name).write_text("Keep the receipt.")
    docx.Document().save(tmp_path / "rules.docx")

    def run(command, **variables):
        words = [sys.executable, "-c", WITHOUT_EXTRAS, *command.split()]
        environment = os.environ | {"STOREOPS_DB": demo_url} | variables
        return subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")

    return run


def test_every_extra_is_covered():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]

    assert project["optional-dependencies"].keys() - {"test"} == MODULES.keys()


@pytest.mark.parametrize(
    ("command", "says"), [("--help", "serve"), ("ask --user clerk --store S01 D001还有多少", "211")]
)
def test_the_core_needs_none(run, command, says):
    done = run(command)

    assert done.returncode == 0, done.stderr
    assert says in done.stdout


@pytest.mark.parametrize(
    ("extra", "command", "variables"),
    [
        ("postgres", "--db postgresql://host.invalid/store recover", {}),
        ("mysql", "--db mysql://host.invalid/store db upgrade", {}),
        ("documents", "kb add rules.pdf", {}),
        ("documents", "kb add rules.docx", {}),
        ("documents", "kb add rules.html", {}),
        ("encoder", "kb reindex", {"STOREOPS_EMBEDDING__MODEL": "any"}),
        ("dingtalk", "bot dingtalk", {}),
        ("wecom", "bot wecom", {}),
        ("feishu", "bot feishu", {}),
        ("mcp", "mcp --user clerk --store S01", {}),
        ("web", "demo --web --port 0", {}),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(run, extra, command, variables):
    done = run(command, **variables)

    assert done.returncode == 1
    assert f'pip install ".[{extra}]"' in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
