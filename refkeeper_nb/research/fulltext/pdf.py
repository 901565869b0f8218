"""Text from a PDF."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from refkeeper_nb.errors import InputError

if TYPE_CHECKING:
    from refkeeper_nb.conversation.pdf.pages import Page

OPENING_PAGES = 3  # a repository may put a cover sheet first


async def from_pdf(content: bytes, on_page: Callable[[int, int], None]) -> tuple[str, int]:
    """The text, and how many pages have none. Raises an `InputError` whose message is a clause about the host."""
    from refkeeper_nb.conversation.pdf.margins import drop_line_numbers

    pages = await _pages(content, on_page)
    drop_line_numbers(pages)
    return _text(pages), sum(not page.lines for page in pages)


async def opening(content: bytes) -> str:
    """The text of the first pages, or "" if it cannot be had: from a scan, say, or without the pdf extra."""
    try:
        return _text(await _pages(content, lambda done, total: None, OPENING_PAGES))
    except (InputError, ImportError):
        return ""


async def _pages(content: bytes, on_page: Callable[[int, int], None], most: int | None = None) -> "list[Page]":
    from refkeeper_nb.conversation.pdf.pages import UnreadablePdfError, read_pages, require_text

    pages = []
    try:
        for page in read_pages(content, most):
            pages.append(page)
            on_page(len(pages), page.of)
            await asyncio.sleep(0)  # where an interrupt gets its turn
        require_text(pages)
    except UnreadablePdfError as error:
        raise InputError(f"has {error} ({error.remedy})") from None
    return pages


def _text(pages: "list[Page]") -> str:
    """Line by line, but with a word that was broken at a line's end whole on the first."""
    from refkeeper_nb.conversation.pdf.wrapping import Joiner

    joiner, texts = Joiner(pages), []
    for page in pages:
        lines: list[str] = []
        for line in page.lines:
            text = line.plain
            if lines and lines[-1].endswith("-"):
                first, _, text = text.partition(" ")
                lines[-1] = joiner.across(lines[-1], first)
            lines += filter(None, [text])
        texts.append("\n".join(lines))
    return "\n\n".join(filter(None, texts))
