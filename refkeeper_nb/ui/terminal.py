"""What a terminal gets and a pipe does not: colour, wrapping and a progress line."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from refkeeper_nb.commands.results import Progress
from refkeeper_nb.view import View, one_line

BAR = 20
ERASE_LINE = "\r\x1b[K"


def drawn(view: View) -> str:
    if not sys.stdout.isatty():
        return view.text()
    color = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return view.text(shutil.get_terminal_size().columns, color=color)


@contextmanager
def progress_line() -> Iterator[Callable[[Progress], None] | None]:
    """Draws on standard error, if that is a terminal, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield None
        return

    def draw(step: Progress) -> None:
        filled = BAR * step.done // max(step.total, 1)
        label = one_line(step.label)[:40]
        line = f"[{'#' * filled:.<{BAR}}] {step.done}/{step.total} {label}"
        print(ERASE_LINE + line, end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        print(ERASE_LINE, end="", file=sys.stderr, flush=True)
