"""Text from a PDF."""

import asyncio
import io
import logging
import re
from collections.abc import Callable

from refkeeper_nb.errors import InputError
from refkeeper_nb.text.markup import tidy

MOST_PAGES = 1500
MOST_CHARACTERS = 10_000_000
FEWEST_CHARACTERS = 200
OPENING_PAGES = 3  # a repository may put a cover sheet first

_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_BROKEN = re.compile(r"\b([^\W\d_]{2,30})-\n([a-z]{2,30})(\S*)[ \n]?")
# What pypdf raises on damaged files, besides its own errors.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError, RuntimeError, OSError)

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # or each flaw that it mends is printed


async def from_pdf(content: bytes, on_page: Callable[[int, int], None]) -> tuple[str, int]:
    """The text, and how many pages have none. Raises an `InputError` whose message is a clause about the host."""
    pages = await _pages(content, on_page)
    if _is_scan(pages):
        raise InputError("has a scanned PDF without a text layer (`download` it and run OCR)")
    return _rejoined("\n\n".join(filter(None, pages))), pages.count("")


async def opening(content: bytes) -> str:
    """The text of the first pages, or "" if it cannot be had: from a scan, say, or without the pdf extra."""
    try:
        pages = await _pages(content, lambda done, total: None, OPENING_PAGES)
    except (InputError, ImportError):
        return ""
    return "" if _is_scan(pages) else "\n\n".join(pages)


def _is_scan(pages: list[str]) -> bool:
    """A scan often bears a line of real text on each page: a number, or "Downloaded from ..."."""
    distinct = {re.sub(r"\d+", "", line) for page in pages for line in page.splitlines()}
    return sum(map(len, distinct)) < max(FEWEST_CHARACTERS, 40 * len(pages))


async def _pages(content: bytes, on_page: Callable[[int, int], None], most: int | None = None) -> list[str]:
    from pypdf import PdfReader, errors

    pages: list[str] = []
    try:
        reader = PdfReader(io.BytesIO(content))
        if (total := len(reader.pages[:most])) > MOST_PAGES:
            raise InputError(f"has a PDF of over {MOST_PAGES:,} pages, which is too long to read (`download` it)")
        for page in reader.pages[:most]:
            lines = (tidy(line).strip() for line in page.extract_text().translate(_LIGATURES).splitlines())
            pages.append("\n".join(filter(None, lines)))
            if sum(map(len, pages)) > MOST_CHARACTERS:
                raise InputError(f"has a PDF of over {MOST_CHARACTERS:,} characters, too long to read (`download` it)")
            on_page(len(pages), total)
            await asyncio.sleep(0)  # where an interrupt gets its turn
    except errors.FileNotDecryptedError:
        raise InputError("has a PDF that needs a password") from None
    except errors.DependencyError:
        raise InputError('has an encrypted PDF (pip install "pypdf[crypto]")') from None
    except (errors.PyPdfError, *_DAMAGE):
        raise InputError("has a damaged PDF") from None
    return pages


def _rejoined(text: str) -> str:
    """Mends words that were broken at a line's end. The hyphen stays if the rest of the paper speaks for a compound."""
    words = set(re.findall(r"[^\W\d_]+", _BROKEN.sub(" ", text).lower()))

    def mend(match: re.Match[str]) -> str:
        head, tail, rest = match.groups()
        is_compound = (head + tail).lower() not in words and {head.lower(), tail} <= words
        return f"{head}{'-' if is_compound else ''}{tail}{rest}\n"

    return _BROKEN.sub(mend, text)
