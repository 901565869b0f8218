import pytest

from refkeeper_nb.errors import InputError
from refkeeper_nb.research.cite.uncited import find_claims, highest_number, with_marks
from refkeeper_nb.text.ranking import rank, terms

WORMS = "Earthworms raise crop yields"


def marked(text, mark="[1]"):
    claims = find_claims(text)
    return with_marks(text, claims, dict.fromkeys(claims, mark))


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        (f"{WORMS} [CITE]. Clay soils hold water.", [WORMS]),
        (f"{WORMS}. [cite] Clay soils hold water.", [f"{WORMS}."]),
        (f"{WORMS} [CITE], and clay soils hold water [citation needed].", [WORMS, "and clay soils hold water"]),
        ("Earthworms [CITE] raise crop yields.", [f"{WORMS}."]),
        ("Worms, e.g. Lumbricus, raise\nyields by 2.5 times. mRNA vaccines prevent disease.", None),
        (f"# Soil carbon and farming\n\n- {WORMS}\n- Clay soils hold water", [WORMS, "Clay soils hold water"]),
        (f"{WORMS}.\n\n## References\n\nLind, A. Worms of the northern plains.", [f"{WORMS}."]),
        ("蚯蚓能提高作物产量。本文研究土壤水分。", ["蚯蚓能提高作物产量。"]),
    ],
)
def test_claims(text, claims):
    found = [claim.text for claim in find_claims(text)]
    assert found == (claims or ["Worms, e.g. Lumbricus, raise yields by 2.5 times.", "mRNA vaccines prevent disease."])


@pytest.mark.parametrize(
    "text",
    [
        f"{WORMS} (Lind, 2020).",
        f"{WORMS} [3, 4].",
        f"{WORMS}.[3]",
        f"{WORMS}.³",
        f"{WORMS} \\citep{{lind}}.",
        f"{WORMS} [@lind].",
        "Lind et al. found that earthworms raise crop yields.",
        "We measured crop yields in wet fields.",
        "Do earthworms raise crop yields?",
        f"```\n{WORMS} [CITE].\n```",
        f"| {WORMS} | yes |",
        "This is a simple and effective approach.",
    ],
)
def test_no_claim(text):
    assert find_claims(text) == []


@pytest.mark.parametrize(
    ("text", "mark", "cited"),
    [
        (f"{WORMS}.\r\n\r\n**{WORMS}!**\r\n", "[1]", f"{WORMS} [1].\r\n\r\n**{WORMS} [1]!**\r\n"),
        (f"{WORMS} [CITE].", "¹", f"{WORMS}.¹"),
        (f"{WORMS} [CITE][CITE].", "¹", f"{WORMS}.¹˒¹"),
        (f"{WORMS}. \\[CITE\\]", "(Lind, 2020)", f"{WORMS}. (Lind, 2020)"),
        ("蚯蚓能提高作物产量。", "[1]", "蚯蚓能提高作物产量[1]。"),
    ],
)
def test_marks_are_all_that_changes(text, mark, cited):
    assert marked(text, mark) == cited


def test_search_words_leave_out_numbers_addresses_and_code():
    (claim,) = find_claims("Studies show that t-SNE maps 4,217 cells (ada@example.org, https://lab.example/x, `pw`).")
    assert claim.search_words() == "t-sne maps cells"
    assert claim.search_words(1) == "t-sne"


@pytest.mark.parametrize("text", ["word " * 10_001, f"{WORMS}. " * 61])
def test_limits(text):
    with pytest.raises(InputError):
        find_claims(text)


def test_rank_prefers_rare_words_and_leaves_out_the_unrelated():
    passages = ["Soil is wet.", "The moon is far.", "An earthworm digs.", "Soil is dry.", "", "Soil is red."]
    assert [at for at, _ in rank("the earthworms of soils", passages)] == [2, 0, 3, 5]
    assert [at for at, _ in rank("土壤水分", ["月球很远", "黏土的土壤水分高"], limit=1)] == [1]
    assert rank("the", passages) == rank("soil", []) == []


@pytest.mark.parametrize(
    "forms",
    [
        "reduce reduces reduced reducing",
        "study studies studied",
        "predict prediction",
        "embed embeddings",
        "process processes processing",
        "cause causes caused",
    ],
)
def test_forms_of_a_word_are_one_term(forms):
    assert len(set(terms(forms))) == 1


@pytest.mark.parametrize("interval", ["in [1, 255]", "in the range [2, 8]", "as $x[3]$", "as `row[7]`"])
def test_an_interval_or_an_index_is_no_citation(interval):
    text = f"Cameras store pixel intensities {interval}."
    assert (len(find_claims(text)), highest_number(text)) == (1, 0)


def test_a_mark_in_a_table_asks_for_its_row():
    table = f"| Claim | Source |\n|---|---|\n| {WORMS} | [CITE] |\r\n| Clay soils hold water [CITE] | old |\n"
    assert [claim.text for claim in find_claims(table)] == [WORMS, "Clay soils hold water"]
    assert marked(table) == table.replace("[CITE]", "[1]")
