"""The years by which a work in Crossref is rightly cited. Publishers deposit many dates, and not always that one."""

import re
from typing import Any

from refkeeper_nb.services import fields
from refkeeper_nb.services.fields import dig, items

_EARLY_ACCESS = 3  # years that an accepted paper may wait for its issue


def years(work: dict[str, Any]) -> tuple[int | None, list[int]]:
    """The year in print, or else the nearest thing to it; and the others."""
    stated = items([_year(work.get(name)) for name in ("published-print", "issued", "published-online", "approved")])
    if not stated:
        return None, []
    year = stated[0]
    meeting = [_year(dig(work, "event", "start")), fields.year(work.get("volume"))]
    # A paper gets its DOI, which often holds the year, when it is accepted; a backfile gets it decades late.
    early = [_year(work.get("created")), *map(int, re.findall(r"[./-]((?:19|20)\d\d)[./-]", work["DOI"][7:]))]
    others = [other for other in items(meeting) if abs(other - year) <= 1]
    others += [other for other in items(early) if 0 < year - other <= _EARLY_ACCESS]
    if _is_ahead_of_its_cover(work):
        others.append(year + 1)
    if 1 < year - min(stated) <= _EARLY_ACCESS:  # an issue may be printed after its volume's year
        others += range(min(stated), year)
    return year, fields.other_years(year, stated + others)


def _year(date: Any) -> int | None:
    return fields.year(dig(date, "date-parts", 0, 0))


def _is_ahead_of_its_cover(work: dict[str, Any]) -> bool:
    """Some publishers give the day on which a volume's first issues were finished, late in the year before."""
    month, day = (fields.count(dig(work, "published-print", "date-parts", 0, part)) or 0 for part in (1, 2))
    return month >= 10 and day > 1 and fields.text(work.get("issue")) in ("1", "2", "3", "4")
