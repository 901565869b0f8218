import pytest

from refkeeper_nb.text.identifiers import arxiv, doi, isbn, isbn13, pmid


@pytest.mark.parametrize(
    ("read", "typed", "bare"),
    [
        (doi, " https://dx.doi.org/10.1002%2FJOC.1688 ", "10.1002/joc.1688"),
        (doi, "DOI：10.1007/978‑3\\_28", "10.1007/978-3_28"),
        (doi, "10.12/short", ""),
        (arxiv, "https://arxiv.org/pdf/1706.03762v5.pdf", "1706.03762"),
        (arxiv, "10.48550/arXiv.1706.03762", "1706.03762"),
        (arxiv, "math.GT/0309136", "math/0309136"),
        (arxiv, "1713.03762", ""),
        (isbn, "ISBN-10: 0-8044-2957-x", "080442957X"),
        (isbn, "978-0-262-03561-4", ""),
        (isbn13, "0262035618", "9780262035613"),
        (pmid, "PMID: 31179863", "31179863"),
        (pmid, "PMC123", ""),
    ],
)
def test_bare_form(read, typed, bare):
    assert read(typed) == bare
