"""Every kind of file becomes the same headings, paragraphs and rows, or an error that names it."""

import io

import docx
import openpyxl
import pypdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from storeops.core.errors import InvalidInput
from storeops.knowledge import readers
from storeops.knowledge.blocks import Block
from storeops.knowledge.chunking import chunks_of, sentences

FAQ = '问题,答案\n能开发票吗,"可以，凭小票,七天内开"\n几点关门,22:00\n'
FAQ_CHUNKS = [("能开发票吗", "可以，凭小票,七天内开"), ("几点关门", "22:00")]


def chunks(name, content):
    blocks = readers.read(name, content.encode() if isinstance(content, str) else content)
    return list(chunks_of(blocks, 600, 80))


def pdf(*pages):
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    fonts = DictionaryObject(
        {NameObject("/F1"): DictionaryObject({NameObject(k): NameObject(v) for k, v in font.items()})}
    )
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = DecodedStreamObject()
        stream.set_data(f"BT /F1 10 Tf 14 TL 50 750 Td {''.join(f'({x}) Tj T* ' for x in lines)}ET".encode())
        page.replace_contents(stream)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_markdown_follows_headings_and_rows_and_drops_markup():
    text = (
        "---\nauthor: HQ\n---\n# Returns\n\n##退货\n\nWithin ~~14~~ **7** days, see [the form](f.pdf).\n\n"
        "## Limits\n\n| Kind | Days |\n|---|---|\n| Shoes | 30 |\n| Food | - |\n\n## No smoking\n"
    )
    assert chunks("a.md", text) == [
        ("Returns › 退货", "Within 7 days, see the form."),
        ("Returns › Limits", "Kind: Shoes; Days: 30"),
        ("Returns › Limits", "Kind: Food"),
        ("Returns", "No smoking"),
    ]


def test_text_below_a_table_of_questions_is_not_part_of_the_last_answer():
    text = "# Help\n\n| Question | Answer |\n|---|---|\n| Parking? | Free |\n\nAsk a manager otherwise.\n"
    assert chunks("a.md", text) == [("Help › Parking?", "Free"), ("Help", "Ask a manager otherwise.")]


def test_plain_text_headings_and_questions_are_recognised():
    text = "门店守则\n\n一、考勤\n提前十分钟打卡。\n二、仪容\n穿工服。\n\n问：能带宠物吗？\n答：不能。\n"
    assert chunks("a.txt", text) == [
        ("门店守则 › 一、考勤", "提前十分钟打卡。"),
        ("门店守则 › 二、仪容", "穿工服。"),
        ("门店守则 › 二、仪容 › 能带宠物吗？", "答：不能。"),
    ]


def test_html_loses_its_furniture_and_keeps_spanned_cells():
    page = (
        "<!doctype html><title>x</title><nav>Home</nav><script>go()</script><h1>Rules</h1><!-- draft -->"
        "<p>Keep <b>cold</b> &amp; dry.</p><table><tr><th>Kind<th>Zone<th>Days</tr>"
        "<tr><td rowspan=2>Milk</td><td>A</td><td>2<tr><td>B</td><td>3</td></tr></table>"
        "<footer>© HQ</footer>"
    )
    assert [text for _, text in chunks("a.html", page)] == [
        "Keep cold & dry.",
        "Kind: Milk; Zone: A; Days: 2",
        "Kind: Milk; Zone: B; Days: 3",
    ]


def test_word_keeps_headings_and_tables_in_order():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "内部资料"
    document.add_heading("退货", 1)
    document.add_paragraph("七天内可退。")
    grid = document.add_table(2, 2)
    for at, text in enumerate(["品类", "天数", "鞋", "30"]):
        grid.cell(*divmod(at, 2)).text = text
    document.save(saved := io.BytesIO())
    assert chunks("a.docx", saved.getvalue()) == [("退货", "七天内可退。"), ("退货", "品类: 鞋; 天数: 30")]


