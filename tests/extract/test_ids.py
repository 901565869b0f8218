import pytest
from extracting import citations, only, read

SICI = "10.1002/(SICI)1097-0258(19980430)17:8<857::AID-SIM777>3.0.CO;2-E"


@pytest.mark.parametrize(
    ("text", "doi"),
    [
        ("It was reported (doi:10.1016/S0140-6736(97)11096-0).", "10.1016/s0140-6736(97)11096-0"),
        (f"For intervals see {SICI}, which compares them.", SICI.lower()),
        ("[it](https://doi.org/10.1016/S0140-6736(97)11096-0)", "10.1016/s0140-6736(97)11096-0"),
        ("https://doi.org/10.1016%2F0021-9991%2878%2990023-2?utm_source=chatgpt.com", "10.1016/0021-9991(78)90023-2"),
        ("**10.1007/978-3-319-24574-4\\_28**", "10.1007/978-3-319-24574-4_28"),
        ("10.1038/s41586‑021‑03819‑2[3]", "10.1038/s41586-021-03819-2"),
        ("见DOI：10.1038/nature14539。下一句", "10.1038/nature14539"),
        ("10.1038/nature14539citeturn3search1", "10.1038/nature14539"),
        ("10.1038/nature14539【4†source】", "10.1038/nature14539"),
        ("<https://www.nature.com/articles/nature14539.pdf>", "10.1038/nature14539"),
        ("https://www.biorxiv.org/content/10.1101/2020.03.22.002386v3.full.pdf", "10.1101/2020.03.22.002386"),
        ("https://www.frontiersin.org/articles/10.3389/fpsyg.2013.00378/full#h3", "10.3389/fpsyg.2013.00378"),
        (
            "https://journals.plos.org/plosone/article?id=10.1371/journal.pone.0041882&type=x",
            "10.1371/journal.pone.0041882",
        ),
        ("https://academic.oup.com/nar/article/doi/10.1093/nar/gkab1061/6430488", "10.1093/nar/gkab1061"),
    ],
)
def test_dois(text, doi):
    assert only(text).doi == doi


@pytest.mark.parametrize(
    ("text", "arxiv"),
    [
        ("Holography starts with Witten, hep-th/9802150.", "hep-th/9802150"),
        ("arXiv:math.GT/0309136v2", "math/0309136"),
        ("(arXiv preprint arXiv:1706.03762v5 [cs.CL])", "1706.03762"),
        ("https://ar5iv.labs.arxiv.org/html/1706.03762#:~:text=a,b", "1706.03762"),
        ("https://huggingface.co/papers/1706.03762", "1706.03762"),
        ("https://doi.org/10.48550/arXiv.1706.03762", "1706.03762"),
        ("```python\nx = 1  # from arxiv.org/pdf/1706.03762.pdf\n```", "1706.03762"),
    ],
)
def test_arxiv_ids(text, arxiv):
    assert (only(text).arxiv, only(text).doi) == (arxiv, "")


def test_other_identifiers():
    found = citations("PMID: 123, https://pubmed.ncbi.nlm.nih.gov/456/, ISBN 978-0-262-03561-3 and RFC 2616.")
    assert [cited.pmid or cited.isbn or cited.report for cited in found] == ["123", "456", "9780262035613", "RFC 2616"]


def test_numbers_that_are_no_identifiers():
    assert citations("The loss was 1706.03762 at 110.1234/s on host 10.0.0.1/24, order 9780262035613.") == []


def test_a_wrong_check_digit_is_reported():
    found = read("See ISBN 978-0-262-03561-4.")
    assert not found.citations
    assert [unread.reason for unread in found.unread] == ["the check digit of this ISBN is wrong"]
