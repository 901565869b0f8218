"""Notebooks and documents, read by name."""

import json
import os
import time

import pytest
from lab import code, markdown, write_notebook

from refkeeper_nb.conversation import files, from_text, read_file
from refkeeper_nb.errors import InputError
from refkeeper_nb.extract import extract


def shown(data):
    return {"output_type": "display_data", "metadata": {}, "data": data}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


@pytest.fixture
def notebook(tmp_path):
    def read(cells, **options):
        turns = read_file(write_notebook(tmp_path / "notes.ipynb", cells), **options).turns
        return [(turn.cell, turn.line, turn.role, turn.text) for turn in turns]

    return read


@pytest.fixture
def document(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / name, **options)

    return read


def test_markdown_cells_and_prose_magics_are_turns(notebook):
    cells = [
        markdown(["One\n", "more"]),
        markdown(" "),
        "%%markdown\nTwo",
        "%%refs capture\nThree",
        "%%refs verify\nNo",
        "%%refs\nNor this",
    ]

    assert notebook(cells) == [(1, 1, "author", "One\nmore"), (3, 2, "author", "Two"), (4, 2, "author", "Three")]


def test_code_gives_its_comments_and_docstrings_on_their_own_lines(notebook):
    source = (
        'url = "https://example.org/#data"  # a comment\n'
        "def f():\n"
        '    """A docstring\n'
        '    over two lines."""\n'
        "    return g(\n"
        '        """an argument""")\n'
        "%refs verify --doi=10.5555/a  # ours\n"
        "# %refs verify --doi=10.5555/b\n"
        "!echo it's  \n"
        "# the end"
    )

    assert notebook([source]) == [(1, 1, "author", "a comment\n\nA docstring\nover two lines.\n\n\n\n\n\nthe end")]
    assert notebook([source], include_tools=True)[1][3].startswith("https://example.org/#data\n\n\n\n\nan argument")


def test_outputs_count_only_with_include_tools(notebook):
    outputs = [
        printed(["\x1b[1mprinted\x1b[0m\n"]),
        shown({"text/plain": "'a\\nstring'"}),
        shown({"text/html": "<script>var x</script><td>whole</td>", "text/plain": "who..."}),
        shown({"image/png": "AAAA", "text/plain": "<Figure>"}),
        {"output_type": "error", "ename": "E", "evalue": "v", "traceback": ["failed"]},
    ]

    assert notebook([code("f()", outputs)]) == []
    assert notebook([code("f()", outputs)], include_tools=True) == [
        (1, 1, "tool", "printed\n\n\na\nstring\n\n<td>whole</td>")
    ]


@pytest.mark.parametrize(
    "cell",
    [
        code("%refs list --json", [printed("10.5555/ours")]),
        code("found = %refs list\nfound.frame", [shown({"text/plain": "10.5555/ours"})]),
        code("!cat refs/exports/references.bib", [printed("10.5555/ours")]),
        code("found", [shown({"text/html": '<div class="refkeeper rk-view">', "text/plain": "10.5555/ours"})]),
    ],
)
def test_our_own_output_never_counts(notebook, cell):
    assert notebook([cell], include_tools=True) == []


@pytest.mark.parametrize(
    "answer", [shown({"text/markdown": "An answer", "text/plain": "<Markdown>"}), shown({"text/plain": "An answer"})]
)
def test_an_ai_cell_is_a_question_and_its_answer(notebook, answer):
    assert notebook([code("%%ai model\nPapers?", [answer])]) == [
        (1, 2, "user", "Papers?"),
        (1, 1, "assistant", "An answer"),
    ]


def test_half_an_emoji_does_not_spoil_a_notebook(document):
    turns = document("notes.ipynb", json.dumps({"cells": [markdown("cut \ud83d")]})).turns

    assert [turn.text for turn in turns] == ["cut ?"]


def test_quarto_is_read_like_a_notebook(document):
    header = '---\ntitle: "Mine"\ndate: 2024\nbibliography: lit.bib\n---\n'
    conversation = document(
        "paper.qmd", header + '\nProse\n\n```{r}\n#| echo: false\n# comment\nx <- "data"\n```\nMore'
    )

    assert [(turn.line, turn.text) for turn in conversation.turns] == [(7, "Prose"), (11, "comment"), (14, "More")]


def test_myst_is_read_like_a_notebook(document):
    text = (
        "---\nkernelspec:\n  name: python3\n---\nOne\n+++\nTwo\n```{code-cell} ipython3\n:tags: [a]\n'''doc'''\n```\n"
    )

    assert [(turn.line, turn.text) for turn in document("a.md", text).turns] == [(5, "One"), (7, "Two"), (10, "doc")]


