"""The fields of a user's entry that a record has no place for, carried from one format to another."""

from typing import Any

# By CSL's name: the field in BibTeX, and the tag in RIS.
NAMES = {
    "translator": ("translator", "A4"),
    "original-date": ("origdate", "OP"),
    "accessed": ("urldate", "Y2"),
    "title-short": ("shorttitle", "ST"),
    "number-of-volumes": ("volumes", "NV"),
    "number-of-pages": ("pagetotal", ""),
    "version": ("version", ""),
    "medium": ("howpublished", ""),
    "keyword": ("keywords", "KW"),
    "note": ("note", "N1"),
    "annote": ("annote", "RN"),
}
DATES = ("original-date", "accessed")  # held as YYYY-MM-DD, or as written

Extras = dict[str, Any]  # plain text, but a list of names for `translator`
