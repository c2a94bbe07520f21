"""Limits on size, unpacked size and nesting."""

import tracemalloc

import pytest
from documents import VOTE, column, docx, epub, page, pdf, prose, refusal, saved, word_paragraph

from excerpta import ExcerptaError, read

PADDING = " " * 20_000_000


def nested(opening, closing, inner):
    return opening * 320 + inner + closing * 320


TOO_LARGE = {
    "a.docx": lambda: docx(word_paragraph(VOTE), PADDING),
    "a.epub": lambda: epub({"one.xhtml": f"<p>{VOTE}</p><!--{PADDING}-->"}),
    "a.pdf": lambda: pdf(column([VOTE]), PADDING.encode()),
    "tags.docx": lambda: docx(word_paragraph(VOTE), "<w:p/>" * 21_000),
    "tags.html": lambda: page(f"<p>{VOTE}</p>" + "<br>" * 21_000),
}
TOO_DEEP = {
    "a.html": page(nested("<section>", "</section>", f"<p>{VOTE}</p>")),
    "a.docx": docx(nested("<w:sdt>", "</w:sdt>", word_paragraph(VOTE))),
    "a.md": nested("> ", "", VOTE),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_unpacking_stops_at_the_limit_which_can_be_raised(tmp_path, monkeypatch, name):
    path = saved(tmp_path, name, TOO_LARGE[name]())
    assert prose(path) == [VOTE]
    monkeypatch.setenv("EXCERPTA_MAX_UNPACKED_MB", "1")
    tracemalloc.start()
    try:
        cause = refusal(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert cause == "unpacks to more than 1 MB; set EXCERPTA_MAX_UNPACKED_MB to raise the limit"
    assert peak < len(PADDING) / 2


@pytest.mark.parametrize("name", TOO_DEEP)
def test_nesting_stops_at_the_limit_which_can_be_raised(tmp_path, monkeypatch, name):
    path = saved(tmp_path, name, TOO_DEEP[name])
    assert refusal(path).startswith("nested more than 300 levels deep; set EXCERPTA_MAX_DEPTH")
    monkeypatch.setenv("EXCERPTA_MAX_DEPTH", "350")
    assert prose(path) == [VOTE]


def test_a_large_file_is_refused_by_its_size(tmp_path):
    path = tmp_path / "a.txt"
    with path.open("wb") as file:
        file.truncate(200_000_001)
    assert refusal(path) == "larger than 200 MB; set EXCERPTA_MAX_FILE_MB to raise the limit"


@pytest.mark.parametrize("setting", ["lots", "0", "-1", "nan"])
def test_a_limit_must_be_a_positive_number(tmp_path, monkeypatch, setting):
    monkeypatch.setenv("EXCERPTA_MAX_FILE_MB", setting)
    with pytest.raises(ExcerptaError, match="EXCERPTA_MAX_FILE_MB must be a number above 0"):
        read(saved(tmp_path, "a.txt", VOTE))
