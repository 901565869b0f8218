import gzip
import itertools

import pytest
from fake_papers import PROSE, pdf
from loopback import Reply
from scenario import DEEP

from refkeeper_nb.errors import ServiceError, UsageError
from refkeeper_nb.library.downloads import inert_markdown, safe_name

ID, PDF = "2401.00001", "arxiv.org/pdf/2401.00001"


def test_the_name_is_ours_and_not_the_servers(site, keeper, tmp_path):
    site.open_access(DEEP, "https://repo.example/a")
    site.pages["repo.example/a"] = Reply(pdf(), headers={"Content-Disposition": 'attachment; filename="../x.sh"'})
    result = keeper.download(DEEP.doi)
    assert result.summary == "Saved “Deep learning” as papers/10.1038_nature14539.pdf (1 kB, from repo.example)."
    assert [path.read_bytes() for path in tmp_path.rglob("*.*")] == [pdf()]


def test_no_file_is_overwritten_and_none_is_doubled(site, keeper, tmp_path):
    site.pages[PDF] = pdf()
    (tmp_path / "mine.pdf").write_text("my notes")
    (tmp_path / "mine-2.pdf").symlink_to(tmp_path / "elsewhere")
    assert [keeper.download(ID, out="mine.pdf").file.name for _ in range(2)] == ["mine-3.pdf"] * 2
    assert (tmp_path / "mine.pdf").read_text() == "my notes"
    assert not (tmp_path / "elsewhere").exists()


def test_the_default_folder_cannot_lead_out_of_the_project(keeper, tmp_path, tmp_path_factory):
    (tmp_path / "papers").symlink_to(tmp_path_factory.mktemp("outside"))
    with pytest.raises(UsageError, match="outside the project"):
        keeper.download(ID)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(iter([b"%PDF-"]), headers={"Content-Length": 10**10}), "over the limit of 1 MB"),
        (Reply(itertools.repeat(b"%PDF-" * 10_000)), "over the limit of 1 MB"),
        (Reply(gzip.compress(b"%PDF-" * 10**6), headers={"Content-Encoding": "gzip"}), "over the limit of 1 MB"),
        (Reply(gzip.compress(gzip.compress(pdf())), headers={"Content-Encoding": "gzip, gzip"}), "encoding"),
        (Reply(iter([pdf()[:300]]), headers={"Content-Length": 5000}), "broke off"),
        (Reply(iter([pdf()[:300]])), "breaks off"),
        (Reply("<html>%PDF- is how one starts. Are you human? %%EOF"), "web page and no PDF"),
    ],
)
def test_what_is_too_large_or_no_whole_pdf_leaves_nothing(site, keeper, tmp_path, reply, cause):
    site.pages[PDF] = reply
    with pytest.raises(ServiceError, match=cause):
        keeper.download(ID, max_mb=1)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("words", "name"),
    [("../../.bashrc", "bashrc"), ("-rf $(x)", "rf_x"), ("NUL", "_NUL"), ("茶", "paper"), ("a" * 999, "a" * 100)],
)
def test_safe_names(words, name):
    assert safe_name(words) == name


def test_markdown_that_we_write_holds_no_markup_that_acts():
    from markdown_it import MarkdownIt

    text = "<img src=x> ![a](https://a.example) <https://a.example> ![b][c] $a<b$\n\n[c]: https://a.example"
    html = MarkdownIt().render(inert_markdown(text))
    assert "<img" not in html and "<a " not in html and "$a&lt; b$" in html


def test_a_pdf_of_something_else_is_only_a_last_resort_and_is_named_as_such(site, keeper):
    site.open_access(DEEP, "https://repo.example/a")
    site.pages["repo.example/a"] = pdf(PROSE)
    result = keeper.download(DEEP.doi)
    assert result.summary.startswith("Saved what may not be “Deep learning”")
    assert "may be another document" in result.notes[0]
    site.pages["www.nature.com/articles/nature14539.pdf"] = pdf()
    assert keeper.download(DEEP.doi).file.read_bytes() == pdf()


@pytest.mark.parametrize("pages", [["", ""], [PROSE, "Deep learning"]], ids=["scan", "cover sheet"])
def test_a_scan_or_a_cover_sheet_raises_no_doubt(site, keeper, pages):
    site.open_access(DEEP, "https://repo.example/a")
    site.pages["repo.example/a"] = pdf(*pages)
    assert keeper.download(DEEP.doi).notes == []
