import sys

import pytest
from extracting import TEXTS, read
from hypothesis import given, settings
from hypothesis import strategies as st

from refkeeper_nb.extract.merging import groups


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(TEXTS, st.sampled_from(["markdown", "tex"]))
def test_any_text_gives_well_formed_citations(text, format):
    found = read(text, format=format).citations
    for cited in found:
        assert 1 <= cited.line <= text.count("\n") + text.count("\r") + 1
        assert cited.title or cited.venue or cited.doi or cited.arxiv or cited.url
    assert len(groups(found)) <= len(found)


def steps(text):
    """Calls made, which unlike seconds are the same on every run. benchmarks/extraction.py measures seconds."""
    count = 0

    def on_event(*_):
        nonlocal count
        count += 1

    sys.setprofile(on_event)
    try:
        groups(read(text).citations)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "unit",
    [
        "Kim, J. (2001). Light number {}. Nature, 1, 2-3. ",
        "Kim, J. (2001). One title. doi:10.1000/{}\n\n",
        "- **A Title Of Note {}**\n  - Authors: Jane Kim\n",
        '"A Title Of Note {}" by Kim et al. (2020) [1]. ',
        "[A b c](https://doi.org/10.1000/{}) ",
        "Papers:\n- Deep Nets for Task {}\n",
        "see Deep Nets for Some Task {} (Kim et al., 2020), ",
        "Smith, J., ",
        "*[(“a ",
    ],
)
def test_work_grows_in_step_with_the_text(unit):
    small, large = ("".join(unit.format(number) for number in range(count)) for count in (100, 1000))
    steps(small)  # patterns are compiled on first use
    assert steps(large) <= 12 * steps(small)
