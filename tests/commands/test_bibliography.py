import json
import shutil

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from scenario import DEEP, DEEP_LINE, FLOW_LINE, INVENTED, SOIL, SOIL_LINE, WRONG_PAGES, write_notebook

from refkeeper_nb.conversation.cells import Cell
from refkeeper_nb.errors import InputError, UsageError

needs_pandoc = pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
LINK = f"https://doi.org/{DEEP.doi}"
STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
<info><title>Short</title><id>short</id></info><citation><layout><text variable="citation-number"/></layout></citation>
<bibliography second-field-align="flush"><layout><text variable="citation-number" prefix="(" suffix=")"/>
<text variable="title" quotes="true" suffix=" "/><text variable="container-title" font-style="italic"/>
<text variable="DOI" prefix=" https://doi.org/"/></layout></bibliography></style>"""


@pytest.fixture
def notebook(keeper):
    write_notebook(path := keeper.folder / "a.ipynb", one=f"[1] {SOIL_LINE}\n\n[2] {INVENTED}\n\n[3] {WRONG_PAGES}")
    return path


class Editor:
    def __init__(self, is_live, *texts):
        self.is_live, self.texts = is_live, list(texts)

    def cells(self):
        return "a.ipynb", [Cell("markdown", text, str(index)) for index, text in enumerate(self.texts)]

    def replace_cells(self, changes):
        for id, (_, new) in changes.items():
            self.texts[int(id)] = new
        return True

    def append_cell(self, source):
        self.texts += [source] if self.is_live else []
        return self.is_live


@pytest.mark.parametrize(
    ("style", "marked"),
    [
        ("apa", f"Deep learning. *Nature*, *521*, 436–444. [{LINK}]({LINK})"),
        ("ieee", f"*Nature*, vol. 521, pp. 436–444, 2015, doi: [{DEEP.doi}]({LINK})."),
        ("nature", "3\\. LeCun, Y., Bengio, Y. & Hinton, G. Deep learning. *Nature* **521**, 436–444 (2015)."),
        ("vancouver", f"2015;521:436-44. doi:[{DEEP.doi}]({LINK})"),
        ("gbt7714", "\\[3\\] LECUN Y"),
    ],
)
def test_our_styles_have_italics_links_and_the_texts_numbers(keeper, notebook, style, marked):
    result = keeper.bibliography("a.ipynb", style=style)
    assert marked in result.markdown
    assert ([entry.work.doi for entry in result.entries], len(result.left_out)) == ([SOIL.doi, DEEP.doi], 1)
    assert not (keeper.folder / "refs").exists()
    keeper.capture("a.ipynb", save=True)
    assert keeper.list(style=style).formatted == result.references


def test_text_stays_text(keeper, registries):
    title = "On *stars* [a](b) `c` _d_ \\ <img src=x> from $5 to $6 in <i>Poa</i>"
    registries.records = [replace(DEEP, type="book", title=title.replace("<img", "&lt;img"))]
    (keeper.folder / "a.md").write_text(f"doi:{DEEP.doi}")
    result = keeper.bibliography("a.md")
    for html in result._repr_html_(), MarkdownIt().render(result.markdown):
        text = html.replace("<span>$</span>", "$")
        assert "<i>On *stars* [a](b) `c` _d_ \\ &lt;img src=x&gt; from $5 to $6 in </i>Poa" in text


def test_only_this_text_counts_and_the_library_needs_no_network(keeper, notebook, network):
    write_notebook(keeper.folder / "b.ipynb", one="As [@wang2020deep] shows.", two=FLOW_LINE)
    keeper.capture("a.ipynb", "b.ipynb", save=True)
    keeper.edit("volume=9", id="wang2020deep")
    network(False)
    result = keeper.bibliography("b.ipynb", style="vancouver")
    assert "without a reference" not in repr(result)
    first, second = result.references
    assert (first[:7], "2020;9" in first, second[:9]) == ("1. Wang", True, "2. Lorenz")


def test_insert_keeps_every_other_byte_and_cites_nothing(keeper, notebook):
    before = notebook.read_text()
    keeper.bibliography("a.ipynb", insert=True)
    after, cut = notebook.read_text(), before.index("], ")
    assert (after[:cut], after.endswith(before[cut:])) == (before[:cut], True)
    assert keeper.bibliography("a.ipynb", insert=True).summary.startswith("The References cell is up to date")
    assert notebook.read_text() == after
    assert {each.cell for entry in keeper.capture("a.ipynb").entries for each in entry.occurrences} == {1}


def test_a_refresh_keeps_the_users_words_and_an_edited_list_is_theirs(keeper, notebook):
    keeper.bibliography("a.ipynb", insert=True)
    notebook.write_text(notebook.read_text().replace("## References", "## Literatur").replace(SOIL_LINE, FLOW_LINE))
    keeper.bibliography("a.ipynb", insert=True, style="ieee")
    (_, cell) = ("".join(cell["source"]) for cell in json.loads(notebook.read_text())["cells"])
    assert (cell.startswith("## Literatur"), "Lorenz" in cell, "Wang" in cell) == (True, True, False)
    notebook.write_text(edited := notebook.read_text().replace("vol. 521", "vol. 522"))
    with pytest.raises(UsageError, match="cell 2 has been edited"):
        keeper.bibliography("a.ipynb", insert=True)
    assert notebook.read_text() == edited
    assert {each.cell for entry in keeper.capture("a.ipynb").entries for each in entry.occurrences} == {1, 2}


def test_an_old_notebook_gets_no_cell_id(keeper, notebook):
    notebook.write_text(notebook.read_text().replace('"id": "one", ', "").replace('minor": 5', 'minor": 2'))
    keeper.bibliography("a.ipynb", insert=True)
    assert "id" not in json.loads(notebook.read_text())["cells"][1]


def test_the_open_notebook_is_changed_in_its_editor_alone(keeper, notebook):
    saved, keeper.editor, keeper.paths.notebook = notebook.read_bytes(), Editor(True, DEEP_LINE), "a.ipynb"
    keeper.bibliography(insert=True)
    keeper.editor.texts[0] = FLOW_LINE
    assert keeper.bibliography("a.ipynb", insert=True).inserted
    assert ["Lorenz" in text for text in keeper.editor.texts] == [True, True]
    keeper.editor = Editor(False, DEEP_LINE)
    result = keeper.bibliography(insert=True)
    assert (result.inserted, "## References" in repr(result), notebook.read_bytes()) == (False, True, saved)


@needs_pandoc
def test_a_csl_style_goes_through_pandoc(keeper, notebook):
    (keeper.folder / "short.csl").write_text(STYLE)
    result = keeper.bibliography("a.ipynb", style="short.csl")
    assert result.references[0].startswith("(1) “Deep networks for soil moisture” Geoderma")
    assert "(3) “Deep learning” *Nature* " in result.markdown
    assert result.markdown.endswith(f"]({LINK})")


@needs_pandoc
@pytest.mark.parametrize(
    ("style", "message"),
    [
        ("<html>", "cannot use x.csl"),
        (STYLE[: STYLE.index("<bibliography")] + "</style>", "no reference list"),
        (STYLE.replace("<id>", '<link href="styles/apa" rel="independent-parent"/><id>'), "points to the style apa"),
    ],
)
def test_a_style_that_cannot_be_used_is_named(keeper, notebook, style, message):
    (keeper.folder / "x.csl").write_text(style)
    with pytest.raises(InputError, match=message):
        keeper.bibliography("a.ipynb", style="x.csl")


def test_bad_options_get_their_remedy(keeper, notebook, monkeypatch):
    monkeypatch.setenv("PATH", "")
    for options, message in ({"style": "x.csl"}, "needs pandoc"), ({"style": "mla"}, "choose from apa"):
        with pytest.raises(UsageError, match=message):
            keeper.bibliography("a.ipynb", **options)
    with pytest.raises(UsageError, match=r"single \.ipynb"):
        keeper.bibliography("a.md", insert=True)
