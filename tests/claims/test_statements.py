import pytest

from refkeeper_nb.claims.language import is_english
from refkeeper_nb.claims.passages import WorkText
from refkeeper_nb.claims.statements import statements_of
from refkeeper_nb.conversation import from_text
from refkeeper_nb.extract import Extraction, extract

LIST = """

## References

[1] Lind, A. (2018). Clay soils hold water. Soil Science, 3, 1-9.

[2] Okafor, A. (2020). Soil fauna and farming. Soil Science, 5, 1-9.
"""
CLAY, WORMS = "Clay holds water", "earthworms raise crop yields"


def statements(text, *, stored=False):
    found = extract(from_text(text + LIST, "").turns)
    return [each for _, _, each in statements_of(found.citations, Extraction() if stored else found)]


@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        (f"{CLAY} [1], and {WORMS} [2].", [CLAY, f"and {WORMS}."]),
        (f"{CLAY} [1, 2].", [f"{CLAY}."] * 2),
        (f"{CLAY} [1], [2].", [f"{CLAY}."] * 2),
        (f"{CLAY} (Lind, 2018; Okafor, 2020).", [f"{CLAY}."] * 2),
        (f"{CLAY}.[1] Often {WORMS}.[2]", [f"{CLAY}.", f"Often {WORMS}."]),
        (f"Lind (2018) saw wet clay, but Okafor (2020) saw {WORMS}.", ["saw wet clay,", f"but saw {WORMS}."]),
        (f"Lind (2018) saw wet clay and Okafor (2020) saw {WORMS}.", ["saw wet clay and", f"saw {WORMS}."]),
    ],
)
def test_each_citation_has_its_own_clause(text, clauses, stored):
    assert [each.clause for each in statements(text, stored=stored)] == clauses


def test_only_a_sentence_that_leans_on_the_one_before_gets_it():
    leaning, whole = statements(f"{CLAY}. This was confirmed [1]. In wet tropical fields, {WORMS} [2].")
    assert (leaning.previous, whole.previous) == (f"{CLAY}.", "")


def test_a_quotation_belongs_to_its_clause_and_a_term_is_none():
    first, second = statements(f"So-called “fat” clay 'holds a farmer's water for weeks' [1], and {WORMS} [2].")
    assert (first.quotations, second.quotations) == (("holds a farmer's water for weeks",), ())


@pytest.mark.parametrize(
    ("words", "passage"),
    [
        ("CLAY holds water for weeks", "Clay holds wa-ter\nfor weeks."),
        ("clay holds … for weeks", "Clay holds wa-ter\nfor weeks."),
        ("for weeks. Sand does not", "Clay holds wa-ter\nfor weeks. Sand does not."),
        ("for weeks … clay holds", ""),
        ("clay holds oil for weeks", ""),
        ("… … …", ""),
    ],
)
def test_quoted_words_are_found_whatever_their_typography(words, passage):
    work = WorkText("Soils", "It rained. Clay holds wa-ter\nfor weeks. Sand does not.")
    assert work.quoting(words) == passage.replace("\n", " ")


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("TNF-α and IL-1β activate NF-κB", True),
        ("As de la Torre showed, the dunes move", True),
        ("Pt nanowires catalyse oxygen reduction", True),
        ("ResNet 缓解了深层网络的退化问题", False),
        ("Regenwürmer erhöhen die Erträge auf dem Acker", False),
        ("Les vers de terre augmentent les rendements", False),
        ("Дождевые черви повышают урожай", False),
    ],
)
def test_language(text, english):
    assert is_english(text) == english


@pytest.mark.parametrize(
    ("after", "clauses"),
    [
        (f". This paper shows that {WORMS}.", [f"This paper shows that {WORMS}."]),
        (f" - it shows that {WORMS}.", [f"it shows that {WORMS}."]),
        (". Publisher: Nature Publishing Group. Accessed on 3 May.", []),
    ],
)
def test_a_remark_in_a_list_of_works_is_a_claim(after, clauses):
    assert [
        each.clause for each in statements(f"1. “Worms of the northern plains” (arXiv:2001.00001){after}")
    ] == clauses
