"""Word files, workbooks and PDFs are quoted as their readers see them."""

import io
import tomllib
import tracemalloc
import zipfile
from datetime import datetime, time
from pathlib import Path

import docx
import openpyxl
import pytest
import xlwt
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from storeops.core.errors import InvalidInput
from storeops.knowledge.matching import TextIndex
from storeops.knowledge.readers import workbooks
from tests.knowledge.test_readers import chunks, workbook


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def word(body):
    document = docx.Document()
    document.styles.add_style("Withdrawn", WD_STYLE_TYPE.CHARACTER).font.strike = True
    document.element.body[:0] = parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>")
    return [text for _, text in chunks("a.docx", saved(document))]


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(text):
    return f"<w:p>{run(text)}</w:p>"


def control(content, kind=""):
    return f"<w:sdt><w:sdtPr>{kind}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr>"


def grid(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


HEAD = row(p("Kind"), p("Days"))
MERGED = '<w:tcPr><w:vMerge w:val="{}"/></w:tcPr>'.format
WORD = {
    "control": (control(control(p("Keep it."))), ["Keep it."]),
    "prompt": (p("Keep it.") + control(p("Click here."), "<w:showingPlcHdr/>"), ["Keep it."]),
    "row in a control": (grid(HEAD, control(row(p("Shoes"), control(p("30"))))), ["Kind: Shoes; Days: 30"]),
    "nested table": (
        grid(HEAD, row(p("Shoes"), grid(row(p("Worn"), p("New")), row(p("0"), p("30"))))),
        ["Kind: Shoes; Days: (Worn: 0; New: 30)"],
    ),
    "table in a frame": (grid(row(grid(HEAD, row(p("Shoes"), p("30"))))), ["Kind: Shoes; Days: 30"]),
    "merged rows": (
        grid(HEAD, row(p("Shoes"), MERGED("restart") + p("30")), row(p("Hats"), MERGED("continue") + p(""))),
        ["Kind: Shoes; Days: 30", "Kind: Hats; Days: 30"],
    ),
}


@pytest.mark.parametrize("name", WORD)
def test_word_text_is_found_wherever_it_is_kept(name):
    body, expected = WORD[name]
    assert word(body) == expected


@pytest.mark.parametrize(
    "look", ["<w:dstrike/>", '<w:strike w:val="true"/>', "<w:vanish/>", '<w:rStyle w:val="Withdrawn"/>']
)
def test_what_word_shows_as_withdrawn_is_not_quoted(look):
    kept = run("7 days.", '<w:dstrike w:val="0"/>')
    assert word(f"<w:p>{run('Within ')}{run('14 ', look)}{kept}</w:p>") == ["Within 7 days."]


def test_radicals_are_read_as_the_characters_that_they_look_like():
    printed = "\u2fb7品在\u2ed4店\u2ed3期保存。"
    assert chunks("a.txt", printed) == [("", "食品在门店长期保存。")]
    assert TextIndex([printed]).best_matches("门店")  # as in a chunk that 0.1.0 stored


def xlsx(value, number_format):
    book = openpyxl.Workbook()
    book.active.append(["Q", "A"])
    book.active.append(["How much?", value])
    book.active["B2"].number_format = number_format
    return saved(book)


def xls(value, number_format):
    book = xlwt.Workbook()
    sheet = book.add_sheet("FAQ")
    for at, text in enumerate(["Q", "A", "How much?"]):
        sheet.write(*divmod(at, 2), text)
    sheet.write(1, 1, value, xlwt.easyxf(num_format_str=number_format))
    return saved(book)


@pytest.mark.parametrize("kind", [xlsx, xls])
@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (0.15, "0%", "15%"),
        (0.07, "0.0%", "7.0%"),
        (15, '0"%"', "15%"),
        (1234.5, '"¥"#,##0.00', "¥1,234.50"),
        (2.345, "0.00\\ [$€-407]", "2.35 €"),
        (-12, "#,##0_);[Red](#,##0)", "(12)"),
        (-12, "0;[Red]0", "-12"),
        (7, "000", "007"),
        (30, 'General"天"', "30天"),
        (0.5, "# ?/?", "0.5"),
        (6900000000017, "General", "6900000000017"),
        (datetime(2026, 3, 18), "mm/dd/yy", "2026-03-18"),
        (time(22, 0), "h:mm", "22:00"),
    ],
)
def test_a_cell_is_quoted_as_it_is_shown(kind, value, number_format, expected):
    assert chunks(f"a.{kind.__name__}", kind(value, number_format)) == [("How much?", expected)]


def test_an_ods_cell_is_quoted_as_it_is_shown_and_repeated_blanks_cost_nothing():
    def cells(*texts):
        filled = "".join(f"<t:table-cell><x:p>{text}</x:p></t:table-cell>" for text in texts)
        return f'<t:table-row>{filled}<t:table-cell t:number-columns-repeated="16000"/></t:table-row>'

    gap = '<t:table-row t:number-rows-repeated="1048000"><t:table-cell/></t:table-row>'
    spaces = 'xmlns:t="{0}table:1.0" xmlns:x="{0}text:1.0"'.format("urn:oasis:names:tc:opendocument:xmlns:")
    rows = cells("Q", "A") + cells("Staff<x:s/>discount?", "15%") + gap * 9
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", f"<content {spaces}><t:table>{rows}</t:table></content>")
    assert chunks("a.ods", file.getvalue()) == [("Staff discount?", "15%")]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_formulas_error_is_never_quoted(name):
    def read(*rows):
        return chunks(name, workbook(rows) if name == "a.xlsx" else "\n".join(map(",".join, rows)))

    assert read(["Kind", "Days"], ["Shoes", "#REF!"]) == [("", "Kind: Shoes")]
    assert read(["Q", "A"], ["Dogs?", "No"], ["#N/A", "Yes"], ["Cats?", "#DIV/0!"]) == [("Dogs?", "No")]


def test_a_stray_cell_far_away_costs_no_memory(monkeypatch):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(7, "General")))
    book.active["BZ100000"] = "x"
    content = saved(book)
    tracemalloc.start()
    found = chunks("a.xlsx", content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == [("How much?", "7")]
    assert peak < 10_000_000
    monkeypatch.setattr(workbooks, "MAX_CELLS", 1000)
    with pytest.raises(InvalidInput, match="spans over 1,000 cells"):
        chunks("a.xlsx", content)


def test_the_console_is_installed_with_the_readers_that_its_upload_offers():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert "storeops[documents]" in project["optional-dependencies"]["web"]
