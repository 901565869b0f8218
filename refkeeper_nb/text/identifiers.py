"""The canonical form of each identifier. Every function takes one value as typed, and gives "" if it is none."""

import re
from urllib.parse import unquote

DOI_PREFIX = r"10\.[0-9]{4,9}(?:\.[0-9]+)*"  # what stands before the slash
LINK_START = rf"(?:https?://|www\.|\b{DOI_PREFIX}/)"  # of an address or a DOI in running text
ARXIV_ID = r"\d{2}(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[A-Za-z]{2})?/\d{2}(?:0[1-9]|1[0-2])\d{3}"
ARXIV_DOI_PREFIX = "10.48550/arxiv."

_DASHES = re.compile("[\u2010-\u2013\u2212]")
_DOI = re.compile(rf"(?i)(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi\s*[:：]?\s*)*({DOI_PREFIX}/\S+)")
_ARXIV = re.compile(
    rf"(?i)(?:(?:https?://)?(?:www\.)?arxiv\.org/(?:abs|pdf|html)/|10\.48550/arxiv\.|arxiv\s*:?\s*|abs/)?"
    rf"({ARXIV_ID})(?:v\d+)?(?:\.pdf)?/?"
)


def doi(value: str) -> str:
    match = _DOI.fullmatch(plain_dashes(re.sub(r"\\(?=[_\W])", "", unquote(value.strip()))))
    return match[1].lower() if match else ""


def arxiv(value: str) -> str:
    """Also reads arXiv's own DOIs. The subject class of an old id (math.GT/0309136) is no part of it."""
    match = _ARXIV.fullmatch(doi(value) or plain_dashes(value.strip()))
    return re.sub(r"\.[a-z]{2}/", "/", match[1].lower()) if match else ""


def isbn(value: str) -> str:
    """The digits of an ISBN-10 or ISBN-13 whose check digit is right."""
    digits = re.sub(r"(?i)^isbn(?:-1[03])?\s*[:：]?|[\s-]", "", plain_dashes(value.strip())).upper()
    if re.fullmatch(r"97[89][0-9]{10}", digits):
        return digits if digits[12] == _check_digit(digits[:12]) else ""
    if re.fullmatch(r"[0-9]{9}[0-9X]", digits):
        total = sum((10 - place) * (10 if digit == "X" else int(digit)) for place, digit in enumerate(digits))
        return "" if total % 11 else digits
    return ""


def isbn13(value: str) -> str:
    """The 13-digit form, in which two ISBNs can be compared."""
    digits = isbn(value)
    return f"978{digits[:9]}{_check_digit('978' + digits[:9])}" if len(digits) == 10 else digits


def pmid(value: str) -> str:
    match = re.fullmatch(
        r"(?i)(?:pmid\s*:?\s*|(?:https?://)?pubmed\.ncbi\.nlm\.nih\.gov/)?([1-9][0-9]{0,8})/?", value.strip()
    )
    return match[1] if match else ""


def plain_dashes(text: str) -> str:
    """Word processors and models put look-alikes of the hyphen into identifiers."""
    return _DASHES.sub("-", text)


def _check_digit(twelve: str) -> str:
    return str(-sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(twelve)) % 10)
