"""Searching, reading and annotating papers."""

from collections.abc import Callable

Report = Callable[[str, int, int], None]  # of long work: a label, what is done, and the total
