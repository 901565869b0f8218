"""Comparing years, volumes and pages. Each answer is None where one side has nothing to compare."""

import re
from datetime import date

from refkeeper_nb.records import Record

_RANGE = re.compile(r"\s*[-‐‑‒–—−~]+\s*")
_BACKFILES_END = 2005  # earlier volumes were often put online years after they were printed
_WEB_BEGINS = 1997  # an earlier "online" date is that of the printed issue
_ARTICLE_PREFIX = re.compile(r"\b\d+:(?=\d)")  # "39:1-39:24" are pages 1-24 of article 39


def years_off(cited: int | None, record: Record) -> int | None:
    """The distance to the nearest of the record's dates: print, online first, or a later version."""
    years = [year for year in (record.year, *record.other_years) if year]
    return min(abs(cited - year) for year in years) if cited and years else None


def is_misdated(cited: int, record: Record) -> bool:
    """The record bears the date of a reprint or of a posting online, and the cited year may well be that in print."""
    year = record.year or cited
    if record.type in ("software", "dataset"):  # cited by any release, or by the day of access
        return cited <= date.today().year
    if record.type == "book" or (record.dated_online and record.type in ("chapter", "document")):
        return cited < year
    if not record.dated_online or record.is_preprint:
        return False
    if not record.volume:  # deposited ahead of print, and never brought up to date
        return 0 < cited - year <= 2
    is_printed = (page_count(record.pages) or 0) > 1 and first_page(record.pages) != "1"
    return is_printed and (cited - year == 1 or (cited < min(year, _BACKFILES_END) and year >= _WEB_BEGINS))


def same_volume(cited: str, found: str) -> bool | None:
    """Also for "Volume 12", "06" and the double volume "304-305". DBLP's "abs/2106.09685" is no volume."""
    ours, theirs = _numbers(cited), _numbers(found)
    if not ours or not theirs or "abs/" in cited + found:
        return None
    return ours[0] in theirs or theirs[0] in ours


def same_first_page(cited: str, record: Record) -> bool | None:
    """An article number serves as the first page."""
    ours, found = _ends(cited)[0], {_ends(record.pages)[0], _ends(record.number)[0]} - {""}
    if not ours or not found:
        return None
    if ours in found or ours.removeprefix("e") in {page.removeprefix("e") for page in found}:
        return True
    # Pages that count from 1, as an electronic article's do, say nothing about its number, and the other way round.
    return None if (ours == "1" and not _ends(record.pages)[1]) or (found == {"1"} and not _ends(cited)[1]) else False


def same_pages(cited: str, record: Record) -> bool | None:
    """A last page counts only where both sides have one."""
    first = same_first_page(cited, record)
    ours, theirs = _numbers(_ends(cited)[1]), _numbers(_ends(record.pages)[1])
    return ours == theirs if first and ours and theirs else first


def first_page(pages: str) -> str:
    return _RANGE.split(pages.strip())[0]


def page_count(pages: str) -> int | None:
    first, last = _ends(pages)
    return int(last) - int(first) + 1 if first.isdecimal() and last.isdecimal() else None


def _numbers(text: str) -> list[str]:
    return [number.lstrip("0") for number in re.findall(r"\d+", text)]


def _ends(pages: str) -> tuple[str, str]:
    """The first and last page, with "436-44" filled out. A lone page, or "135-135", has no last one."""
    span = _ARTICLE_PREFIX.sub("", pages.split(",")[0].lower().strip())
    parts = [re.sub(r"^(?:pp?\b)?[\W_0]*|[\W_]", "", part) for part in _RANGE.split(span)]
    first, last = parts[0], parts[1] if len(parts) == 2 else ""
    if last.isdecimal() and len(last) < len(first):
        written = re.findall(r"\d+", span)[-1]
        last = first[: -len(written)] + written
    return (first, "" if last == first else last) if re.search(r"\d|^[ivxlc]+$", first) else ("", "")
