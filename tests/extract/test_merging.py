import pytest
from msgspec.structs import replace

from refkeeper_nb.extract.merging import groups, join
from refkeeper_nb.records import Citation, Mention, Name

AUTHORS = [Name(family="Kim"), Name(family="Wu")]
FULL = Citation(text="full", title="River flow", authors=AUTHORS, year=2006, volume="12", doi="10.1000/a", line=5)


def merge(citations):
    return [join(same) for same in groups(citations)]


def test_the_fuller_citation_is_kept_with_the_mentions_and_fields_of_both():
    bare = Citation(text="bare", doi="10.1000/a", pmid="7", line=1, mentions=[Mention(text="[1]")])
    (work,) = merge([bare, replace(FULL, mentions=[Mention(text="(Kim, 2006)")])])
    assert (work.text, work.line, work.pmid) == ("full", 5, "7")
    assert [mention.text for mention in work.mentions] == ["[1]", "(Kim, 2006)"]
    assert bare.title == ""


@pytest.mark.parametrize(
    "change",
    [
        {"title": "An invented title"},
        {"year": 2009},
        {"doi": "10.1000/b"},
        {"volume": "13"},
        {"authors": [AUTHORS[0], Name(family="Li")]},
    ],
)
def test_contradicting_citations_stay_apart(change):
    assert len(merge([FULL, replace(FULL, **change)])) == 2


def test_a_citation_can_show_that_two_earlier_ones_are_one_work():
    assert len(merge([Citation(title="RIVER FLOW."), Citation(doi="10.1000/a"), FULL])) == 1


def test_other_forms_of_an_identifier():
    arxiv = [Citation(arxiv="1706.03762"), Citation(doi="10.48550/arxiv.1706.03762")]
    assert len(merge([*arxiv, Citation(isbn="0262035618"), Citation(isbn="9780262035613")])) == 2


def test_an_author_and_a_year_do_not_name_a_work():
    assert len(merge([FULL, Citation(first_author="Kim", year=2006, arxiv="1706.03762")])) == 2
