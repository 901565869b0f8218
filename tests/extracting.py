"""Shorthand for the tests of extraction."""

from hypothesis import strategies as st

from refkeeper_nb.extract import extract
from refkeeper_nb.text.turn import Turn

PIECES = [
    *'*_[]()"“”《》|.,;:\\`$<>{}²İ \n',
    *("**", "\n- ", "\n  - ", "\n\n", "# ", "[1] ", "[^a]: ", "```", "<i>", "</i>", "&#0;", "\ue200", "[J]", " by "),
    *("Kim, J.", "A. B. Wu", "Lee AB", " et al.", " and ", "张三，", "(2020)", " 2019", "12(3), 45-67", "vol. ", "In "),
    *("River flow in winter", "A Title Of Note", "Nature", "MIT Press", "Authors: ", "Title: ", "References:\n"),
    *("10.1000/a", "arXiv:1706.03762", "](https://doi.org/10.1000/b)", "\\bibitem{a}", "@misc{a, title={"),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


def read(*texts, **turn):
    return extract([Turn(text=text, **turn) for text in texts])


def citations(text, **turn):
    return read(text, **turn).citations


def only(text, **turn):
    (citation,) = citations(text, **turn)
    return citation


def surnames(citation):
    return [name.surname for name in citation.authors]


def summary(citation):
    return citation.title, citation.first_author, citation.year


def place(citation):
    return citation.venue, citation.volume, citation.issue, citation.pages