def test_a_reading_notes_header_is_kept():
    text = "---\ntitle: A paper\ndoi: 10.5555/a\n---\nMy notes"

    assert [turn.text for turn in from_text(text).turns] == [text]


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.BIB", "bibtex"), ("a.ris", "ris"), ("a.tex", "tex"), ("a.bbl", "tex"), ("a.txt", "markdown")],
)
def test_the_suffix_sets_the_format(document, name, format):
    (turn,) = document(name, "\ufeff@misc{a}\r\nTY  - GEN").turns

    assert (turn.format, turn.text, turn.source) == (format, "@misc{a}\nTY  - GEN", name)


def test_a_misnamed_or_empty_bibliography_is_not_passed_over(document):
    assert [turn.format for turn in document("a.bib", "TY  - GEN\nER  - ").turns] == ["ris"]
    assert [turn.format for turn in document("a.ris", "Daly, C. (2008). Mapping.").turns] == ["markdown"]
    assert document("a.bib", "\n").notes[1] == "a.bib is empty."


def test_csl_json_is_a_bibliography(document):
    assert [turn.format for turn in document("a.json", '[{"title": "A title"}]').turns] == ["csl"]


def test_colour_codes_are_dropped(tmp_path):
    path = tmp_path / "a.ris"
    path.write_text("TY  - JOUR\n\x1b[32mAU  - Kim, J.\x1b[0m\nER  -")

    assert read_file(path).turns[0].text == "TY  - JOUR\nAU  - Kim, J.\nER  -"


def test_the_note_names_the_file_and_the_age_of_a_notebook(tmp_path):
    text, path = tmp_path / "answer.md", tmp_path / "a.ipynb"
    text.write_text("Text")
    write_notebook(path, [markdown("Text")])
    os.utime(path, (time.time() - 7300,) * 2)

    assert read_file(text).notes == ["Read answer.md."]
    assert read_file(path).notes == ["Read a.ipynb, saved 2 hours ago."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.md", "text".encode("utf-16-le"), "encoding UTF-8"),
        ("a.pdf", "%PDF-1.7", "damaged PDF"),
        ("a.ipynb", "", "is empty"),
        ("a.ipynb", '{\n<<<<<<< HEAD\n"cells": []}', "line 2.*merge conflict"),
        ("a.ipynb", '{"cells": [{"cell_type": "code", "source": 3}]}', "damaged"),
        ("a.ipynb", '{"cells": [{"cell_type": "code", "source": "", "outputs": "\\ud83d"}]}', "damaged"),
        ("a.ipynb", '{"worksheets": []}', "format 3"),
        ("a.ipynb", "[" * 100_000, "not valid JSON"),
        ("a.json", '{"settings": 1}', "holds no ChatGPT"),
        ("a.zip", "no archive", "cannot be unzipped"),
        ("a.bbl", r"\entry{key}{article}{}", "name the .bib"),
    ],
)
def test_an_unreadable_file_gets_its_cause_named(document, name, content, message):
    with pytest.raises(InputError, match=message):
        document(name, content)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_file(tmp_path / "missing.md")
    with pytest.raises(InputError, match="is a folder"):
        read_file(tmp_path)


@pytest.mark.parametrize(("name", "limit"), [("a.md", files.TEXT_LIMIT), ("a.ipynb", files.JSON_LIMIT)])
def test_a_file_past_the_limit_is_refused(tmp_path, name, limit):
    with (tmp_path / name).open("wb") as file:
        file.truncate(limit + 1)

    with pytest.raises(InputError, match="over the limit"):
        read_file(tmp_path / name)


def test_pictures_do_not_count_towards_the_limit_on_text(notebook, monkeypatch):
    monkeypatch.setattr(files, "TEXT_LIMIT", 100)

    assert notebook([markdown(f"![](data:image/png;base64,{'A' * 200})")]) == [(1, 1, "author", "![]()")]
    with pytest.raises(InputError, match="over the limit"):
        notebook([markdown("word " * 50)])


def test_references_in_a_yaml_header_are_not_clean(tmp_path):
    (path := tmp_path / "a.md").write_text("---\ntitle: Tides\nreferences:\n- id: moss\n---\nAs shown [@moss].\n")
    assert [(each.source, each.line) for each in extract(read_file(path).turns).unread] == [("a.md", 3)]
