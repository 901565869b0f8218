"""Shorthand for the tests of extraction."""

from refkeeper_nb.extract import extract
from refkeeper_nb.text.turn import Turn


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
