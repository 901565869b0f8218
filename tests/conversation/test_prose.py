"""Turns in pasted text, and the scopes that count them."""

import pytest

from refkeeper_nb.conversation import from_text
from refkeeper_nb.conversation.cells import Cell, read_notebook
from refkeeper_nb.errors import UsageError

ANSWER = "See Daly et al. (2008)."


def spoken(text):
    return [(turn.role, turn.text) for turn in from_text(text).turns]


@pytest.mark.parametrize(
    ("user", "assistant"),
    [
        ("**User:** ", "**Assistant:** "),
        ("**User**: ", "**Assistant** (GPT-4o): "),
        ("### User\n", "### Assistant\n\n"),
        ("## 🧑 User\n", "## 🤖 **Assistant:**\n"),
        ("You said:\n", "ChatGPT said:\n"),
        ("##### You said:\n", "###### ChatGPT said:\n"),
        ("用户：", "助手："),
        ("**用户：** ", "**AI助手：** "),
        ("Human: ", "AI: "),
        ("**You**\n", "**Claude Sonnet 4.5**\n"),
        ("## Prompt:\n", "## Response:\n"),
    ],
)
def test_labels_split_a_chat(user, assistant):
    assert spoken(f"{user}Papers?\n\n{assistant}{ANSWER}\n" * 2) == [("user", "Papers?"), ("assistant", ANSWER)] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Gemini: A family of highly capable multimodal models (2023)",
        "**ChatGPT:** five priorities for research. Nature, 2023.",
        "User studies: a review\n\n### Assistant professors",
        "A template:\n```\nUser: hello\nAssistant: hi\n```",
    ],
)
def test_what_only_looks_like_a_label_stays_in_the_text(text):
    assert spoken(text) == [("author", text)]


def test_a_title_inside_an_answer_keeps_its_first_word():
    answer = "Read these.\nGemini: A family of models (2023)"

    assert spoken(f"You: Papers?\nChatGPT: {answer}") == [("user", "Papers?"), ("assistant", answer)]


def test_each_turn_knows_its_line():
    turns = from_text("\r\nIntro\r\n\r\n**User:** Papers?\r\n\r\n### Assistant\r\n\r\nHere.").turns

    assert [(turn.line, turn.text) for turn in turns] == [(2, "Intro"), (4, "Papers?"), (8, "Here.")]


def test_our_own_commands_and_embedded_pictures_are_not_read():
    text = "Run `%refs verify --doi=10.5555/a`\n```\n%refs remove 10.5555/b\n```\n![](data:image/png;base64,AAAA)"

    assert spoken(text) == [("author", "Run \n```\n\n```\n![]()")]


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("@misc{a, title={A}}\n\n@misc{b,\n title={B}\n}\n", "bibtex"),
        ("@misc{a, title={A}}\nAlso doi:10.5555/b\n@misc{c, title={C}}", "markdown"),
        ("TY  - JOUR\nTI  - A\nER  - \n", "ris"),
        ("TY  - JOUR\nTI  - A\nER  - \nAlso doi:10.5555/b", "markdown"),
    ],
)
def test_text_is_a_bibliography_only_if_it_holds_nothing_else(text, format):
    assert [turn.format for turn in from_text(text).turns] == [format]


def cells_in_scope(sources, scope, turns=None):
    cells = [Cell("code", each[5:]) if each.startswith("code:") else Cell("markdown", each) for each in sources]
    return [turn.cell for turn in read_notebook(cells, "", False).scoped(scope, turns).turns]


@pytest.mark.parametrize(
    "between",
    ["Thanks! Let us check these.", "## Checking, 1 of 2", "code:import numpy  # new in 2024", "code:%refs list"],
)
def test_scope_turn_reaches_the_answer_past_what_stands_beneath_it(between):
    assert cells_in_scope([ANSWER, ANSWER, between], "turn")[0] == 2


@pytest.mark.parametrize("comment", ["doi:10.5555/a", "see https://example.org/docs"])
def test_a_comment_is_read_but_does_not_hide_the_answer_above_it(comment):
    assert cells_in_scope([ANSWER, ANSWER, f"code:x = 1  # {comment}"], "turn") == [2, 3]


@pytest.mark.parametrize(
    "answer",
    [
        "| Paper | Authors | Year |\n|---|---|---|\n| Deep Residual Learning for Image Recognition | He | 2016 |",
        "Papers:\n\nTitle: Deep Residual Learning for Image Recognition\nAuthors: Kaiming He\nYear: 2016",
        "**Denoising Diffusion Probabilistic Models** (Ho, Jain & Abbeel, NeurIPS 2020)",
        "Diffusion models work well (Ho et al., 2020).",
    ],
)
def test_scope_turn_stops_at_whatever_extraction_takes_for_a_citation(answer):
    assert cells_in_scope([ANSWER, answer, "Thanks!"], "turn") == [2, 3]


def test_a_scope_replaces_what_it_read_and_what_stood_in_deleted_cells():
    texts = {"a": ANSWER, "b": f"User: Papers?\nAssistant: {ANSWER}", "c": "Thanks!", "d": ""}
    whole = read_notebook([Cell("markdown", text, name) for name, text in texts.items()], "a.ipynb", False)
    places = [("a", 1), ("b", 1), ("b", 2), ("c", 1), ("d", 1), ("deleted", 1)]

    assert [turn.cell_id for turn in whole.turns] == ["a", "b", "b", "c"]
    assert all(whole.replaces(*place) for place in places)
    assert [place for place in places if whole.scoped("turn").replaces(*place)] == places[2:]


def test_cells_without_ids_are_known_by_their_text():
    one, two = Cell("markdown", "One"), Cell("markdown", "Two")
    before, after = (read_notebook(cells, "", False).cells for cells in ([one, two, two], [two, one]))

    assert len(set(before)) == 3
    assert after == [before[1], before[0]]


def test_scope_last_n_counts_messages_but_not_headings_or_plain_comments():
    sources = [ANSWER, ANSWER, "# Part two", f"User: More?\nAssistant: {ANSWER}", "code:# plot it"]

    assert cells_in_scope(sources, "lastN", 2) == [4, 4, 5]
    assert cells_in_scope(sources, "lastN", 3) == [2, 3, 4, 4, 5]
    assert cells_in_scope(sources, "lastN", 99) == cells_in_scope(sources, "all") == [1, 2, 3, 4, 4, 5]


def test_a_scope_says_what_it_left_out():
    notes = from_text(f"User: Papers?\nAssistant: {ANSWER}").scoped("turn", None).notes

    assert notes == ["Read the last 1 of 2 turns, from line 2; --scope=all reads the rest."]


@pytest.mark.parametrize("turns", [None, 0, -1])
def test_last_n_needs_a_number(turns):
    with pytest.raises(UsageError, match="--turns"):
        from_text(ANSWER).scoped("lastN", turns)
