"""Whatever a file holds, reading it gives a result or an InputError. The examples are seeded."""

import json
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refkeeper_nb.conversation import from_text, read_file
from refkeeper_nb.conversation.code import read_code
from refkeeper_nb.errors import InputError
from refkeeper_nb.formats.bibtex.reader import read_bibtex
from refkeeper_nb.formats.csl.reader import read_csl
from refkeeper_nb.formats.ris.reader import read_ris

seeded = settings(derandomize=True, deadline=None, database=None)


def texts_of(*pieces):
    return st.lists(st.sampled_from([*pieces, "\n", "\r\n", " ", "word"]) | st.text(max_size=2), max_size=40).map(
        "".join
    )


def json_with(keys, words):
    leaves = (
        st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*words.split(), "", "cut \ud83d"])
    )
    names = st.sampled_from(keys.split())
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner), max_leaves=25
    )


BIBTEX = texts_of("@article{k,", "@string{", "@book(", "title=", "author={", "crossref=k,", " and ", *'{}",#%\\$=)')
RIS = texts_of("\nTY  - JOUR", "\nER  -", "\nAU  - ", "\nTI  - ", "\nSN - ", "\nZZ  - ", ",", "et al.")
CSL = json_with("title author issued date-parts family literal DOI type items note id raw", "2020 10.5555/a others")
CHAT = json_with(
    "message parent author role content parts metadata citations text type recipient end_index start_ix url title "
    "sender body input name content_references items cell_type source outputs data text/plain",
    "user assistant text tool_use tool_result artifacts canmore.x a code %%ai '",
)


@pytest.mark.parametrize(("reader", "texts"), [(read_bibtex, BIBTEX), (read_ris, RIS), (read_csl, CSL.map(json.dumps))])
@seeded
@given(data=st.data())
def test_bibliographies_never_raise_and_point_into_the_text(reader, texts, data):
    text = data.draw(texts)
    bibliography = reader(text)

    assert all(1 <= each.line <= len(text.splitlines()) + 1 for each in bibliography.items + bibliography.broken)
    msgspec.json.encode([item.citation() for item in bibliography.items])


@seeded
@given(texts_of("User:", "**Assistant:**", "### ", "```", "```{python}", "+++", "---", "#", '"""', "format: a"))
def test_every_word_of_a_turn_is_on_the_line_that_the_turn_gives(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    for turn in from_text(text).turns:
        for number, line in enumerate(turn.text.split("\n"), turn.line):
            assert line.count("word") <= lines[number - 1].count("word")


@seeded
@given(texts_of("#", "'", '"', "'''", '"""', "\\", "\\n", "(", "=", "%refs "))
def test_code_keeps_its_lines(code):
    read = read_code(code)

    for text in (read.prose, read.data):
        for line, written in zip(text.split("\n"), code.split("\n"), strict=False):
            assert line.count("word") <= written.count("word")


@pytest.mark.parametrize("key", ["mapping", "chat_messages", "messages", "cells"])
@seeded
@given(content=CHAT)
def test_json_of_any_shape_is_read_or_refused(tmp_path_factory, key, content):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_text(json.dumps({key: {"a": {"message": content}} if key == "mapping" else [content]}))

    with suppress(InputError):
        msgspec.json.encode(read_file(path, include_tools=True).turns)