def test_pdf_loses_running_headers_and_joins_a_sentence_across_pages():
    first = "Uncollected parcels are kept behind the service counter for no more than"
    content = pdf(
        ["Acme handbook", "Parcels", first, "Page 1 of 2"],
        ["Acme handbook", "five days.", "Uniform", "Wear the apron.", "Page 2 of 2"],
    )
    assert chunks("a.pdf", content) == [("Parcels", f"{first} five days."), ("Uniform", "Wear the apron.")]


def test_a_workbook_of_questions_shows_numbers_as_typed():
    content = workbook([["常见问题"], ["序号", "问题", "答案"], [1, "退货几天", 7]])
    assert chunks("a.xlsx", content) == [("常见问题 › 退货几天", "7")]


@pytest.mark.parametrize("space", ["\u00a0", "\u3000"])
def test_markdown_pasted_or_typed_with_other_spaces_keeps_its_headings(space):
    assert chunks("a.md", "# Returns\n\n- Within 7 days".replace(" ", space)) == [("Returns", "- Within 7 days")]


@pytest.mark.parametrize(
    "content",
    [
        FAQ,
        "# Exported: 2026-03-18\n# Source: HR\n" + FAQ,
        "\ufeff" + FAQ,
        "sep=,\n" + FAQ,
        FAQ.replace("\n", "\r\n"),
        "\n,\n" + FAQ,
        "答案;问题\n可以，凭小票,七天内开;能开发票吗\n22:00;几点关门\n",
        "Question\tAnswer\n能开发票吗\t可以，凭小票,七天内开\n\t\n几点关门\t22:00",
    ],
)
def test_one_faq_gives_the_same_entries_however_it_is_saved(content):
    assert chunks("faq.csv", content) == FAQ_CHUNKS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("faq.csv", FAQ.encode("gb18030"), "GB18030"),
        ("a.txt", "Returns".encode("utf-16-le"), "UTF-16"),
        ("faq.csv", b'Q,A\n"open,never closed\n', "line 2"),
        ("scan.pdf", pdf([]), "OCR"),
        ("a.pdf", b"not a PDF", "damaged"),
        ("a.docx", b"PK", "damaged"),
        ("a.xlsx", b"", "damaged"),
        ("a.md", b"\n---\n", "no text"),
        ("a.doc", b"x", "supported"),
        ("a.glossary", b"PO = purchase order\nalone\n", "line 2"),
    ],
)
def test_an_unreadable_file_is_reported_by_name_and_cause(name, content, cause):
    with pytest.raises(InvalidInput, match=f"{name}.*{cause}"):
        readers.read(name, content)


def test_a_header_of_two_rows_names_each_column_by_both():
    assert chunks("a.csv", "Kind,Days,\n,New,Worn\nShoes,30,7\n") == [("", "Kind: Shoes; Days New: 30; Days Worn: 7")]
    assert chunks("a.csv", "Kind,Zone,\nShoes,A,dry\nHats,B,\n")[0] == ("", "Kind: Shoes; Zone: A; dry")


def test_an_unquoted_comma_does_not_cut_an_answer_short():
    assert chunks("faq.csv", "Q,A\nDogs?,Yes, but outside\n") == [("Dogs?", "Yes, but outside")]


def test_sentences_do_not_end_at_decimals_or_abbreviations():
    assert sentences("Pay 2.50, e.g. Cash. Ask Dr. Wu.\n1. Lock up。好") == [
        "Pay 2.50, e.g. Cash. ",
        "Ask Dr. Wu.\n",
        "1. Lock up。",
        "好",
    ]


@given(st.lists(st.sampled_from(["。", ". ", " ", "\n", "：", None, None, None]), max_size=200))
def test_chunks_keep_to_their_size_and_lose_no_character(marks):
    text = "".join(mark or chr(0x4E00 + at) * 9 for at, mark in enumerate(marks))
    cut = [chunk.text for chunk in chunks_of([Block(1, text)], 50, 10)]
    assert all(0 < len(each) <= 50 for each in cut)
    assert set("".join(cut).replace("\n", "")) - {" "} == set(text) - {" ", "\n"}


def test_text_with_no_sentences_is_cut_with_overlap():
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 1000)))
    assert [chunk.text for chunk in chunks_of([Block(1, text)], 600, 80)] == [text[:600], text[520:]]
