"""Reading the loosely typed fields of a reply, so that one odd record does not spoil the others."""

import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from refkeeper_nb.records import Name
from refkeeper_nb.text import identifiers, markup
from refkeeper_nb.text.names import parse_name


def dig(value: Any, *path: str | int) -> Any:
    """The value at the end of the path, or None."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def items(value: Any) -> list[Any]:
    return [item for item in value if item] if isinstance(value, list) else [value] if value else []


def rich(value: Any) -> str:
    """Rich text from a string, a number, or the first of a list."""
    first = dig(items(value), 0)
    return markup.from_html(str(first)) if isinstance(first, str | int) else ""


def text(value: Any) -> str:
    return markup.RICH_TAG.sub("", rich(value))


def raw(value: Any) -> str:
    """An identifier or an address, in which "<" and "&" are no markup."""
    return str(value).strip() if isinstance(value, str | int) else ""


def doi(value: Any) -> str:
    return identifiers.doi(raw(value))


def doi_path(value: str) -> str:
    """A DOI as part of an address. Slashes beside dots are escaped too, since "/../" would climb out of the path."""
    return quote(value, safe="" if "/." in value else "/", errors="replace")


def year(value: Any) -> int | None:
    match = re.search(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", str(value))
    return int(match[0]) if match else None


def other_years(main: int | None, values: Iterable[Any]) -> list[int]:
    return sorted({found for value in values if (found := year(value)) and found != main})


def count(value: Any) -> int | None:
    return value if isinstance(value, int) else None


def pages(first: Any, last: Any) -> str:
    return "-".join(dict.fromkeys(filter(None, (text(first), text(last)))))


def names(values: Iterable[Any]) -> list[Name]:
    return [parse_name(name) for value in values if (name := text(value))]


def with_subtitle(title: str, subtitle: str) -> str:
    if not subtitle or f" {markup.fold(subtitle)} " in f" {markup.fold(title)} ":
        return title
    return f"{title}{' ' if title.endswith((':', '?', '!', '.')) else ': '}{subtitle}" if title else subtitle


def other_titles(main: str, titles: Iterable[str]) -> list[str]:
    return [title for title in dict.fromkeys(titles) if title and title != main]
